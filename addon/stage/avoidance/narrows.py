"""Doorways and passages too narrow for two. Whoever comes second falls in behind, or waits aside."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ...body.plane import nearest_to_zero, unit
from ...world.avoidance.walls import WallGrid
from ..orders.orders import Orders

# Reference metres.
ROOM_FOR_TWO = 1.25
NOTICED = 4.0
WAITS_AT = 1.7  # before the narrow part
IN_FILE = 0.8  # behind one who goes through first
ASIDE = -0.3  # radians: to the right


@dataclass(frozen=True, eq=False)
class Narrows:
    """Those along one walker's way."""

    places: np.ndarray
    heights: np.ndarray
    spans: np.ndarray  # (n, 2): the first and the last place of each

    @classmethod
    def along(cls, places: np.ndarray, heights: np.ndarray, walls: WallGrid, size: float) -> "Narrows":
        near, free = walls.near(places, heights), np.full((2, len(places)), np.inf)
        nearest = nearest_to_zero(near.start, near.along)
        aside = (nearest * unit(np.diff(places, append=places[-1]))[near.who].conj()).imag
        abeam = np.abs(aside) > 0.8 * np.abs(nearest)
        np.minimum.at(free, ((aside[abeam] > 0).astype(int), near.who[abeam]), np.abs(nearest[abeam]))
        edges = np.flatnonzero(np.diff(np.r_[False, free.sum(axis=0) < ROOM_FOR_TWO * size, False]))
        return cls(places, heights, edges.reshape(-1, 2) - (0, 1))

    def coming(self, place: complex, size: float) -> "Passage | None":
        at = int(np.abs(self.places - place).argmin())
        for first, last in self.spans[self.spans[:, 1] + 2 >= at][:1]:
            way = self.places[min(last + 1, len(self.places) - 1)] - self.places[max(first - 1, 0)]
            distance = abs(self.places[first] - place) if at < first else 0.0
            if distance < NOTICED * size:
                return Passage(distance, self.places[first], self.places[last], way, self.heights[first])
        return None


@dataclass(frozen=True)
class Passage:
    distance: float  # 0 once inside
    entry: complex
    exit: complex
    way: complex
    height: float


def give_way(orders: Orders, coming: Mapping[int, Passage]) -> None:
    """Amends the dodge of each row that has to wait."""
    movers = orders.movers
    for (row, own), (other, theirs) in permutations(coming.items(), 2):
        size, is_oncoming = movers.size[row], (own.way * theirs.way.conjugate()).real < 0
        meets = abs(own.entry - (theirs.exit if is_oncoming else theirs.entry)) < 0.9 * size
        comes_second = own.distance > 0.4 * size and (own.distance, row) > (theirs.distance, other)
        if not (meets and comes_second and abs(own.height - theirs.height) < 2 * size):
            continue
        if is_oncoming:
            room = max(own.distance / size - WAITS_AT, 0)
            speed, orders.veer[row] = math.sqrt(1.2 * room), ASIDE * (room > 0.1)
        else:
            behind = (own.distance - theirs.distance) / size
            speed = max(movers.speed[other] / movers.unit_speed[row] + 1.2 * (behind - IN_FILE), 0)
            orders.veer[row] *= 0.5
        orders.safe_speed[row] = min(orders.safe_speed[row], speed * movers.unit_speed[row])
