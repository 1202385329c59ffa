"""Reading BVH files onto the standard body."""
