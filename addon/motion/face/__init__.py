"""Faces as weights of named shapes."""
