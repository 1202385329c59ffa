"""Behavior trees: what they are, what can be wrong with them, and how they run."""

from . import running  # noqa: F401  (declares how each kind of node runs)
