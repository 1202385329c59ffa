"""Unrendered shapes that carry knowledge. Those that only refine an obstacle are triangles tagged OBSTACLE."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import flat
from ..arrays import quads

RISE = 0.17  # metres to a step, unless the number of steps is given
ABOVE_OR_BELOW = 0.6  # metres: one whose feet are this near its box is in a lure


@dataclass(frozen=True, eq=False)
class ClipLure:
    """A box in which a clip is known."""

    name: str
    clip: tuple[str, str]  # the names of an action and of its rig
    centre: np.ndarray
    yaw: float  # of its X axis
    half: np.ndarray  # its half sizes
    on_passing: bool = False  # one whose route leads through it plays the clip there

    def holds(self, points: np.ndarray, size: float) -> np.ndarray:
        offset = points - self.centre
        local = flat(offset) * np.exp(-1j * self.yaw)
        return ((np.abs(local.real) <= self.half[0]) & (np.abs(local.imag) <= self.half[1])
                & (np.abs(offset[..., 2]) <= self.half[2] + ABOVE_OR_BELOW * size))


def solid_stairs(low: np.ndarray, high: np.ndarray, steps: int) -> np.ndarray:
    """Triangles (n, 3, 3) of solid stairs that fill a box and climb along its Y axis."""
    ys, zs = np.linspace(low[1], high[1], steps + 1), np.linspace(low[2], high[2], steps + 1)
    (left, _, bottom), (right, back, top) = low, high
    faces = [[(right, back, bottom), (left, back, bottom), (left, back, top), (right, back, top)]]
    for near, far, under, over in zip(ys, ys[1:], zs, zs[1:], strict=False):
        faces += [[(left, near, over), (right, near, over), (right, far, over), (left, far, over)],
                  [(left, near, under), (right, near, under), (right, near, over), (left, near, over)],
                  [(left, far, bottom), (left, near, bottom), (left, near, over), (left, far, over)],
                  [(right, near, bottom), (right, far, bottom), (right, far, over), (right, near, over)]]
    return quads(np.array(faces))
