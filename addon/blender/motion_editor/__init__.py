"""What the motion editor shows: fields, words and a preview."""
