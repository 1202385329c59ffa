"""What the parts of a set are, and who may use them."""
