"""Eyes, brows and lips, laid on the face as thin closed shapes, and the faces that they make. In millimetres."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..easing import smoothstep
from .head import add_to_head, on_face
from .surface import Cage, Paint, QuadSkin, bump

# ARKit's names. Each costs a copy of the whole skin, so a crowd can't afford all 52.
EYE_SHAPES = ("browDown", "browOuterUp", "eyeBlink", "eyeSquint", "eyeWide")  # each has a Left and a Right
MOUTH_SHAPES = ("mouthSmile", "mouthFrown", "mouthStretch", "mouthUpperUp")  # likewise
MIDDLE_SHAPES = ("browInnerUp", "jawOpen", "mouthPucker")

_EYE_Y, _EYE_Z = 33.0, 1623.0
_JAW_DROP = 13.0


def left_eye(shape: str = "") -> QuadSkin:
    """At rest, or with one of the shapes in full."""
    at = _weights(shape)
    cage = Cage()
    across = _stations(10)
    y, middle, opening = _EYE_Y + 17 * across, _EYE_Z - 1 + 1.2 * across, (1 - across**2) ** 0.62
    wide = at["eyeWide"] * opening
    lid, low = middle + 11.5 * opening + 6.5 * wide, middle - 8.5 * opening - 3 * wide

    def lidded(y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """The lids press all that is between them together."""
        place = np.clip((y - _EYE_Y) / 17, -1, 1)
        centre, height = _EYE_Z - 1 + 1.2 * place, (1 - place**2) ** 0.62
        top = centre + height * (11.5 - 1.5 * at["eyeSquint"] - 16 * at["eyeBlink"])
        bottom = centre + height * (-8.5 + 8 * at["eyeSquint"] + 4 * at["eyeBlink"])
        return bottom + (top - bottom) * (z - centre + 8.5 * height) / (20 * height)

    _add_patch(cage, y, lidded(y, low), lidded(y, lid), 0.7, Paint.WHITE)
    for (disc_y, disc_z, radius), lift, paint, count in (
        ((-0.8, 1.2, 9.8), 1.7, Paint.IRIS, 8), ((-0.8, 1.2, 5.4), 2.9, Paint.PUPIL, 8),
        ((2.6, 4.8, 1.8), 3.4, Paint.WHITE, 4),
    ):
        stations = _stations(count)
        along, half = _EYE_Y + disc_y + radius * stations, radius * np.sqrt(1 - stations**2)
        _add_patch(cage, along, lidded(along, _EYE_Z + disc_z - half), lidded(along, _EYE_Z + disc_z + half),
                   lift * (1 - 0.5 * at["eyeBlink"]) + 1.5 * at["eyeWide"], paint)
    lash = lidded(y, lid)
    _add_patch(cage, y + 0.6 * across + 0.5, lash - 1.2, lash + 1.2 + 0.6 * across, 2.7 + at["eyeWide"], Paint.PUPIL)

    inner, outer = (1 - across) / 2, (1 + across) / 2
    y = _EYE_Y + 2 + 21 * across - 4 * at["browDown"] * inner
    arch = 1651 - 4.5 * (across + 0.05) ** 2 + at["browInnerUp"] * (16 * inner**1.4 - 3 * outer)
    arch += at["browOuterUp"] * (13 - 12 * inner**2) + at["browDown"] * (2.5 * outer**2 - 14 * inner)
    half = (3.3 - 1.1 * across) * (1 - across**2) ** 0.25
    _add_patch(cage, y, arch - half, arch + half, 1.6 + 0.8 * (shape.startswith("brow")), Paint.HAIR)
    return cage.surface()


def mouth(shape: str = "", side: int = 0) -> QuadSkin:
    """`side` is 1 for a shape of the left corner, and -1 for the right."""
    cage = Cage()
    across = _stations(12)
    at = _weights(shape, smoothstep(side * across, -0.5, 0.5) if side else 1.0)
    fullness, corner, round_ = 1 - across**2, across**2, np.sqrt(1 - across**2)
    width = 1 + 0.36 * at["mouthSmile"] + 0.3 * at["mouthStretch"] + 0.06 * at["mouthFrown"]
    width = width - 0.42 * at["mouthPucker"] - 0.1 * at["jawOpen"]
    line = 1556.5 + 5 * corner + at["mouthSmile"] * (8 * corner + 1.5) + at["mouthFrown"] * (3 - 17 * corner)
    line = line - 7 * at["mouthStretch"] * corner - 4 * at["mouthPucker"] * corner - 7 * at["jawOpen"] * corner
    bared = 7 * at["mouthUpperUp"] * round_ + (6 * at["mouthSmile"] + 3.5 * at["mouthStretch"]) * fullness
    upper = line + 7 * at["mouthUpperUp"] * round_ + (2 * at["mouthPucker"] + 2 * at["jawOpen"]) * round_
    teeth = upper - bared - 3 * at["jawOpen"] * fullness
    lower = upper - bared - (4 * at["mouthPucker"] + 26 * at["jawOpen"]) * round_
    bow = 4.2 * fullness - 1.0 * np.exp(-np.square(across / 0.15))
    thick = 1 - 0.3 * (at["mouthSmile"] + at["mouthStretch"])
    out = 4 * at["mouthPucker"] + 2 * at["jawOpen"] + 1.5 * at["mouthSmile"]
    y = across * width
    _add_patch(cage, 23 * y, upper - 0.2, upper + bow * thick + 0.2, 1.5 + out, Paint.LIPS)
    _add_patch(cage, 23 * y, lower - 6.5 * fullness * thick - 0.2, lower + 0.2, 1.7 + out, Paint.LIPS)
    _add_patch(cage, 24.5 * y, lower - 0.7, upper + 0.7, 1.9 + out, Paint.PUPIL)
    # The teeth lie hidden in the line of the mouth until the lips part.
    proud = np.minimum(0.5 * (upper - teeth), 1.6)
    _add_patch(cage, 21 * y, teeth - 0.01, upper + 0.01, 1.8 + out + proud, Paint.WHITE)
    return cage.surface()


def dropped_jaw(points: np.ndarray) -> np.ndarray:
    """How far the skull's points move as the mouth opens."""
    share = smoothstep(points[:, 2], 1562, 1525) * smoothstep(points[:, 0], 10, 75) * bump(points[:, 1:2], 0, 75)
    return share[:, None] * (-1.5, 0, -_JAW_DROP)


def _weights(shape: str, weight: np.ndarray | float = 1.0) -> Mapping[str, np.ndarray | float]:
    return defaultdict(float, {shape: weight})


def _stations(count: int) -> np.ndarray:
    """From nearly -1 to nearly 1, closer together at the ends, where outlines turn."""
    return -np.cos(np.pi * (np.arange(count) + 0.5) / count)


def _add_patch(
    cage: Cage, y: np.ndarray, lower: np.ndarray, upper: np.ndarray, lift: np.ndarray | float, paint: Paint
) -> None:
    outline = np.concatenate([y, y[::-1]]), np.concatenate([lower, upper[::-1]])
    lifts = np.broadcast_to(lift, y.shape)
    cage.tube([add_to_head(cage, on_face(*outline, depth)) for depth in (-1.5, np.r_[lifts, lifts[::-1]])], paint)
