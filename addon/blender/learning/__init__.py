"""Goals and brains in Blender."""
