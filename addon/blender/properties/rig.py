import bpy


class RigSettings(bpy.types.PropertyGroup):
    """Which bone plays each joint."""


CLASSES = (RigSettings,)
