"""Joins the cast's trees and feelings to the stage."""
