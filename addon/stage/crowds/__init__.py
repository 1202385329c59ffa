"""Crowds: where they start, their errands and orders, and what is stored of them."""
