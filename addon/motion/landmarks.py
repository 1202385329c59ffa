"""Places on the body that a hand can go to, whatever the body's proportions. Reference metres."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from ..body.body import Body

SPACES = ("hips", "upper_chest", "head", "world")  # what a hand's goal moves with
ELBOW = 25.0  # degrees that an elbow is held out from the side, unless a goal says otherwise
ARM = 0.55  # shoulder to wrist on the reference body
BELLY_DROP = 0.338  # from the shoulders down to the belly on the reference body
FACE = (0.116, 0.011, 0.092)  # the reference body's `Body.face`

# The joint that each moves with, and where it is from there on the left side of the reference body.
LANDMARKS = {
    "mouth": ("head", (0.105, 0, -0.021)), "eye": ("head", (0.1, 0.033, 0.07)), "ear": ("head", (-0.005, 0.088, 0.031)),
    "chest": ("upper_chest", (0.125, 0, 0.02)), "shoulder": ("upper_chest", (0, 0, 0)),
    "belly": ("hips", (0.125, 0, 0)), "hip": ("hips", (0, 0.08, 0.08)),
}


def landmark(body: "Body", name: str, side: str, offset: ArrayLike) -> tuple[str, np.ndarray]:
    """The space and the point in it. Offsets grow with the arm, so that a pose keeps its shape."""
    space, place = LANDMARKS[name]
    point = np.multiply(place, (1.0, 1 if side == "L" else -1, 1))
    if space == "head" and body.face:
        nose, grown = np.array([body.face[0], 0, body.face[1]]), body.face[2] / FACE[2]
        point = nose + (point - (FACE[0], 0, FACE[1])) * np.clip(grown, 0.7, 1.3 * max(body.face[0] / FACE[0], 1))
    elif name == "shoulder":
        point += body.offset(f"shoulder.{side}") + body.offset(f"upper_arm.{side}")
    elif name == "belly":  # level with the elbows, or short arms on a long trunk would hang straight to reach it
        joints = "spine", "chest", "upper_chest", f"shoulder.{side}", f"upper_arm.{side}"
        trunk = sum(body.offset(joint)[2] for joint in joints)
        point[2] = np.clip(trunk - BELLY_DROP * arm_length(body, side) / ARM, 0.15 * trunk, 0.6 * trunk)
    elif name == "hip":
        point += body.offset(f"thigh.{side}")
    return space, point + np.asarray(offset) * arm_length(body, side) / ARM


def arm_length(body: "Body", side: str) -> float:
    return float(-body.offset(f"forearm.{side}")[2] - body.offset(f"hand.{side}")[2])


def grip_point(body: "Body", side: str) -> np.ndarray:
    """Where a hand holds things, from its wrist: just off the middle of the palm."""
    return np.array([0, -0.028 if side == "L" else 0.028, -0.08]) * arm_length(body, side) / ARM


def hand_goal(point: ArrayLike, palm: ArrayLike, fingers: ArrayLike, elbow: float = ELBOW) -> np.ndarray:
    """Where the grip point goes, the ways that the palm faces and the fingers point, and how far out the elbow is."""
    return np.concatenate([np.asarray(each, float) for each in (point, palm, fingers, [elbow])])
