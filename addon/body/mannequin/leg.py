"""The left leg and its shoe. Tables are in millimetres."""

import numpy as np

from ..easing import smoothstep
from .surface import MM, Cage, Paint, QuadSkin, Weights, oval

_AROUND = np.arange(300, -60, -30)  # degrees from the front, outward; in step with the trunk's opening
_RINGS = (
    # the front's x and z, the back's x and z, inner y, outer y, squareness, fat
    (88, 835, -92, 812, 7, 167, 2.1, 24, Paint.SHORTS),
    (95, 755, -72, 748, 13, 168, 2.0, 24, Paint.SHORTS),
    (92, 668, -54, 668, 25, 164, 2.0, 20, Paint.SHORTS),
    (89, 634, -48, 634, 32, 161, 2.0, 18, Paint.SHORTS),
    (88, 624, -47, 624, 33, 160, 2.0, 18, Paint.SHORTS),
    (83, 627, -42, 627, 38, 155, 2.0, 18, Paint.SKIN),
    (81, 605, -38, 605, 39, 153, 2.0, 16, Paint.SKIN),
    (78, 544, -34, 536, 43, 147, 2.1, 12, Paint.SKIN),
    (82, 503, -32, 502, 45, 145, 2.2, 10, Paint.SKIN),
    (68, 462, -41, 468, 48, 145, 2.1, 10, Paint.SKIN),
    (56, 385, -66, 385, 41, 154, 2.0, 14, Paint.SKIN),
    (47, 305, -59, 305, 50, 148, 2.0, 12, Paint.SKIN),
    (36, 210, -39, 210, 68, 132, 2.0, 7, Paint.SKIN),
    (32, 138, -33, 138, 72, 128, 2.0, 4, Paint.SKIN),
    (35, 122, -36, 118, 69, 131, 2.0, 4, Paint.WHITE),
    (35, 96, -38, 80, 69, 131, 2.1, 3, Paint.WHITE),
    (42, 102, -47, 84, 64, 136, 2.1, 3, Paint.SHIRT),
    (49, 95, -56, 66, 62, 138, 2.2, 3, Paint.SHIRT),
    (60, 87, -68, 4, 61, 139, 2.6, 2, Paint.SHIRT),
    (76, 78, 0, 2, 60, 141, 3.0, 1, Paint.SHIRT),
    (104, 65, 92, 2, 55, 147, 2.8, 0, Paint.SHIRT),
    (135, 54, 135, 4, 53, 148, 2.8, 0, Paint.SHIRT),
    (168, 48, 168, 4, 56, 141, 2.8, 0, Paint.SHIRT),
    (198, 41, 200, 6, 66, 124, 2.5, 0, Paint.WHITE),
    (203, 26, 204, 11, 82, 106, 2.0, 0, Paint.WHITE),
)  # the paint is that of the band above the ring
_SOLE = (
    # x, inner y, outer y
    (-62, 90, 110), (-57, 78, 122), (-46, 68, 132), (-28, 62, 138), (10, 61, 140), (60, 59, 144), (100, 53, 149),
    (118, 52, 150), (135, 51, 150), (152, 52, 147), (172, 55, 141), (189, 62, 131), (201, 72, 118), (207, 85, 103),
)
_SOLE_LAYERS = ((0, 1.5), (2, -0.5), (16, 0), (20, 2), (21, 9))  # height, inset


def add_leg(cage: Cage, ring: np.ndarray) -> None:
    for front_x, front_z, back_x, back_z, inner, outer, squareness, fat, paint in _RINGS:
        cos, sin = oval(_AROUND, squareness)
        ahead, aside = (1 + cos) / 2, (1 + sin) / 2
        points = np.stack([
            back_x + (front_x - back_x) * ahead, inner + (outer - inner) * aside, back_z + (front_z - back_z) * ahead,
        ], axis=1)
        inward = min(fat, inner / 2)  # heavy thighs stop short of each other
        swell = np.stack([fat * cos, np.where(sin > 0, fat, inward) * sin, 0 * sin], axis=1)
        ring = cage.bridge(ring, cage.add(points * MM, _weights(points), swell * MM), paint)
    cage.close(np.roll(ring, 1), Paint.WHITE)


def sole() -> QuadSkin:
    """The slab under the shoe. It is not subdivided, so it lies exactly on the ground."""
    x, inner, outer = np.array(_SOLE, float).T
    outline = np.concatenate([np.stack([x, inner], axis=1), np.stack([x, outer], axis=1)[::-1]])
    along = np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0)
    inward = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
    cage, rings = Cage(), []
    for height, inset in _SOLE_LAYERS:
        points = np.column_stack([outline + inset * inward, np.full(len(outline), height)])
        rings.append(cage.add(points * MM, _weights(points)))
    cage.tube(rings, Paint.WHITE)
    return cage.surface()


def _weights(points: np.ndarray) -> Weights:
    x, _, z = points.T
    thigh = 1 - 0.5 * smoothstep(z, 740, 900) * (0.2 + 0.8 * smoothstep(x, 40, -70))
    knee = 30 + 32 * smoothstep(x, -10, 60)  # half the length that bends: the hollow creases, so the leg keeps its bulk
    shin = smoothstep(z, 500 + knee, 500 - knee)
    foot = smoothstep(z + 0.25 * np.minimum(-x, 0), 122, 62)
    toe = smoothstep(x, 112, 158)
    return {"hips": 1 - thigh, "thigh.L": thigh - shin, "shin.L": shin - foot, "foot.L": foot - toe, "toe.L": toe}
