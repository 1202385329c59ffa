"""Tagging a set, and reading it as places."""
