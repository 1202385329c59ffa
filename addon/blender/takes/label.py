"""What makes an action a take: a custom property with its raw data, and the rig that it was keyed for."""

import os
from itertools import chain
from typing import Any

import bpy
from bpy.types import Action, Object

from ...errors import Refusal
from ..guards import check_known

LABEL = "personae_take"  # version, rig, owner, source ("raw" or "bvh"), data, parts, first_frame, fingerprint, face
VERSION = 1


def is_take(action: Action | None) -> bool:
    return action is not None and hasattr(action.get(LABEL), "get")


def rig_of(action: Action) -> Object | None:
    """Of a rig and its copies, the one that still has the name."""
    if not is_take(action) or not (owner := action[LABEL].get("owner")):
        return None
    rigs = chain([bpy.data.objects.get(str(action[LABEL].get("rig")))], bpy.data.objects)
    return next((rig for rig in rigs if rig and rig.type == "ARMATURE" and rig.personae.capture.owner == owner), None)


def owned_by(rig: Object) -> dict[str, str]:
    """The part of a label that names its rig. A pointer would keep a deleted rig in the file."""
    settings = rig.personae.capture
    if not any(rig_of(action) == rig for action in bpy.data.actions):  # a copy has its original's until now
        settings.owner = os.urandom(8).hex()
    return {"rig": rig.name, "owner": settings.owner}


def label_of(action: Action) -> Any:
    label = action[LABEL]
    check_known(label.get("version", 0), VERSION, f'"{action.name}" was recorded')
    if not {"source", "data", "parts", "first_frame", "fingerprint"} <= {*label.keys()}:
        raise Refusal(f'"{action.name}" has lost its raw take. Its keys are unharmed')
    return label


def chosen_take(rig: Object) -> Action | None:
    take = rig.personae.capture.take
    return take if is_take(take) else None


def free_name(name: str) -> str:
    """Numbered if need be. Blender's own `.001` would read as a copy."""
    name = name.encode(errors="replace")[:54].decode(errors="ignore")
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(bpy.data.actions) + 2))
    return next(each for each in names if each not in bpy.data.actions)
