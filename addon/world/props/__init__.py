"""Objects that characters handle."""
