"""The standard dog skeleton. Its neutral pose is the rig's own stand, and angles and limits count from there.

Joints have the names of their human counterparts: `foot` starts at the hock and `toe` at the hind paw, `shoulder` is
the shoulder blade, `hand` starts at the wrist and `paw` at the front paw.
"""

import numpy as np

from ..rotation import X, Y, Z
from ..skeleton import LOCKED, Row, Skeleton

HIND = ("thigh", "shin", "foot", "toe")
FORE = ("upper_arm", "forearm", "hand", "paw")
TAIL = ("tail1", "tail2", "tail3", "tail4")

_TRUNK = np.array([Y, Z, X])  # bend down, bend left, left side up; the jaw opens
_TAIL = np.array([Y, -Z, X])  # up, to the left
_EAR = np.array([Y, -X, Z])  # forward, outward, turn outward
_FORWARD = np.array([-Y, X, Z])  # swing forward, swing outward, turn outward
_BACKWARD = np.array([Y, X, Z])

_CENTRE: list[Row] = [
    ("hips", None, _TRUNK, (-180, 180), (-180, 180), (-180, 180)),
    ("spine", "hips", _TRUNK, (-15, 30), (-22, 22), (-10, 10)),
    ("chest", "spine", _TRUNK, (-12, 20), (-22, 22), (-12, 12)),
    ("upper_chest", "chest", _TRUNK, (-12, 15), (-18, 18), (-12, 12)),
    ("neck", "upper_chest", _TRUNK, (-40, 75), (-60, 60), (-30, 30)),
    ("head", "neck", _TRUNK, (-55, 50), (-55, 55), (-45, 45)),
    ("jaw", "head", _TRUNK, (-10, 45), LOCKED, LOCKED),
    ("tail1", "hips", _TAIL, (-70, 80), (-50, 50), LOCKED),
    ("tail2", "tail1", _TAIL, (-40, 50), (-40, 40), LOCKED),
    ("tail3", "tail2", _TAIL, (-40, 50), (-40, 40), LOCKED),
    ("tail4", "tail3", _TAIL, (-40, 50), (-40, 40), LOCKED),
]
_SIDE: list[Row] = [
    ("ear", "head", _EAR, (-60, 30), (-15, 50), (-30, 60)),
    ("thigh", "hips", _FORWARD, (-65, 85), (-25, 45), (-35, 40)),
    ("shin", "thigh", _BACKWARD, (-60, 110), LOCKED, LOCKED),
    ("foot", "shin", _FORWARD, (-50, 125), LOCKED, LOCKED),
    ("toe", "foot", _BACKWARD, (-70, 100), (-30, 30), (-45, 45)),
    ("shoulder", "upper_chest", _FORWARD, (-30, 30), (-5, 10), LOCKED),
    ("upper_arm", "shoulder", _FORWARD, (-70, 80), (-25, 40), (-35, 35)),
    ("forearm", "upper_arm", _FORWARD, (-45, 110), LOCKED, LOCKED),
    ("hand", "forearm", _BACKWARD, (-30, 150), LOCKED, LOCKED),
    ("paw", "hand", _BACKWARD, (-70, 70), (-30, 30), (-45, 45)),
]

DOG = Skeleton.of("dog", _CENTRE, _SIDE, (*HIND, "shoulder", *FORE))
