"""What two characters do together."""
