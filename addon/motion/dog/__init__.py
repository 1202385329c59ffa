"""How a dog moves along a course and acts its cues. Reference units, as in all of addon/motion."""
