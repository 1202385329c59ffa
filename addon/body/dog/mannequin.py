"""The dog mannequin: a prick-eared dog of middle size, in millimetres from the floor under its hips."""

from dataclasses import replace
from enum import IntEnum
from functools import cache

import numpy as np

from ..easing import smoothstep
from ..mannequin.bones import RestBones
from ..mannequin.choices import SHOULDER_HEIGHT
from ..mannequin.figure import Mannequin
from ..mannequin.surface import FLIP, MM, QuadSkin, joined, limited
from ..rotation import length
from .clay import Lump, model, rubbed
from .skeleton import DOG, FORE, HIND, TAIL


class Coat(IntEnum):
    FUR = 0
    MARKINGS = 1
    NOSE = 2
    TONGUE = 3
    COLLAR = 4


_CHAINS = (
    (("hips", "spine", "chest", "upper_chest", "neck", "head"),
     ((0, 0, 490), (110, 0, 505), (220, 0, 500), (335, 0, 495), (450, 0, 510), (545, 0, 650), (740, 0, 660))),
    (("jaw",), ((595, 0, 632), (725, 0, 612))),
    (TAIL, ((-62, 0, 520), (-145, 0, 518), (-222, 0, 528), (-290, 0, 560), (-345, 0, 620))),
    (("ear.L",), ((556, 44, 712), (560, 66, 800))),
    ([f"{joint}.L" for joint in HIND], ((0, 62, 490), (72, 70, 322), (-58, 68, 168), (-46, 68, 28), (12, 68, 20))),
    ([f"{joint}.L" for joint in ("shoulder", *FORE)],
     ((405, 45, 540), (482, 66, 425), (415, 68, 305), (424, 64, 98), (436, 64, 28), (492, 64, 20))),
)
_TRUNK = (
    Lump("hips", (-18, 0, 487, 68), (55, 0, 488, 70), (1, 0.98, 1)),
    Lump("spine", (75, 0, 487, 69), (190, 0, 462, 84), (1, 0.9, 1.05), 14),
    Lump("chest", (205, 0, 452, 81), (330, 0, 430, 96), (1, 0.95, 1.25), 12),
    Lump("upper_chest", (365, 0, 430, 96), (420, 0, 442, 88), (1, 0.95, 1.33), 10),
    Lump("upper_chest", (470, 0, 470, 66), (478, 0, 420, 52), melt=30),
    Lump("neck", (458, 0, 525, 80), (530, 0, 630, 61), (1, 0.88, 1), 30),
    Lump("head", (572, 0, 676, 63), (606, 0, 680, 56)),
    Lump("head", (650, 0, 660, 36), (736, 0, 652, 24), (1, 1.08, 0.92), 22),
    Lump("tail1", (-62, 0, 520, 24), (-145, 0, 518, 25), melt=22),
    Lump("tail2", (-150, 0, 517, 25), (-222, 0, 524, 29), melt=4),
    Lump("tail3", (-226, 0, 525, 29), (-290, 0, 557, 28), melt=4),
    Lump("tail4", (-293, 0, 560, 28), (-348, 0, 624, 11), melt=4),
)
_LEFT = (
    Lump("head", (568, 30, 646, 40), (615, 24, 648, 30), melt=14),  # cheek
    Lump("head", (640, 26, 708, 13), (630, 36, 708, 13), melt=14),  # brow
    Lump("thigh.L", (2, 50, 462, 74), (52, 68, 342, 50), (1.08, 0.66, 1), 24),
    Lump("shin.L", (46, 70, 318, 46), (-52, 68, 178, 23), (1.05, 0.8, 1), 16),
    Lump("foot.L", (-68, 68, 178, 16), (-58, 68, 150, 20), melt=10),
    Lump("foot.L", (-56, 68, 150, 19), (-47, 68, 42, 19), melt=6),
    Lump("toe.L", (-40, 68, 19, 24), (-14, 68, 15, 23), (1, 1.1, 0.9), 12),
    Lump("shoulder.L", (412, 42, 515, 44), (462, 60, 432, 46), (1, 0.68, 1), 22),
    Lump("upper_arm.L", (458, 64, 410, 45), (420, 68, 312, 37), (1, 0.74, 1), 16),
    Lump("forearm.L", (418, 68, 292, 32), (424, 64, 112, 20), (1, 0.88, 1), 12),
    Lump("hand.L", (424, 64, 96, 21), (434, 64, 42, 19), melt=6),
    Lump("paw.L", (440, 64, 19, 25), (465, 64, 15, 24), (1, 1.1, 0.9), 12),
)
_EAR = (
    Lump("ear.L", (552, 42, 716, 33), (562, 66, 796, 7), (0.8, 1, 1), 4),
    Lump("ear.L", (573, 54, 733, 20), (568, 67, 782, 4), (0.9, 1, 1), -5),
)
_JAW = Lump("jaw", (615, 0, 626, 30), (722, 0, 622, 18), (1, 1.05, 0.72), 2)
_TONGUE = Lump("jaw", (630, 0, 641, 17), (716, 0, 635, 14), (1, 1, 0.35), 2)
_NOSE = Lump("head", (752, -5, 662, 13), (752, 5, 662, 13), (1, 1, 0.92), 2)
_EYE = Lump("head", (647, 32, 693, 10.5), (647, 32, 693, 10.5), melt=2)
_GLINT = Lump("head", (654, 36, 697, 2.8), (654, 36, 697, 2.8), melt=2)


