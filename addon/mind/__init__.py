"""Behavior trees: what they are, what can be wrong with them, and how they run."""
