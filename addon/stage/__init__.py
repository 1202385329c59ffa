"""The director: runs the cast's trees in the world and gives a Performance."""
