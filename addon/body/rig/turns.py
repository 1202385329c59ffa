"""Between quaternions, matrices and Blender's rotation modes."""

import numpy as np

from ..arrays import some
from ..rotation import length, wrap


def from_matrix(matrix: np.ndarray) -> np.ndarray:
    """(..., 3, 3) rotations as (..., 4) quaternions."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrix, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components: the largest is the best conditioned.
    rows = np.moveaxis(np.array([
        [1 + a + e + i, h - f, c - g, d - b],
        [h - f, 1 + a - e - i, b + d, c + g],
        [c - g, b + d, 1 - a + e - i, f + h],
        [d - b, c + g, f + h, 1 - a - e + i],
    ]), (0, 1), (-2, -1))
    best = np.einsum("...ii->...i", rows).argmax(axis=-1)
    turn = np.take_along_axis(rows, best[..., None, None], axis=-2)[..., 0, :]
    return turn / length(turn)[..., None]


def rotation_path(mode: str) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")


def in_mode(turns: np.ndarray, mode: str) -> np.ndarray:
    """(frames, 4) quaternions as the values of a bone in this rotation mode, without jumps."""
    if len(turns) > 1:
        flips = np.einsum("fi,fi->f", turns[1:], turns[:-1]) < 0
        if some(flips):
            turns = turns * np.cumprod(np.r_[1, 1 - 2 * flips])[:, None]
    if turns[0, 0] < 0:
        turns = -turns
    if mode == "QUATERNION":
        return turns
    return _axis_angle(turns) if mode == "AXIS_ANGLE" else _euler(turns, mode)


def _axis_angle(turns: np.ndarray) -> np.ndarray:
    sine = length(turns[:, 1:])
    turned = np.flatnonzero(sine > 1e-7)
    if not len(turned):
        return np.tile([0.0, 0.0, 1.0, 0.0], (len(turns), 1))
    # Where there is no turn any axis will do, so keep the last one.
    latest = turned[np.maximum(np.searchsorted(turned, np.arange(len(turns)), side="right") - 1, 0)]
    axes = turns[latest, 1:] / sine[latest, None]
    signs = np.cumprod(np.r_[1, 1 - 2 * (np.einsum("fi,fi->f", axes[1:], axes[:-1]) < 0)])
    return np.c_[np.unwrap(2 * np.arctan2(sine * signs, turns[:, 0])), axes * signs[:, None]]


def _euler(turns: np.ndarray, order: str) -> np.ndarray:
    """By half-angle sums (Bernardes and Viollet 2022), which stay exact in gimbal lock."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    parity = 1 if (j - i) % 3 == 1 else -1
    w, x, y, z = turns[:, 0], turns[:, 1 + i], turns[:, 1 + j], turns[:, 1 + k] * parity
    total, difference = np.arctan2(x + z, w - y), np.arctan2(z - x, w + y)
    middle = 2 * np.arctan2(np.hypot(w + y, z - x), np.hypot(w - y, x + z)) - np.pi / 2
    angles = np.stack([total - difference, middle, (total + difference) * parity], axis=1)
    # Every rotation has a second set of angles. Change over wherever that is the shorter step.
    others = angles * (1, -1, 1) + np.pi
    stay, change = (np.abs(wrap(following[1:] - angles[:-1])).sum(axis=1) for following in (angles, others))
    changed = np.cumsum(np.r_[False, change < stay]) % 2 == 1
    return np.unwrap(wrap(np.where(changed[:, None], others, angles)), axis=0)[:, np.argsort([i, j, k])]
