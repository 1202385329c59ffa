"""The floors as one kind of mover finds them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...body.plane import dot, raised
from ..arrays import fingerprint, spans
from ..places.place import MOVERS, Place
from ..surface.clearance import Clearance, Spots, find_clearance
from ..surface.floors import Floors
from ..surface.mesh import NONE
from ..surface.walls import Walls, find_walls

PLACES_ONLY = 0  # with UNTAGGED and OPEN, how far a mover strays: the least tag that it uses
AGAINST = -0.3  # the cosine from which a way is against a place's direction
GATES_APART, BESIDE = 1.5, 0.02


class Terrain:
    def __init__(self, whole: Floors, places: Sequence[Place], mover: str, strays: int) -> None:
        self.whole, self.mover = whole, MOVERS[mover]
        tag, beyond = whole.tag, whole.across
        self.allowed = whole.by_place([mover in place.users for place in places], True) & (tag >= strays)
        self.usable = self.allowed & (np.abs(whole.slope) <= self.mover.slope)
        self.slowness = 1 / (self.mover.speed * whole.by_place([place.speed for place in places], 1))
        self.direction = whole.by_place([place.direction / (abs(place.direction) or 1) for place in places], 0j)
        self.is_one_way = bool(self.direction[self.usable].any())
        self.is_even = not self.usable.any() or np.ptp(self.slowness[self.usable]) == 0

        dropped = (tag[:, None] != tag[beyond]) & (np.minimum(tag[:, None], tag[beyond]) >= 0)
        self.too_high = (whole.rises() > self.mover.kerb) & ~dropped
        oncoming = dot(self.direction[:, None], self.direction[beyond]) < -0.7
        self.floors = whole.cut(~self.usable[:, None] | self.too_high | oncoming)
        self._clearances: dict[float, Clearance] = {}

    @cached_property
    def walls(self) -> Walls:
        return find_walls(self.whole, self.floors, self.usable)

    def clearance(self, radius: float) -> Clearance:
        if radius not in self._clearances:
            self._clearances[radius] = find_clearance(self.floors, self.usable, self.walls, radius)
        return self._clearances[radius]

    def costs(self, starts: Spots, ends: np.ndarray, fastest: bool) -> tuple[np.ndarray, np.ndarray]:
        """Of going straight to `ends`, and of coming back: seconds or metres, and infinite against a one-way place."""
        way = ends - starts.place
        length = np.abs(way)
        if not self.is_one_way and (self.is_even or not fastest):
            cost = length * (self.slowness[starts.floor] if fastest else 1)
            return cost, cost
        seconds, against, along = np.zeros((3, len(way)))
        for rows, cells, entered, left in self.floors.trace(starts.floor, starts.place, ends):
            metres = (left - entered) * length[rows]
            seconds[rows] += metres * self.slowness[cells]
            heading = dot(way[rows], self.direction[cells])
            against[rows] += metres * (heading < AGAINST * length[rows])
            along[rows] += metres * (-heading < AGAINST * length[rows])
        cost = seconds if fastest else length
        return np.where(against > BESIDE / 2, np.inf, cost), np.where(along > BESIDE / 2, np.inf, cost)

    def gates(self, fastest: bool) -> np.ndarray:
        """Points (n, 3) just on the easier side of the borders where the going changes. Routes may bend there."""
        floors = self.floors
        hardness = self.slowness * fastest + 1e3 * (self.direction != 0)
        edges = np.flatnonzero((floors.twin != NONE) & (hardness[:, None] < hardness[floors.across]))
        start, end = floors.ends(edges)
        length = np.abs(end - start)
        count = 2 * np.ceil(length / GATES_APART / 2).astype(int) + 1
        edge, index = spans(0, count)
        along = index / (count[edge] - 1) * (length[edge] + 2 * BESIDE) - BESIDE
        places = start[edge] + ((end - start) / np.maximum(length, 1e-30))[edge] * (along + 1j * BESIDE)
        points = raised(places, floors.height(edges[edge] // 3, places))
        points = points[np.argsort((index > 0) & (index < count[edge] - 1), kind="stable")]  # corners matter most
        return points[np.unique(fingerprint(*np.floor(points.T / 0.5 + 0.37)), return_index=True)[1]]
