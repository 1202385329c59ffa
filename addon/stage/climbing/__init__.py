"""Getting onto things, and down again."""
