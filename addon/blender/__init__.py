"""Reads the scene and writes the result. The only part of addon that imports bpy."""
