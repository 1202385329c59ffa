"""Keeps bodies out of each other and out of walls, whatever they chose. Places on the ground are complex: x + yi."""

import numpy as np

from ...body.plane import crosses, nearest_to_zero
from ..arrays import summed
from .walls import Nearby

ROUNDS = 3
HARDEST_SHOVE = 0.06  # metres in one round


class Contacts:
    """The pairs that may touch before the next decision."""

    def __init__(self, pairs: np.ndarray, place: np.ndarray, radius: np.ndarray, yields: np.ndarray,
                 walls: Nearby) -> None:
        """`yields` is how easily each is pushed, from 0 to 1."""
        self._one, self._other = pairs.T
        self._touch, self._yields = radius[self._one] + radius[self._other], yields
        self._who, self._start, self._along = walls.who, walls.start + place[walls.who], walls.along
        self._radius = radius[walls.who]

    def resolve(self, before: np.ndarray, place: np.ndarray) -> None:
        """Corrects `place`, to which everyone has just moved from `before`."""
        close = np.abs(place[self._one] - place[self._other]) < self._touch + HARDEST_SHOVE
        one, other, touch = self._one[close], self._other[close], self._touch[close]
        share = 1 / np.maximum(self._yields[one] + self._yields[other], 1e-6)
        both = np.concatenate([one, other])
        for _ in range(ROUNDS):
            apart = place[one] - place[other] + (1e-6 + 1e-6j)  # two on one spot must part somehow
            distance = np.abs(apart)
            push = apart * (np.maximum(touch - distance, 0) * share / distance)
            if touching := push.any():
                shove = summed(both, np.concatenate([push, -push]), len(place)) * self._yields
                place += shove * (HARDEST_SHOVE / np.maximum(np.abs(shove), HARDEST_SHOVE))
            self._leave_walls(place)
            if not touching:
                break
        through = crosses((place - before)[self._who], self._start - before[self._who], self._along)
        place[self._who[through]] = before[self._who[through]]

    def _leave_walls(self, place: np.ndarray) -> None:
        nearest = nearest_to_zero(self._start - place[self._who], self._along)
        distance = np.abs(nearest) + 1e-9
        inside = np.flatnonzero((distance < self._radius) & (self._yields[self._who] > 0))
        if len(inside):
            # Weighted by depth, so that a wall in many pieces pushes no harder than a whole one.
            who, depth = self._who[inside], self._radius[inside] - distance[inside]
            push = -nearest[inside] / distance[inside] * np.minimum(depth, 2 * HARDEST_SHOVE)
            place += summed(who, push * depth / np.bincount(who, depth)[who], len(place))
