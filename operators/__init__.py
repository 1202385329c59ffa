"""Thin operators: check the context, call addon, report."""
