"""A glove's angles on the fingers and the wrist."""

from collections.abc import Mapping

import numpy as np

from ...body.skeleton import FINGERS, INDEX, bend
from ...motion.anatomy import ANGLES
from ..wires.glove import TIP_FOLLOWS


def wear_glove(rotations: np.ndarray, angles: Mapping[str, np.ndarray]) -> None:
    """Changes (frames, joints, 4) by (frames,) degrees. Names that are no angle of a hand are ignored."""
    joints: dict[str, dict[str, np.ndarray]] = {}
    for name, degrees in angles.items():
        joint, _, angle = name.partition("/")
        if joint in INDEX and joint.startswith((*FINGERS, "hand")) and angle in ANGLES:
            joints.setdefault(joint, {})[angle] = degrees
    for joint, given in list(joints.items()):
        if "2" in joint and "flex" in given:
            joints.setdefault(joint.replace("2", "3"), {"flex": TIP_FOLLOWS * given["flex"]})
    for joint, given in joints.items():
        rotations[:, INDEX[joint]] = bend(joint, **given)
