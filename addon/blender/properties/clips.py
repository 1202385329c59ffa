"""The clips that a character walks and runs by."""

import bpy
from bpy.props import PointerProperty

from ..clips.sources import follow_action, is_armature
from .options import OVERRIDABLE


class GaitClip(bpy.types.PropertyGroup):
    action: PointerProperty(
        name="Action", type=bpy.types.Action, update=follow_action, override=OVERRIDABLE,
        description="An action with at least one whole stride, on the spot or travelling. Empty for the built-in gait")
    source: PointerProperty(
        name="Source", type=bpy.types.Object, poll=is_armature, override=OVERRIDABLE,
        description="The armature that the action was made for. It need not be a character, and is left as it is")


class GaitClips(bpy.types.PropertyGroup):
    walk: PointerProperty(type=GaitClip, override=OVERRIDABLE)
    run: PointerProperty(type=GaitClip, override=OVERRIDABLE)


CLASSES = (GaitClip, GaitClips)
