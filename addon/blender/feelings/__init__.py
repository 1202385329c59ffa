"""Personalities and feelings in a .blend."""
