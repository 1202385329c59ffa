"""Muscles on Blender's rigs and meshes."""
