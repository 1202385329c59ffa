"""Sitting on things and sliding them, and what climbing and doors share with that."""
