"""What a primitive can ask of each joint, and how far."""

from collections.abc import Mapping

from ..body.kinds import SKELETONS
from ..body.skeleton import Joint

ANGLES = ("flex", "abduct", "twist")
SHIFTS = ("forward", "left", "up")

_JOINTS = {kind: {joint.name: joint for joint in skeleton.joints} for kind, skeleton in SKELETONS.items()}
KINDS = tuple(_JOINTS)
_RANGES = {
    "forward": (-1.0, 1.0),
    "left": (-1.0, 1.0),
    "up": (-1.0, 1.0),
    "heel": (-40.0, 70.0),
    "elbow": (-20.0, 120.0),
}


def joints_of(kind: str) -> Mapping[str, Joint]:
    return _JOINTS[kind]


def takes_landmark(joint: str, kind: str) -> bool:
    return kind == "human" and joint in ("hand.L", "hand.R")


def axes_of(joint: str, kind: str, at_landmark: bool = False) -> tuple[str, ...]:
    if at_landmark:
        return (*SHIFTS, "elbow")
    if kind == "human" and joint.startswith("foot"):
        return (*ANGLES, *SHIFTS, "heel")
    return ANGLES + SHIFTS if joint == "hips" else ANGLES


def limits(joint: str, axis: str, kind: str) -> tuple[float, float]:
    """Both are zero where the joint does not turn that way."""
    if axis not in ANGLES:
        return _RANGES[axis]
    least, most = joints_of(kind)[joint].limits[ANGLES.index(axis)].tolist()
    return least, most
