"""Samples of sensors, VMC bones and gloves as poses of the standard body."""
