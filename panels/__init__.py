"""Panels and overlays: drawing only."""
