"""The standard human skeleton: its joints, their anatomical axes and their limits.

The body's axes are x forward, y to its left and z up. In the neutral pose every joint's axes are the body's: it
stands with straight legs and flat feet that point forward, and its arms and fingers hang straight down, palms to the
thighs and thumbs forward. A joint is named for the segment that starts at it, so `shin.L` is at the left knee.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import ArrayLike

from . import rotation
from .rotation import X, Y, Z

SIDES = ("L", "R")
LEG_JOINTS = ("thigh", "shin", "foot", "toe")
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

Row = tuple[str, str | None, np.ndarray, Range, Range, Range]
_CENTRE: list[Row] = [
    ("hips", None, _TRUNK, (-180, 180), (-180, 180), (-180, 180)),
    ("spine", "hips", _TRUNK, (-20, 45), (-20, 20), (-12, 12)),
    ("chest", "spine", _TRUNK, (-12, 25), (-15, 15), (-20, 20)),
    ("upper_chest", "chest", _TRUNK, (-10, 20), (-10, 10), (-20, 20)),
    ("neck", "upper_chest", _TRUNK, (-35, 35), (-30, 30), (-35, 35)),
    ("head", "neck", _TRUNK, (-30, 25), (-15, 15), (-45, 45)),
]
_SIDE: list[Row] = [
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


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The joints of one kind of body."""

    kind: str
    joints: tuple[Joint, ...]  # parents come before their children
    legs: tuple[str, ...]  # the joints that it stands on, without their sides

    @classmethod
    def of(cls, kind: str, centre: list[Row], left: list[Row], legs: tuple[str, ...]) -> "Skeleton":
        joints = [Joint(name, parent, axes, np.array(limits, float)) for name, parent, axes, *limits in centre]
        middle = {joint.name for joint in joints}
        for side, mirror in zip(SIDES, ((1, 1, 1), (-1, 1, -1)), strict=True):
            for name, parent, axes, *limits in left:
                above = parent if parent in middle else f"{parent}.{side}"
                joints.append(Joint(f"{name}.{side}", above, axes * mirror, np.array(limits, float)))
        return cls(kind, tuple(joints), legs)

    @cached_property
    def index(self) -> dict[str, int]:
        return {joint.name: index for index, joint in enumerate(self.joints)}

    @cached_property
    def parents(self) -> tuple[int, ...]:
        return tuple(self.index[joint.parent] if joint.parent else -1 for joint in self.joints)

    @cached_property
    def lineage(self) -> dict[str, tuple[str, ...]]:
        """Each joint, then its ancestors up to the hips."""
        lineages: dict[str, tuple[str, ...]] = {}
        for joint in self.joints:
            lineages[joint.name] = (joint.name, *(lineages[joint.parent] if joint.parent else ()))
        return lineages

    def bend(self, name: str, flex: ArrayLike = 0.0, abduct: ArrayLike = 0.0, twist: ArrayLike = 0.0) -> np.ndarray:
        """A joint's rotation (..., 4) from anatomical angles in degrees, each held inside the joint's limits."""
        joint = self.joints[self.index[name]]
        turns = [
            rotation.about(axis, np.radians(np.clip(angle, *limits)))
            for axis, angle, limits in zip(joint.axes, (flex, abduct, twist), joint.limits, strict=True)
            if np.ndim(angle) or angle
        ]
        return reduce(rotation.multiply, turns) if turns else rotation.IDENTITY

    def bend_many(self, names: Sequence[str], angles: np.ndarray) -> np.ndarray:
        """`bend` for several joints at once: rotations (joints, n, 4) from angles (joints, 3, n)."""
        rows = [self.index[name] for name in names]
        limits, axes, handedness = (each[rows] for each in self._bending)
        held = np.minimum(np.maximum(angles, limits[..., :1]), limits[..., 1:])
        sines = np.sin(held * (np.pi / 360 * handedness)).transpose(1, 0, 2)
        cosines = np.sqrt(1.0 - sines * sines)  # no joint bends past a half turn
        return np.array(rotation.three_turns(cosines, sines)).transpose(1, 2, 0) @ axes

    @cached_property
    def _bending(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Limits; right-handed axes, as matrices that turn quaternions; and the signs of the angles about those."""
        axes, handedness = np.zeros((len(self.joints), 4, 4)), np.ones((len(self.joints), 3, 1))
        own = np.array([joint.axes for joint in self.joints])
        handedness[:, 2, 0] = np.sign(np.linalg.det(own))
        axes[:, 0, 0], axes[:, 1:, 1:] = 1, own * handedness
        return np.array([joint.limits for joint in self.joints]), axes, handedness


HUMAN = Skeleton.of("human", _CENTRE, _SIDE, LEG_JOINTS)
JOINTS, INDEX, PARENTS, bend = HUMAN.joints, HUMAN.index, HUMAN.parents, HUMAN.bend


def other_side(name: str) -> str:
    """The same name where it has no side."""
    return name[:-1] + {"L": "R", "R": "L"}[name[-1]] if name.endswith((".L", ".R")) else name
