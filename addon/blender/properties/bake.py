import bpy
from bpy.props import FloatProperty, IntProperty, PointerProperty, StringProperty

from .options import FIXED, OVERRIDABLE


class BakeRecord(bpy.types.PropertyGroup):
    """What a bake wrote and what it displaced. The pointers keep both actions alive through saving."""

    action: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)
    displaced: PointerProperty(type=bpy.types.Action, override=OVERRIDABLE)
    displaced_slot: IntProperty(**FIXED)
    blend_type: StringProperty(default="REPLACE", override=OVERRIDABLE)
    extrapolation: StringProperty(default="HOLD", override=OVERRIDABLE)
    influence: FloatProperty(default=1.0, **FIXED)
    solo_track: IntProperty(default=-1, **FIXED)
    overwritten: StringProperty(default="[]", override=OVERRIDABLE)  # JSON rows of bone, path, custom, value


CLASSES = (BakeRecord,)
