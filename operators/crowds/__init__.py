"""Crowds and their members."""
