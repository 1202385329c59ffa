"""Takes: captured motion as actions, and the live view of a performer."""
