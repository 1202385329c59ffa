"""The run designer's model."""
