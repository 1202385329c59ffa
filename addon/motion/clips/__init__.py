"""Recorded motion, taken apart and laid over the walk."""
