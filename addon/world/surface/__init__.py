"""What can be walked, worked out from triangles. All in metres; places on the ground are complex."""
