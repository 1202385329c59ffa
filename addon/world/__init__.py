"""The ground, targets and steering."""
