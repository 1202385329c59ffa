"""The left half of the trunk and neck, with openings for the arm and the leg. Tables are in millimetres."""

import numpy as np

from ..easing import smoothstep
from .bones import SHOULDER
from .surface import MM, Cage, Paint, Weights, bump, oval

_AROUND = np.array([0, 21, 42, 64, 90, 118, 140, 160, 180])  # degrees from the breastbone to the spine
_RINGS = (
    # height, front, back, half width, rise of the side, rise of the back, squareness, fat in front, aside, behind
    (880, 72, -100, 163, 28, -14, 2.4, 22, 28, 24, Paint.SHORTS),
    (935, 88, -114, 162, 18, 0, 2.4, 44, 32, 30, Paint.SHORTS),
    (984, 92, -103, 155, 8, 8, 2.4, 66, 40, 28, Paint.SHORTS),
    (990, 93, -102, 154, 8, 8, 2.4, 68, 41, 28, Paint.SHORTS),
    (988, 99, -108, 160, 8, 8, 2.4, 68, 41, 28, Paint.SHIRT),
    (1000, 99, -104, 157, 8, 8, 2.4, 74, 44, 28, Paint.SHIRT),
    (1065, 98, -84, 138, 4, 4, 2.4, 92, 51, 30, Paint.SHIRT),
    (1130, 100, -80, 132, 0, 0, 2.4, 86, 47, 28, Paint.SHIRT),
    (1200, 106, -92, 138, 0, 0, 2.5, 60, 35, 24, Paint.SHIRT),
    (1258, 116, -103, 146, 0, 0, 2.6, 42, 28, 22, Paint.SHIRT),
    (1308, 119, -110, 150, 0, 0, 2.6, 34, 27, 20, Paint.SHIRT),
    (1356, 109, -111, 162, 0, 2, 2.4, 26, 28, 20, Paint.SHIRT),
    (1402, 88, -104, 171, -2, 8, 2.2, 18, 26, 18, Paint.SHIRT),
    (1434, 66, -93, 168, 10, 16, 2.0, 14, 24, 16, Paint.SHIRT),
    (1450, 54, -83, 112, 20, 26, 2.0, 12, 16, 14, Paint.SHIRT),
    (1456, 50, -77, 73, 31, 36, 2.0, 11, 12, 12, Paint.WHITE),
    (1466, 44, -74, 63, 30, 35, 2.0, 11, 12, 12, Paint.WHITE),
    (1464, 38, -69, 57, 29, 34, 2.0, 11, 12, 12, Paint.SKIN),
    (1486, 35, -66, 52, 25, 28, 2.0, 12, 12, 11, Paint.SKIN),
    (1525, 40, -61, 48, 16, 22, 2.0, 14, 11, 9, Paint.SKIN),
    (1580, 50, -66, 53, 12, 20, 2.0, 8, 6, 2, Paint.SKIN),
)  # the paint is that of the band above the ring
_ARMPIT = 10  # the lowest of the four rings that the arm's opening spans
_CROTCH = np.array([(-62, 0, 838), (-8, 0, 826), (42, 0, 840)]) * MM
_SHAPES = (
    # centre, radii, forward push
    ((110, 72, 1305), (70, 55, 55), 10),  # chest
    ((-105, 72, 885), (70, 55, 65), -24),  # buttock
    ((-105, 78, 1350), (60, 45, 70), -7),  # shoulder blade
    ((-95, 0, 1200), (60, 25, 170), 8),  # the groove of the spine
)


def add_trunk(cage: Cage) -> tuple[np.ndarray, np.ndarray]:
    """Returns the rings that the arm and the leg start from."""
    rows = [_add_row(cage, *ring[:-1]) for ring in _RINGS]
    for level, (below, above, ring) in enumerate(zip(rows, rows[1:], _RINGS, strict=False)):
        for span in (slice(0, 4), slice(5, 9)) if _ARMPIT <= level < _ARMPIT + 3 else (slice(0, 9),):
            cage.strip(below[span], above[span], ring[-1])
    top = rows[-1]
    crown = cage.add(np.array([(15, 0, 1630), (-10, 0, 1630), (-35, 0, 1630)]) * MM, {"head": 1})
    cage.close(np.concatenate([top, crown[::-1]]), Paint.SKIN)

    armpit, low, high, shoulder = rows[_ARMPIT:_ARMPIT + 4]
    arm = [shoulder[4], shoulder[3], high[3], low[3], *armpit[3:6], low[5], high[5], shoulder[5]]
    crotch = cage.add(_CROTCH, {"hips": 0.6, "thigh.L": 0.4}, (0, 0, -8 * MM))
    return np.array(arm), np.concatenate([rows[0], crotch])[::-1]


def _add_row(
    cage: Cage, height: float, front: float, back: float, width: float, side_rise: float, back_rise: float,
    squareness: float, front_fat: float, side_fat: float, back_fat: float,
) -> np.ndarray:
    cos, sin = oval(_AROUND, squareness)
    rise = back_rise * (1 - cos) / 2 + (side_rise - back_rise / 2) * sin**2
    points = np.stack([(front + back) / 2 + (front - back) / 2 * cos, width * sin, height + rise], axis=1)
    for centre, radii, push in _SHAPES:
        points[:, 0] += push * bump(points, centre, radii)
    round_cos, round_sin = oval(_AROUND)
    fat = np.stack([np.where(cos > 0, front_fat, back_fat) * round_cos, side_fat * round_sin, 0 * sin], axis=1)
    return cage.add(points * MM, _weights(points), fat * MM)


def _weights(points: np.ndarray) -> Weights:
    x, y, z = points.T
    thigh = 0.85 * smoothstep(z, 990, 870) * smoothstep(y, -30, 90) * (1 - 0.55 * smoothstep(x, 40, -90))
    arm = 0.5 * bump(points, SHOULDER / MM + (0, 10, -15), (95, 60, 95)) * smoothstep(y, 90, 150)
    collar = 0.8 * smoothstep(y, 40, 160) * smoothstep(z, 1260, 1420) * (1 - arm)
    rest = 1 - thigh - arm - collar
    head = smoothstep(z + 0.3 * x, 1525, 1595)
    above = [np.ones_like(z), smoothstep(z, 975, 1095), smoothstep(z, 1090, 1210), smoothstep(z, 1210, 1340),
             smoothstep(z + 0.3 * x, 1455, 1520) * smoothstep(y, 115, 65), head, np.zeros_like(z)]
    spine = ("hips", "spine", "chest", "upper_chest", "neck", "head")
    shares = {name: rest * np.maximum(above[link] - above[link + 1], 0) for link, name in enumerate(spine)}
    return {**shares, "thigh.L": thigh, "upper_arm.L": arm, "shoulder.L": collar}
