"""The performer's skeleton, and the poses that they calibrate in."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ...body import rotation
from ...body.body import Body
from ...body.mannequin.bones import HEIGHT, reference_bones
from ...body.rig.bones import Bones
from ...body.rig.measure import measure
from ...body.rig.rest import SHRUG
from ...body.rotation import X, Y, Z
from ...body.skeleton import FINGERS, INDEX, JOINTS, SIDES, bend

ARM_LIFTS = {"STAND": 0.0, "A": 45.0, "T": 90.0, "SKI": 0.0}  # degrees out from hanging
# The second pose, in which every segment leans: degrees of flex at each joint.
SKI = {"hips": 35, "thigh": 70, "shin": 60, "foot": 5, "upper_arm": 80, "forearm": 45}
SEGMENT_ENDS = {"upper_arm": "forearm", "forearm": "hand", "thigh": "shin", "shin": "foot"}


def performer_body(height: float = HEIGHT, lengths: Mapping[str, float] | None = None) -> Body:
    """An average adult scaled to that height, with any segments that were measured. Metres."""
    body = _average().scaled(height / HEIGHT)
    offsets = body.offsets.copy()
    for segment, length in (lengths or {}).items():
        offsets[[INDEX[f"{SEGMENT_ENDS[segment]}.{side}"] for side in SIDES]] = -length * Z
    return replace(body, offsets=offsets)


@cache
def _average() -> Body:
    matrices = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    matrices[:, :3, 3] = reference_bones().heads
    bones = Bones({joint.name: joint.parent for joint in JOINTS}, matrices, frozenset(INDEX))
    return measure(bones, {joint: joint for joint in INDEX}, {}, Z, False).body


def shrug_for(lift: ArrayLike) -> np.ndarray:
    """How far a collar bone rises under an arm that is lifted from hanging, in radians."""
    return SHRUG * np.maximum(np.subtract(lift, np.radians(20)), 0)


def calibration_pose(name: str) -> np.ndarray:
    """(joints, 4). Feet point forward, and palms face the thighs or the floor."""
    rotations, lift = np.tile(rotation.IDENTITY, (len(JOINTS), 1)), np.radians(ARM_LIFTS[name])
    shrug = shrug_for(lift)
    for side, outward in zip(SIDES, (1, -1), strict=True):
        rotations[INDEX[f"shoulder.{side}"]] = rotation.about(X, outward * shrug)
        rotations[INDEX[f"upper_arm.{side}"]] = rotation.about(X, outward * (lift - shrug))
    for joint, index in INDEX.items():
        if name == "SKI" and (flex := SKI.get(joint.partition(".")[0])):
            rotations[index] = bend(joint, flex)
    return rotations


@cache
def at_ease() -> np.ndarray:
    """(joints, 4): what a joint does when nothing tells of it."""
    rotations = calibration_pose("STAND")
    for side in SIDES:
        rotations[INDEX[f"upper_arm.{side}"]] = bend(f"upper_arm.{side}", -3, 8)
        rotations[INDEX[f"forearm.{side}"]] = rotation.about(Y, np.radians(-14))
        for number, finger in enumerate(FINGERS[1:]):
            for link, flex in enumerate((12 + 4 * number, 22 + 3 * number, 12), start=1):
                rotations[INDEX[f"{finger}{link}.{side}"]] = bend(f"{finger}{link}.{side}", flex)
    rotations.flags.writeable = False
    return rotations
