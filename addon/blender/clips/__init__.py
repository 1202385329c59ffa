"""Actions as clips, and cycles as actions."""
