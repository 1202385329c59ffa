"""Characters that look ahead, and brains that learn to do without. Lengths are metres; places are x + yi."""
