"""Armatures as characters."""
