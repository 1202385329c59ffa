"""The standard human skeleton: its joints, their anatomical axes and their limits.

The body's axes are x forward, y to its left and z up. In the neutral pose every joint's axes are the body's: it
stands with straight legs and flat feet that point forward, and its arms and fingers hang straight down, palms to the
thighs and thumbs forward. A joint is named for the segment that starts at it, so `shin.L` is at the left knee.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from . import rotation
from .rotation import X, Y, Z

SIDES = ("L", "R")
FINGERS = ("thumb", "index", "middle", "ring", "pinky")

Range = tuple[float, float]
LOCKED: Range = (0, 0)


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    parent: str | None
    axes: np.ndarray  # (3, 3): the axes of positive flex, abduct and twist
    limits: np.ndarray  # (3, 2): the least and most of each, in degrees


_TRUNK = np.array([Y, -X, Z])  # bend forward, bend left, turn left
_LIMB = np.array([-Y, X, Z])  # swing forward, swing outward, turn outward
_KNEE = np.array([Y, X, Z])
_FOOT = np.array([-Y, Z, X])  # toes up, toes out, outer edge up
_COLLAR = np.array([-Z, X, Y])  # forward, up, roll
_HAND = np.array([-X, -Y, Z])  # toward the palm, toward the thumb, turn outward
_THUMB = np.array([Y, -X, Z])  # toward the fingers, away from the palm

_Row = tuple[str, str | None, np.ndarray, Range, Range, Range]
_CENTRE: list[_Row] = [
    ("hips", None, _TRUNK, (-180, 180), (-180, 180), (-180, 180)),
    ("spine", "hips", _TRUNK, (-20, 45), (-20, 20), (-12, 12)),
    ("chest", "spine", _TRUNK, (-12, 25), (-15, 15), (-20, 20)),
    ("upper_chest", "chest", _TRUNK, (-10, 20), (-10, 10), (-20, 20)),
    ("neck", "upper_chest", _TRUNK, (-35, 35), (-30, 30), (-35, 35)),
    ("head", "neck", _TRUNK, (-30, 25), (-15, 15), (-45, 45)),
]
_SIDE: list[_Row] = [
    ("thigh", "hips", _LIMB, (-30, 125), (-30, 45), (-45, 50)),
    ("shin", "thigh", _KNEE, (0, 145), LOCKED, (-15, 15)),
    ("foot", "shin", _FOOT, (-50, 35), (-20, 20), (-35, 20)),
    ("toe", "foot", _FOOT, (-30, 70), LOCKED, LOCKED),
    ("shoulder", "upper_chest", _COLLAR, (-25, 25), (-10, 40), LOCKED),
    ("upper_arm", "shoulder", _LIMB, (-60, 180), (-30, 180), (-80, 90)),
    ("forearm", "upper_arm", _LIMB, (0, 150), LOCKED, (-80, 80)),
    ("hand", "forearm", _HAND, (-70, 80), (-30, 20), LOCKED),
    ("thumb1", "hand", _THUMB, (-20, 45), (-10, 60), (-30, 30)),
    ("thumb2", "thumb1", _THUMB, (-10, 55), LOCKED, LOCKED),
    ("thumb3", "thumb2", _THUMB, (-15, 80), LOCKED, LOCKED),
]
for _finger in FINGERS[1:]:
    _SIDE += [
        (f"{_finger}1", "hand", _HAND, (-30, 90), (-20, 20), LOCKED),
        (f"{_finger}2", f"{_finger}1", _HAND, (0, 105), LOCKED, LOCKED),
        (f"{_finger}3", f"{_finger}2", _HAND, (-5, 80), LOCKED, LOCKED),
    ]


def _joints() -> tuple[Joint, ...]:
    joints = [Joint(name, parent, axes, np.array(limits, float)) for name, parent, axes, *limits in _CENTRE]
    centre = {joint.name for joint in joints}
    for side, mirror in zip(SIDES, ((1, 1, 1), (-1, 1, -1)), strict=True):
        for name, parent, axes, *limits in _SIDE:
            above = parent if parent in centre else f"{parent}.{side}"
            joints.append(Joint(f"{name}.{side}", above, axes * mirror, np.array(limits, float)))
    return tuple(joints)


JOINTS = _joints()  # parents come before their children
INDEX = {joint.name: index for index, joint in enumerate(JOINTS)}
PARENTS = tuple(INDEX[joint.parent] if joint.parent else -1 for joint in JOINTS)


def bend(name: str, flex: ArrayLike = 0.0, abduct: ArrayLike = 0.0, twist: ArrayLike = 0.0) -> np.ndarray:
    """A joint's rotation (..., 4) from anatomical angles in degrees, each held inside the joint's limits."""
    joint = JOINTS[INDEX[name]]
    turns = [
        rotation.about(axis, np.radians(np.clip(angle, *limits)))
        for axis, angle, limits in zip(joint.axes, (flex, abduct, twist), joint.limits, strict=True)
        if np.ndim(angle) or angle
    ]
    return reduce(rotation.multiply, turns) if turns else rotation.IDENTITY
