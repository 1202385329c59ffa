"""Bringing hands to things."""
