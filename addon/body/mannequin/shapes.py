"""The mannequin's face shapes, as moves of the last points of its skin: the head's, the eyes' and the mouth's."""

from functools import cache

import numpy as np

from .face import EYE_SHAPES, MIDDLE_SHAPES, MOUTH_SHAPES, dropped_jaw, left_eye, mouth
from .head import head
from .surface import FLIP, MM, Paint, QuadSkin, joined, mirrored


@cache
def face() -> QuadSkin:
    return joined(mirrored(head()), mirrored(left_eye()), mouth())


@cache
def face_moves() -> dict[str, np.ndarray]:
    """By ARKit name, (points of `face`, 3) in metres."""
    whole, eye, lips = face(), left_eye().points, mouth().points
    left = len(whole.points) - len(lips) - 2 * len(eye)
    eyes = {"Left": (slice(left, left + len(eye)), 1.0), "Right": (slice(left + len(eye), -len(lips)), FLIP)}
    names = [*(shape + side for shape in (*EYE_SHAPES, *MOUTH_SHAPES) for side in eyes), *MIDDLE_SHAPES]
    moves = {name: np.zeros_like(whole.points) for name in sorted(names)}
    for shape in (*EYE_SHAPES, "browInnerUp"):
        moved = left_eye(shape).points - eye
        for side, (rows, flip) in eyes.items():
            moves[shape + side * (shape in EYE_SHAPES)][rows] = moved * flip
    for shape in MOUTH_SHAPES:
        for side, out in zip(eyes, (1, -1), strict=True):
            moves[shape + side][-len(lips):] = mouth(shape, out).points - lips
    for shape in ("jawOpen", "mouthPucker"):
        moves[shape][-len(lips):] = mouth(shape).points - lips
    skull = np.unique(whole.quads[whole.paints == Paint.SKIN])
    moves["jawOpen"][skull] = dropped_jaw(whole.points[skull] / MM) * MM
    return moves
