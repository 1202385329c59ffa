"""A take that is shown while it is directed."""
