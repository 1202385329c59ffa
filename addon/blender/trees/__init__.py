"""Builds node trees for the animator."""
