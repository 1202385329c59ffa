"""Props while the shot is directed."""
