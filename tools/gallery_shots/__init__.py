"""A small scene for each motion. A function builds it, and returns the first and last frame worth showing."""
