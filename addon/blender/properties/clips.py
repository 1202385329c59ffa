"""The clips that a character walks and runs by."""

import bpy
from bpy.props import PointerProperty

from ..clips.sources import is_armature, source_after_change

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


class GaitClip(bpy.types.PropertyGroup):
    def _find_source(self, _context: bpy.types.Context) -> None:
        self.source = source_after_change(self.action, self.source)

    action: PointerProperty(
        name="Action", type=bpy.types.Action, update=_find_source, override=OVERRIDABLE,
        description="An action with at least one whole stride, on the spot or travelling. Empty for the built-in gait")
    source: PointerProperty(
        name="Source", type=bpy.types.Object, poll=is_armature, override=OVERRIDABLE,
        description="The armature that the action was made for. It need not be a character, and is left as it is")


class GaitClips(bpy.types.PropertyGroup):
    walk: PointerProperty(type=GaitClip, override=OVERRIDABLE)
    run: PointerProperty(type=GaitClip, override=OVERRIDABLE)


CLASSES = (GaitClip, GaitClips)
