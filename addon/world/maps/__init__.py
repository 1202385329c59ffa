"""Turns OpenStreetMap data into the shapes of a tagged town. Lengths are metres, and places on the ground complex."""
