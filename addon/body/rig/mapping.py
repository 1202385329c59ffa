"""A mapping says which bone fills each slot: the standard joints, and the IK controls of a control rig."""

from typing import TYPE_CHECKING

import numpy as np

from ..kinds import SKELETONS
from ..skeleton import HUMAN, SIDES, Skeleton

if TYPE_CHECKING:
    from .bones import Bones

Mapping = dict[str, str]

# A control moves as one piece with the segment that starts at this joint.
_CONTROLS = {"foot_ik": "foot", "knee_pole": "thigh", "hand_ik": "hand", "elbow_pole": "upper_arm"}
CONTROLS = {f"{control}.{side}": f"{joint}.{side}" for control, joint in _CONTROLS.items() for side in SIDES}
SLOTS = (*{joint: None for skeleton in SKELETONS.values() for joint in skeleton.index}, *CONTROLS)  # of every kind
SPINE = ("spine", "chest", "upper_chest")
LIMBS = tuple(f"{joint}.{side}" for joint in ("thigh", "shin", "foot", "upper_arm", "forearm") for side in SIDES)
REQUIRED = ("hips", "head", *LIMBS)  # and any one of SPINE


def slots_of(skeleton: Skeleton) -> tuple[str, ...]:
    return (*skeleton.index, *CONTROLS)


def mapped_parent(mapping: Mapping, joint: str, skeleton: Skeleton) -> str | None:
    return next((above for above in skeleton.lineage[joint][1:] if above in mapping), None)


def middles(bones: "Bones", mapping: Mapping, *joints: str) -> list[np.ndarray]:
    """For each joint, the point midway between its left and its right."""
    return [bones.heads([mapping[f"{joint}.{side}"] for side in SIDES]).mean(axis=0) for joint in joints]


def field_of(slot: str) -> str:
    """The slot as an identifier: `thigh_l`."""
    return slot.replace(".", "_").lower()


def missing(mapping: Mapping, skeleton: Skeleton = HUMAN) -> list[str]:
    wrists = ("hand.L", "hand.R") if "hand" in skeleton.legs else ()
    absent = [joint for joint in (*REQUIRED, *wrists) if joint not in mapping]
    return absent if any(joint in mapping for joint in SPINE) else [*absent, "spine"]


def fault(bones: "Bones", mapping: Mapping, skeleton: Skeleton = HUMAN) -> str | None:
    """Why this mapping can't be used, as a clause about the rig."""
    for slot, bone in mapping.items():
        if bone not in bones:
            return f'the bone "{bone}", mapped to {slot}, has been renamed or deleted'
    if absent := missing(mapping, skeleton):
        return f"no bone was found for {', '.join(absent)}"
    slots: dict[str, str] = {}
    for slot, bone in mapping.items():
        first = slots.setdefault(bone, slot)
        if first != slot and CONTROLS.get(slot) != first and CONTROLS.get(first) != slot:
            return f'the bone "{bone}" is mapped to both {first} and {slot}'
    for joint in skeleton.index:
        above = mapped_parent(mapping, joint, skeleton)
        if joint in mapping and above and bones.is_above(mapping[joint], mapping[above]):
            return f'"{mapping[joint]}" ({joint}) is a parent of "{mapping[above]}" ({above}), and should be its child'
    size = float(np.ptp(bones.heads([mapping[joint] for joint in REQUIRED]), axis=0).max())
    spans = [(f"{a}.{side}", f"{b}.{side}") for side in SIDES
             for a, b in (("thigh", "shin"), ("shin", "foot"), ("upper_arm", "forearm"))]
    spans += [(f"forearm.{side}", f"hand.{side}") for side in SIDES if "hand" in skeleton.legs]
    for start, end in (*spans, ("thigh.L", "thigh.R")):
        if bones.distance(mapping[start], mapping[end]) <= 1e-3 * size:
            return f'"{mapping[start]}" ({start}) and "{mapping[end]}" ({end}) start at the same point'
    return None
