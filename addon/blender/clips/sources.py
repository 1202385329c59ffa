"""Which rig an action was made for."""


from typing import Any

import bpy
from bpy.types import Action, Object

from ...errors import Refusal
from .. import compat
from ..data_paths import BONE_PATH
from ..takes.label import rig_of


def keyed_bones(action: Action, slot: int | None = None) -> set[str]:
    found = (BONE_PATH.match(curve.data_path) for curve in compat.curves(action, slot))
    return {bpy.utils.unescape_identifier(match[1]) for match in found if match}


def guess_source(action: Action) -> Object | None:
    """The armature that has most of its bones, and of equals the one that it was captured for, or that plays it."""
    bones = keyed_bones(action)

    def likeness(rig: Object) -> tuple[int, bool, bool, bool]:
        shared = len(bones.intersection(rig.data.bones.keys()))
        return shared, rig == rig_of(action), _plays(rig, action), rig == bpy.context.object

    best = max((obj for obj in bpy.data.objects if obj.type == "ARMATURE"), key=likeness, default=None)
    return best if best and likeness(best)[0] else None


def source_fault(action: Action | None, source: Object | None) -> str:
    """Why these two make no clip, if they don't."""
    if action is None:
        return "It has no action. Pick one"
    if source is None or source.type != "ARMATURE":
        return f'It has no source rig. Pick the armature that "{action.name}" was made for'
    if keyed_bones(action).isdisjoint(source.data.bones.keys()):
        return f'"{action.name}" moves no bone of "{source.name}". Pick the armature that it was made for'
    return ""


def is_armature(_owner: object, obj: Object) -> bool:
    return obj.type == "ARMATURE"


def _source_after_change(action: Action | None, source: Object | None) -> Object | None:
    """The source to go with a newly picked action: a take's own rig, or the present one if it has all the bones."""
    if action is not None and rig_of(action):
        return rig_of(action)
    if action is None or (source and source.type == "ARMATURE" and keyed_bones(action) <= {*source.data.bones.keys()}):
        return source
    return guess_source(action) or source


def _plays(rig: Object, action: Action) -> bool:
    data = rig.animation_data
    strips = [strip for track in data.nla_tracks for strip in track.strips] if data else []
    return any(player and player.action == action for player in (data, *strips))


def follow_action(owner: Any, _context: bpy.types.Context) -> None:
    """The `update` of an `action` that has a `source` beside it."""
    owner.source = _source_after_change(owner.action, owner.source)


def find_clip(action_name: str, source_name: str) -> tuple[Action, Object]:
    action = bpy.data.actions.get(action_name)
    if action is None:
        raise Refusal(f'There is no action "{action_name}". Choose one from the list' if action_name else
                      "No action was chosen. Choose one from the list")
    source = bpy.data.objects.get(source_name) if source_name else guess_source(action)
    if source is None:
        raise Refusal(f'There is no armature "{source_name}". Choose one from the list' if source_name else
                      f'No armature has the bones that "{action.name}" moves. Import the rig that it was made for')
    if fault := source_fault(action, source):
        raise Refusal(f'"{action.name}" is no clip. {fault}')
    return action, source
