"""Animation of shape keys, which faces, captures, muscles and the animator share."""
