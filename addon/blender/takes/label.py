"""What makes an action a take: a custom property with its raw data, and the rig that it was keyed for."""

from typing import Any

import bpy
from bpy.types import Action, Object

from ...errors import Refusal

LABEL = "personae_take"  # version, rig, source ("raw" or "bvh"), data, parts, first_frame, fingerprint, face
VERSION = 1


def is_take(action: Action | None) -> bool:
    return action is not None and hasattr(action.get(LABEL), "get")


def rig_of(action: Action) -> Object | None:
    rig = action[LABEL].get("rig") if is_take(action) else None
    return rig if isinstance(rig, Object) and rig.type == "ARMATURE" else None


def label_of(action: Action) -> Any:
    label = action[LABEL]
    if label.get("version", 0) > VERSION:
        raise Refusal(f'"{action.name}" was recorded by a newer Personae. Update the add-on')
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
