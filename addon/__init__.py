"""Everything but operators and panels. Only blender imports bpy."""
