"""The floor and the furniture round a thing, as seen from above, and the ways between them. Places are x + yi."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...world.ground import STEP_UP
from ..orders.order import NOWHERE
from ..whereabouts import ARMS_LENGTH

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
RADIUS = 2.4
CELL = 0.06
HEADROOM = 1.85
KERB = 0.22  # a higher step is the edge of a piece of furniture
STANDING_ROOM, WALKING_ROOM = 0.28, 0.4  # from the hips to the nearest cell of a solid
SQUEEZE = 4  # times as long that a way counts where it brushes past something
_DOWN = np.array([0, 0, -1.0])
_NEIGHBOURS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


class Room:
    def __init__(self, actor: "Actor", centre: complex, solid: int = NOWHERE) -> None:
        """`solid` is a target to keep out of besides the scenery."""
        self.centre, self._cell, self._size = centre, CELL * actor.size, actor.size
        steps = np.arange(-round(RADIUS / CELL), round(RADIUS / CELL) + 1) * self._cell
        self.places = centre + steps[:, None] + 1j * steps
        self.heights = _heights(actor, self.places)
        if solid != NOWHERE and (target := actor.world.targets[solid]).kind == "solid":
            inside = actor.world.distance(self.places, solid) < self._cell / 2
            top = max(actor.world.height[solid] + target.half_height, actor.floor + 1.01 * KERB * actor.size)
            if actor.world.height[solid] - target.half_height < actor.floor + HEADROOM * actor.size:
                self.heights = np.where(inside, np.maximum(self.heights, top), self.heights)
        self._start = self._index(np.array(actor.place))
        self.heights[self._start] = actor.floor
        self.solid = np.isinf(self._walk(np.ones(self.places.shape)))
        self.clearance = self._clearance()
        self.walk = self._walk(np.where(self.clearance < WALKING_ROOM * actor.size, SQUEEZE, 1.0))

    def tops(self, places: np.ndarray) -> np.ndarray:
        """The height of the solid at each place, and -inf on open floor."""
        index = self._index(places)
        return np.where(self.solid[index], self.heights[index], -np.inf)

    def spots(self) -> np.ndarray:
        """Which cells there is room to stand on."""
        return self.clearance >= STANDING_ROOM * self._size

    def way_to(self, goal: complex) -> list[complex]:
        """The corners to go round, and then `goal`."""
        cells = [tuple(int(each) for each in self._index(np.array(goal)))]
        padded = np.pad(self.walk, 1, constant_values=np.inf)
        while self.walk[cells[-1]] > 0:
            i, j = cells[-1]
            cells.append(min(((i + a, j + b) for a, b in _NEIGHBOURS), key=lambda at: padded[at[0] + 1, at[1] + 1]))
        path = np.array([self.places[cell] for cell in reversed(cells)])
        clearance, corners, at = self.clearance[self._index(path)], [], 0
        while at < len(path) - 1:
            at = next(to for to in range(len(path) - 1, at, -1) if to == at + 1 or self.clearance[
                self._index(np.linspace(path[at], path[to], 40))].min() > clearance[at:to + 1].min() - self._cell)
            corners.append(complex(path[at]))
        return [*corners[:-1], goal]

    def _index(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells, last = (places - self.places[0, 0]) / self._cell, len(self.places) - 1
        return np.clip(np.rint(cells.real), 0, last).astype(int), np.clip(np.rint(cells.imag), 0, last).astype(int)

    def _walk(self, toll: np.ndarray) -> np.ndarray:
        """How far each cell is on foot. Infinite on furniture."""
        tolls = [np.where(np.abs(beside - self.heights) < KERB * self._size, toll * math.hypot(*step) * self._cell,
                          np.inf) for step, beside in zip(_NEIGHBOURS, _around(self.heights, np.inf), strict=True)]
        padded = np.full(np.add(self.places.shape, 2), np.inf)
        walk, besides = padded[1:-1, 1:-1], list(_shifted(padded))
        walk[self._start] = 0
        while True:
            before = walk.copy()
            for beside, cost in zip(besides, tolls, strict=True):
                np.minimum(walk, beside + cost, out=walk)
            if np.array_equal(before, walk):
                return before

    def _clearance(self) -> np.ndarray:
        rim = self.places[self.solid & ~np.all(list(_around(self.solid, True)), axis=0)]
        clearance = np.where(self.solid, 0, WALKING_ROOM * self._size + self._cell)
        for place in rim:
            np.minimum(clearance, np.abs(self.places - place), out=clearance)
        return clearance


def surface_under(actor: "Actor", place: complex, top: float) -> float:
    """The first scenery below the height `top`, or else the level that the character stands on."""
    hit = actor.props.cast(np.array([place.real, place.imag, top]), _DOWN, max(top - actor.floor, 0) + actor.size)
    return actor.floor if hit is None else top - hit[0]


def gap_to_support(actor: "Actor", row: int) -> float:
    """How far short of a thing a straight walk must end to keep out of the table that it stands on. 0 without one."""
    world, size = actor.world, actor.size
    centre, top = complex(world.place[row]), world.height[row] - world.targets[row].half_height + CELL * size
    if top < actor.floor + KERB * size or world.rests_from[row] > actor.tick or centre == actor.place:
        return 0.0
    way = actor.place - centre
    places = centre + way / abs(way) * np.arange(0, min(abs(way), RADIUS * size), CELL * size)
    gaps, heights = world.distance(places, row), np.array([surface_under(actor, place, top) for place in places])
    # A low step is a table near the thing, and further off it is a stage to walk onto.
    step = np.where(gaps[1:] < ARMS_LENGTH * size, KERB * size, STEP_UP * actor.role.body.leg_length)
    edges = np.flatnonzero(-np.diff(np.minimum.accumulate(heights)) > step)
    if not len(edges):
        return 0.0
    beyond, around = edges[-1] + 1, WALKING_ROOM * size * np.exp(1j * np.arange(12) * math.tau / 12)
    for place, wider, floor in zip(places[beyond:], gaps[beyond:], heights[beyond:], strict=True):
        if all(surface_under(actor, near, top) < floor + KERB * size for near in place + around):
            return float(wider)
    return float(gaps[-1])


def _heights(actor: "Actor", places: np.ndarray) -> np.ndarray:
    top = actor.floor + HEADROOM * actor.size
    return np.reshape([surface_under(actor, place, top) for place in places.ravel().tolist()], places.shape)


def _around(grid: np.ndarray, outside: float) -> Iterator[np.ndarray]:
    return _shifted(np.pad(grid, 1, constant_values=outside))


def _shifted(padded: np.ndarray) -> Iterator[np.ndarray]:
    count = len(padded) - 2
    return (padded[1 + i:1 + i + count, 1 + j:1 + j + count] for i, j in _NEIGHBOURS)
