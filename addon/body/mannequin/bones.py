"""The reference adult's bones in its rest pose: an A-pose with soft knees and elbows."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from .. import rotation
from ..rotation import X, Y, Z
from ..skeleton import JOINTS
from .surface import FLIP, MM

HEIGHT = 1.75
SHOULDER = np.array([-15, 186, 1405]) * MM
UPPER_ARM, FOREARM = 295 * MM, 255 * MM


def turn(axis: np.ndarray, degrees: float) -> np.ndarray:
    """A matrix that turns row vectors: `points @ turn(...)`."""
    return rotation.rotate(rotation.about(axis, np.radians(degrees)), np.eye(3))


# Arms and hands are modelled hanging straight down, and these swing them into the rest pose.
UPPER_ARM_TURN = turn(X, 38)
FOREARM_TURN = turn(Y, -14) @ UPPER_ARM_TURN
ELBOW = SHOULDER - UPPER_ARM * UPPER_ARM_TURN[2]
WRIST = ELBOW - FOREARM * FOREARM_TURN[2]

# The knuckle from the wrist, the lengths of the three bones, and degrees of splay toward the thumb.
_FINGERS = {
    "index": ((31, 0, -91), (41, 25, 22), 5),
    "middle": ((10, 1, -94), (45, 28, 23), 1),
    "ring": ((-10, 0, -91), (42, 26, 22), -3),
    "pinky": ((-29, -1, -84), (33, 20, 20), -8),
}
_CURL = (2, 7, 12)  # degrees toward the palm, of each bone of a finger
_THUMB = ((16, -5, -20), (51, -12, -47), (70, -16, -72), (82, -18, -97))


@dataclass(frozen=True, eq=False)
class RestBones:
    """Arrays (joints, 3) in the order of the standard skeleton."""

    heads: np.ndarray
    tails: np.ndarray
    fronts: np.ndarray  # the way that each tail moves when its joint flexes


def _digits() -> dict[str, np.ndarray]:
    """Each digit's three joints and its tip, from the wrist of the hanging hand."""
    digits = {"thumb": np.array(_THUMB) * MM}
    for name, (knuckle, lengths, splay) in _FINGERS.items():
        steps = [-length * (turn(X, -curl) @ turn(Y, -splay))[2] for length, curl in zip(lengths, _CURL, strict=True)]
        digits[name] = np.cumsum([knuckle, *steps], axis=0) * MM
    return digits


DIGITS = _digits()


@cache
def reference_bones() -> RestBones:
    trunk = np.array([(0, 0, 930), (-8, 0, 1035), (-8, 0, 1150), (-15, 0, 1280), (-22, 0, 1470), (-4, 0, 1578),
                      (-4, 0, 1750)]) * MM
    # The knee lies in the plane that the leg bends in, so that it is a true hinge and takes half as many keys.
    leg = np.array([(0, 90, 930), (20, 95.064, 500), (0, 100, 80), (135, 100, 20), (205, 100, 20)]) * MM
    ahead = np.cross(rotation.rotate(rotation.between(-Z, leg[1] - leg[0]), Y), Z)
    arm = np.array([np.array([5, 22, 1432]) * MM, SHOULDER, ELBOW, WRIST, WRIST - 0.09 * FOREARM_TURN[2]])
    chains = [
        (("hips", "spine", "chest", "upper_chest", "neck", "head"), trunk, [X] * 6),
        (("thigh.L", "shin.L", "foot.L", "toe.L"), leg, [ahead, -ahead, Z, Z]),
        (("shoulder.L", "upper_arm.L", "forearm.L", "hand.L"), arm, [X, X, FOREARM_TURN[0], -FOREARM_TURN[1]]),
    ]
    for name, digit in DIGITS.items():
        front = -FOREARM_TURN[0 if name == "thumb" else 1]
        chains.append((tuple(f"{name}{part}.L" for part in (1, 2, 3)), WRIST + digit @ FOREARM_TURN, [front] * 3))
    left = {
        name: np.array([points[link], points[link + 1], fronts[link]])
        for names, points, fronts in chains for link, name in enumerate(names)}
    rows = [left[joint.name] if joint.name in left else left[joint.name[:-1] + "L"] * FLIP for joint in JOINTS]
    return RestBones(*np.stack(rows, axis=1))
