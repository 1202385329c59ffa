"""Walls, and which of them are near whom. Places on the ground are complex: x + yi."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import flat, nearest_to_zero, raised
from ..arrays import spans
from ..surface.walls import Walls

REACH = 1.0  # reference metres within which a wall is near
OTHER_FLOOR = 0.6  # a wall whose foot is this much higher or lower is another floor's
LONGEST_PIECE = 3.0


@dataclass(frozen=True, eq=False)
class Nearby:
    """Pairs of a walker and a wall, sorted by the walker."""

    who: np.ndarray
    start: np.ndarray  # from the walker
    along: np.ndarray

    def seen(self, axes: np.ndarray) -> "Nearby":
        """In each walker's own axes, of which `axes` is the unit of x."""
        return Nearby(self.who, self.start / axes[self.who], self.along / axes[self.who])

    def any(self, holds: np.ndarray, walkers: int) -> np.ndarray:
        return np.bincount(self.who[holds], minlength=walkers) > 0


class WallGrid:
    def __init__(self, segments: np.ndarray, size: float = 1.0) -> None:
        """`segments` (n, 2, 3) run along the walls' feet, and count at all the heights between their two ends'.

        `size` is the world's units to a reference metre.
        """
        self._size, self._cell = size, REACH * size
        segments = np.asarray(segments, float).reshape(-1, 2, 3)
        span = segments[:, 1] - segments[:, 0]
        pieces = np.ceil(np.hypot(span[:, 0], span[:, 1]) / (LONGEST_PIECE * size)).astype(int)
        wall, piece = spans(0, pieces)
        span = span[wall] / pieces[wall, None]
        first = segments[wall, 0] + span * piece[:, None]
        self._start, self._along = flat(first), flat(span)
        self._foot, self._rise = segments[wall, :, 2].mean(axis=1), np.ptp(segments[wall, :, 2], axis=1)

        # Each cell of a grid lists the pieces that are within reach of any point in it.
        low = np.floor(np.minimum(first, first + span)[:, :2] / self._cell).astype(int) - 1
        cells = np.floor(np.maximum(first, first + span)[:, :2] / self._cell).astype(int) + 2 - low
        piece, cell = spans(0, cells.prod(axis=1))
        across, up = np.divmod(cell, cells[piece, 1])
        middle = (low[piece, 0] + across + 0.5 + 1j * (low[piece, 1] + up + 0.5)) * self._cell
        kept = np.abs(nearest_to_zero(self._start[piece] - middle, self._along[piece])) < 1.71 * self._cell
        keys = self._key(middle[kept])
        order = np.argsort(keys, kind="stable")
        self._keys, self._pieces = keys[order], piece[kept][order]

    def near(self, place: np.ndarray, height: np.ndarray) -> Nearby:
        keys = self._key(place)
        first = np.searchsorted(self._keys, keys)
        who, nth = spans(0, np.searchsorted(self._keys, keys, "right") - first)
        piece = self._pieces[first[who] + nth]
        start, along = self._start[piece] - place[who], self._along[piece]
        kept = np.abs(self._foot[piece] - height[who]) < self._rise[piece] / 2 + OTHER_FLOOR * self._size
        kept &= np.abs(nearest_to_zero(start, along)) < self._cell
        return Nearby(who[kept], start[kept], along[kept])

    def _key(self, place: np.ndarray) -> np.ndarray:
        across, up = (np.floor(each / self._cell).astype(np.int64) for each in (place.real, place.imag))
        return (across << 32) + up


def segments_of(walls: Walls) -> np.ndarray:
    """(n, 2, 3), from the walls of a walkable surface."""
    return np.stack([raised(walls.start, walls.low), raised(walls.end, walls.high)], axis=1)
