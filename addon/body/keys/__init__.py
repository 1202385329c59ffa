"""Channels, and the few keys that they are thinned to."""
