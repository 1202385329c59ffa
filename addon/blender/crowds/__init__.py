"""Crowds in the scene: making them, baking them, and editing their members."""
