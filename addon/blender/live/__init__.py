"""Live: the cast acts in the viewport, while the animator moves things."""
