"""Bakes as actions: writing them, swapping them and taking them back."""
