"""What the legs and eyes are told, and how that becomes a wish to steering."""
