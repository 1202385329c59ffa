"""Follows renamed bones. Blender mends what plays now, but neither the names that we store nor an action that is idle.

A rig keeps a roster of its bones' names and parents. While the parents are the same, so is each bone's place in it.
"""

import json

import bpy
from bpy.types import Action, Object

from ...body.rig.mapping import SLOTS, field_of
from .. import compat
from ..data_paths import BONE_PATH, bone_path
from ..takes.label import rig_of


def renamed(rig: Object) -> dict[str, str]:
    """The present name of each bone whose name in the roster is gone."""
    if rig.type != "ARMATURE" or not (stored := rig.personae.rig.roster):
        return {}
    names, parents = json.loads(stored)
    present = rig.data.bones.keys()
    if names == present or parents != _parents(rig):
        return {}
    gone = set(names).difference(present)
    return {old: new for old, new in zip(names, present, strict=True) if old in gone}


def catch_up(rig: Object) -> None:
    """Stores the present names, wherever the rig holds earlier ones."""
    if rig.type != "ARMATURE":
        return
    settings, names = rig.personae, renamed(rig)
    if names and rig.override_library:  # its muscles would get the library's names back on loading
        return
    if names:
        for field in map(field_of, SLOTS):
            if (bone := getattr(settings.rig.bones, field)) in names:
                setattr(settings.rig.bones, field, names[bone])
        for belly in (belly for muscle in settings.muscles.muscles for belly in muscle.bellies):
            for point in (*belly.line, belly.bed):
                point.bone = names.get(point.bone, point.bone)
        settings.bake.overwritten = json.dumps([[names.get(bone, bone), *rest]
                                                for bone, *rest in json.loads(settings.bake.overwritten)])
        for action in _idle_actions(rig):
            _mend(action, names)
    if settings.rig.roster != (roster := json.dumps([rig.data.bones.keys(), _parents(rig)])):
        settings.rig.roster = roster


def _parents(rig: Object) -> list[int]:
    rows = {bone: row for row, bone in enumerate(rig.data.bones)}
    return [rows.get(bone.parent, -1) for bone in rows]


def _idle_actions(rig: Object) -> set[Action]:
    """Its takes and what its bake displaced, unless another rig has them too."""
    found = {rig.personae.bake.displaced, *(action for action in bpy.data.actions if rig_of(action) == rig)}
    for other in bpy.data.objects:
        if other.type == "ARMATURE" and other.data != rig.data:
            found -= {other.personae.bake.displaced, other.animation_data and other.animation_data.action}
    return {action for action in found if action and not action.library}


def _mend(action: Action, names: dict[str, str]) -> None:
    for curve in compat.curves(action):
        if (match := BONE_PATH.match(curve.data_path)) and (old := bpy.utils.unescape_identifier(match[1])) in names:
            curve.data_path = bone_path(names[old]) + curve.data_path[match.end():]
            if curve.group and curve.group.name == old:
                curve.group.name = names[old]
