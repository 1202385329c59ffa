"""Reads the scene as plain data."""
