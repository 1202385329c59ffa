"""Motions made of phases and primitives, and their files."""
