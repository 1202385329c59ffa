"""The paths of a whole crowd, and how far along its own each has come. Places on the ground are complex: x + yi."""

from collections.abc import Sequence

import numpy as np

from ...body.plane import crosses, distances_along, flat, unit
from .walls import Nearby

CORNER_CUT = 0.45  # metres from a corner at which one already turns for the next
MOST_RETREAT = 2  # points


class Waypoints:
    """All paths lie end to end in flat arrays. `next`, `first` and `last` index them, with an entry for each walker."""

    def __init__(self, place: np.ndarray, height: np.ndarray) -> None:
        self.place, self.height, self.beyond = place.copy(), height.copy(), np.zeros(len(place))
        self.first, self.next, self.last, self._furthest = (np.arange(len(place)) for _ in range(4))

    def give(self, rows: np.ndarray, starts: np.ndarray, paths: Sequence[np.ndarray]) -> None:
        """Each path (k, 3) leads on from its start (3,)."""
        lengths = np.array([len(path) + 1 for path in paths])
        points = np.concatenate([part for pair in zip(starts[:, None], paths, strict=True) for part in pair])
        place, ends = flat(points), np.cumsum(lengths) - 1
        walked = distances_along(place)
        self.last[rows] = len(self.place) + ends
        self.first[rows] = self.last[rows] - lengths + 1
        self.next[rows] = self._furthest[rows] = self.first[rows] + 1
        self.place, self.height = np.append(self.place, place), np.append(self.height, points[:, 2])
        self.beyond = np.append(self.beyond, np.repeat(walked[ends], lengths) - walked)

    def advance(self, rows: np.ndarray, place: np.ndarray, walls: Nearby) -> np.ndarray:
        """Moves on past corners, and back for one who was pushed behind a wall. Returns whose way was barred."""
        def barred(index: np.ndarray) -> np.ndarray:
            return walls.any(crosses((self.place[index] - place)[walls.who], walls.start, walls.along), len(rows))

        at, first, last = self.next[rows], self.first[rows], self.last[rows]
        for _ in range(3):  # a rounded corner is several points
            corner, onward = self.place[at], np.minimum(at + 1, last)
            through = unit(corner - self.place[np.maximum(at - 1, first)]) + unit(self.place[onward] - corner)
            # One who has had to turn back must really come to the corner that it missed.
            is_beyond = (((place - corner) * through.conj()).real > 0) & (at != self._furthest[rows] - 1)
            passed = (np.abs(place - corner) < CORNER_CUT) | is_beyond
            passed &= (at < last) & ~barred(onward)
            if not passed.any():
                break
            at = at + passed
        lost, self._furthest[rows] = barred(at), np.maximum(self._furthest[rows], at)
        self.next[rows] = at - (lost & (at > np.maximum(first + 1, self._furthest[rows] - MOST_RETREAT)))
        return lost

    def height_at(self, rows: np.ndarray, place: np.ndarray, height: np.ndarray, moved: np.ndarray) -> np.ndarray:
        """After a move of that length, on an even slope to the next point."""
        at = self.next[rows]
        left = np.maximum(np.abs(self.place[at] - place) - CORNER_CUT / 2, 0)
        return height + (self.height[at] - height) * moved / np.maximum(left + moved, 1e-9)
