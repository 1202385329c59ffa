"""Walls, and which of them are near whom. Places on the ground are complex: x + yi."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..surface import walls as surface

REACH = 1.0  # reference metres within which a wall is near
OTHER_FLOOR = 0.6  # a wall whose foot is this much higher or lower is another floor's
LONGEST_PIECE = 3.0


@dataclass(frozen=True, eq=False)
class Nearby:
    """Pairs of a walker and a wall, sorted by the walker."""

    who: np.ndarray
    start: np.ndarray  # from the walker
    along: np.ndarray

    @staticmethod
    def nearest(start: np.ndarray, along: np.ndarray) -> np.ndarray:
        """The point of each segment that is nearest to 0."""
        share = -(start.real * along.real + start.imag * along.imag) / (along.real**2 + along.imag**2 + 1e-12)
        return start + along * np.minimum(np.maximum(share, 0), 1)

    def seen(self, axes: np.ndarray) -> "Nearby":
        """In each walker's own axes, of which `axes` is the unit of x."""
        return Nearby(self.who, self.start / axes[self.who], self.along / axes[self.who])

    def any(self, holds: np.ndarray, walkers: int) -> np.ndarray:
        return np.bincount(self.who[holds], minlength=walkers) > 0


class Walls:
    def __init__(self, segments: np.ndarray, size: float = 1.0) -> None:
        """`segments` (n, 2, 3) run along the walls' feet, and count at all the heights between their two ends'.

        `size` is the world's units to a reference metre.
        """
        self._size, self._cell = size, REACH * size
        segments = np.asarray(segments, float).reshape(-1, 2, 3)
        span = segments[:, 1] - segments[:, 0]
        pieces = np.ceil(np.hypot(span[:, 0], span[:, 1]) / (LONGEST_PIECE * size)).astype(int)
        wall, piece = spread(pieces)
        span = span[wall] / pieces[wall, None]
        first = segments[wall, 0] + span * piece[:, None]
        self._start, self._along = first[:, :2] @ (1, 1j), span[:, :2] @ (1, 1j)
        self._foot, self._rise = segments[wall, :, 2].mean(axis=1), np.ptp(segments[wall, :, 2], axis=1)

        # Each cell of a grid lists the pieces that are within reach of any point in it.
        low = np.floor(np.minimum(first, first + span)[:, :2] / self._cell).astype(int) - 1
        cells = np.floor(np.maximum(first, first + span)[:, :2] / self._cell).astype(int) + 2 - low
        piece, cell = spread(cells.prod(axis=1))
        across, up = np.divmod(cell, cells[piece, 1])
        middle = (low[piece, 0] + across + 0.5 + 1j * (low[piece, 1] + up + 0.5)) * self._cell
        kept = np.abs(Nearby.nearest(self._start[piece] - middle, self._along[piece])) < 1.71 * self._cell
        keys = self._key(middle[kept])
        order = np.argsort(keys, kind="stable")
        self._keys, self._pieces = keys[order], piece[kept][order]

    def near(self, place: np.ndarray, height: np.ndarray) -> Nearby:
        keys = self._key(place)
        first = np.searchsorted(self._keys, keys)
        who, nth = spread(np.searchsorted(self._keys, keys, "right") - first)
        piece = self._pieces[first[who] + nth]
        start, along = self._start[piece] - place[who], self._along[piece]
        kept = np.abs(self._foot[piece] - height[who]) < self._rise[piece] / 2 + OTHER_FLOOR * self._size
        kept &= np.abs(Nearby.nearest(start, along)) < self._cell
        return Nearby(who[kept], start[kept], along[kept])

    def _key(self, place: np.ndarray) -> np.ndarray:
        across, up = (np.floor(each / self._cell).astype(np.int64) for each in (place.real, place.imag))
        return (across << 32) + up


def segments_of(walls: "surface.Walls") -> np.ndarray:
    """(n, 2, 3), from the walls of a walkable surface."""
    ends = [(walls.start.real, walls.start.imag, walls.low), (walls.end.real, walls.end.imag, walls.high)]
    return np.transpose(ends, (2, 0, 1))


def spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For counts 2, 0, 3: the owners 0, 0, 2, 2, 2, and each entry's number within its owner: 0, 1, 0, 1, 2."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