def make_dog(height: float) -> Mannequin:
    """`height` is in metres at the shoulder. It stands with the middle of its trunk over the origin."""
    left = {
        name: np.array(points[link : link + 2], float) for names, points in _CHAINS for link, name in enumerate(names)
    }
    ends = np.array([left[name] if name in left else left[name[:-1] + "L"] * FLIP for name in DOG.index])
    fronts = np.cross([joint.axes[0] for joint in DOG.joints], ends[:, 1] - ends[:, 0])
    middle, scale, skin = (left["upper_arm.L"][0, 0] / 2, 0, 0), MM * height / SHOULDER_HEIGHT, _skin()
    ends = (ends - middle) * scale
    return Mannequin(RestBones(ends[:, 0], ends[:, 1], fronts), replace(skin, points=(skin.points - middle) * scale))


@cache
def _skin() -> QuadSkin:
    body = model([*_TRUNK, *_LEFT, *(lump.mirrored() for lump in _LEFT)], 9, _coat)
    x, _, z = body.points.T
    seams_of_the_back = smoothstep(z, 350, 430) * smoothstep(x, 10, 90) * smoothstep(x + z, 1010, 930)
    body = rubbed(body, seams_of_the_back, 22)
    body.points[:, 2] = np.maximum(body.points[:, 2], 0)  # flat pads
    for paw in ("toe.L", "toe.R", "paw.L", "paw.R"):  # which no other joint pulls on
        own = np.eye(len(DOG.joints))[DOG.index[paw]]
        share = smoothstep(body.points[:, 2], 40, 18) * (body.weights[:, DOG.index[paw]] > 0.02)
        body.weights[:] += share[:, None] * (own - body.weights)
    skin = joined(
        body, model([_JAW], 6, Coat.MARKINGS), model([_TONGUE], 4, Coat.TONGUE), model([_NOSE], 4, Coat.NOSE),
        *(model(lumps, 5, _ear) for lumps in (_EAR, [lump.mirrored() for lump in _EAR])),
        *(model([lump], 3, Coat.NOSE) for lump in (_EYE, _EYE.mirrored())),
        *(model([lump], 1.5, Coat.MARKINGS) for lump in (_GLINT, _GLINT.mirrored())))
    return replace(skin, weights=limited(skin.weights))


def _coat(points: np.ndarray) -> np.ndarray:
    """Pale socks, bib, muzzle and tip of the tail, and a collar."""
    x, y, z = (points * np.where(points[:, 1:2] < 0, FLIP, 1)).T
    bib = length((np.c_[x, y, z] - (535, 0, 465)) / (75, 52, 135)) < 1
    muzzle = (x > 560) & (z > 560) & (z < 640 + 0.3 * (x - 590).clip(0, 90))
    blaze = (x > 610) & (z > 640) & (y < 7 + 0.22 * (x - 655).clip(0))
    pale = bib | muzzle | blaze | (z < 85 + 35 * (x > 200)) | (z - x > 885)
    collar = (np.abs((x - 500) * 0.55 + (z - 582) * 0.83) < 13) & (z > 500)
    return np.select([collar, pale], [Coat.COLLAR, Coat.MARKINGS], Coat.FUR)


def _ear(points: np.ndarray) -> np.ndarray:
    hollow = _EAR[1].distance(np.abs(points)) < 1.5
    return np.where(hollow, Coat.MARKINGS, Coat.FUR)
