"""Recording performers, and their takes."""
