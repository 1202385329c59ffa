import bpy


class BakeRecord(bpy.types.PropertyGroup):
    """What a bake wrote and what it displaced."""


CLASSES = (BakeRecord,)
