"""Where vehicles go: from one far point of the roads to another, or round the stops of a line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...body.plane import flat, raised
from ...errors import Refusal
from ..routes.route import Route
from .box import Box
from .lanes import Lane, Roads

GOALS, TRIED = 32, 8  # all vehicles of a kind share so many goals, and each compares some at a time
OFF_ROAD = 4.0  # metres
BERTH = 5.0  # metres of straight road before and after a stop


@dataclass(frozen=True, eq=False)
class Tour:
    """At the end of each lane the vehicle has left the set, and comes in again on the next."""

    lanes: list[Lane]
    calls: list[tuple[int, float, int]]  # the lane, how far along it, and the number of the stop


class Guide:
    def __init__(self, roads: Roads, seed: int) -> None:
        self.roads, self._size, terrain = roads, roads.walkable.size, roads.terrain
        clear = terrain.clearance(terrain.mover.radius) if roads.walkable.is_tagged else None
        if clear is None or not len(clear.twin):
            raise Refusal(f"there is no road for {terrain.mover.plural}, or none wide enough. Tag one in the "
                          "Places panel")
        self._clear = clear
        self.goals = roads.walkable.random_points(GOALS, np.random.default_rng(seed), roads.mover) / self._size

    def nearest(self, point: np.ndarray) -> np.ndarray:
        return self._clear.snap(point[None]).points[0]

    def ways(self, starts: np.ndarray, goals: np.ndarray) -> list[np.ndarray]:
        """The corners of the routes that there are."""
        found = self.roads.walkable.routes(starts * self._size, goals * self._size, self.roads.mover)
        return [each.points / self._size for each in found if isinstance(each, Route) and each.length > 0]

    def roam(self, box: Box, metres: float, rng: np.random.Generator) -> Tour:
        """At least so far, from where the vehicle stands."""
        stretches, way, driven = [self._start(box)], box.axis, 0.0
        for _ in range(int(metres / 10) + 2):
            at = stretches[-1][-1]
            found = [each for each in self.ways(at, rng.permutation(self.goals)[:TRIED]) if _length(each) > 8]
            if onward := [each for each in found if (_way(each[:2]) / way).real > 0]:
                corners = max(onward, key=lambda each: (not _turns_back(each), _length(each)))
            else:
                corners = self._to_the_end(at, way)
                found = [each for each in self.ways(corners[-1], self.goals[:TRIED]) if _length(each) > 12]
                if found:
                    corners = np.r_[corners, max(found, key=_length)[1:]]
            stretches[-1] = np.r_[stretches[-1], corners[1:]]
            if not found:
                stretches.append(self._entry(corners[-1], way))
                driven += _length(stretches[-1])
            driven, way = driven + _length(corners), _way(stretches[-1]) or way
            if driven > metres:
                break
        return Tour(self._lanes(stretches, box), [])

    def round(self, box: Box, berths: Sequence[tuple[np.ndarray, complex]], metres: float) -> Tour:
        """Calls at the `berths`, each a point and a way, in turn. It begins with the nearest that lies ahead."""
        ends = [self._approach(*berth) for berth in berths]
        stretches, driven = [self._start(box)], 0.0
        first = [self.ways(stretches[0][0], each[0]) for each in ends]
        costs = [_length(way[0]) + 50 * ((_way(way[0][:2]) / box.axis).real < 0) if way else np.inf for way in first]
        stop = int(np.argmin(costs))
        visits: list[tuple[int, int]] = []
        legs: dict[tuple, list[np.ndarray]] = {}
        while driven < metres or len(visits) < 2 * len(berths) + 1:
            at, key = stretches[-1][-1], (*stretches[-1][-1], stop)
            if key not in legs:
                way = _way(stretches[-1]) or box.axis
                legs[key] = self.ways(at, ends[stop][0]) or [self._to_the_end(at, way),
                                                             self._entry(ends[stop][0], berths[stop][1])]
            stretches[-1] = np.r_[stretches[-1], legs[key][0]]
            stretches += legs[key][1:]
            visits.append((len(stretches) - 1, stop))
            stretches[-1] = np.r_[stretches[-1], ends[stop]]
            driven += sum(map(_length, legs[key])) + 2 * BERTH
            stop = (stop + 1) % len(berths)
        lanes = self._lanes(stretches, box)
        return Tour(lanes, _calls(lanes, visits, berths))

    def _approach(self, point: np.ndarray, way: complex) -> np.ndarray:
        return np.array([self.nearest(raised(flat(point) + side * BERTH * way, point[2])) for side in (-1, 1)])

    def _start(self, box: Box) -> np.ndarray:
        point = raised(box.centre, box.low)
        if np.linalg.norm((nearest := self.nearest(point)) - point) > OFF_ROAD:
            raise Refusal(f"it is not on a road for {self.roads.terrain.mover.plural}. Move it on to one")
        return nearest[None]

    def _lanes(self, stretches: list[np.ndarray], box: Box) -> list[Lane]:
        if _length(stretches[0]) < 0.01:
            raise Refusal("it has nowhere to go. Turn it round, or move it away from the end of the road")
        return [self.roads.lane(each, None if index else (box.centre, box.axis))
                for index, each in enumerate(stretches) if _length(each) >= 0.01]

    def _to_the_end(self, point: np.ndarray, way: complex, sign: int = 1) -> np.ndarray:
        """On along the kerb for as long as the road goes straight, or with a negative `sign` back."""
        terrain = self.roads.terrain
        own = complex(terrain.direction[terrain.floors.locate(point[None])[0]])
        tries = sign * (own or way) * np.exp(1j * np.radians(np.arange(-20, 21, 0.5)))
        room = self.roads.room(np.tile(point, (len(tries), 1)), tries, 200.0, sign)
        best = len(tries) // 2 if own else int(room.argmax())
        end = raised(flat(point) + tries[best] * max(room[best] - 3, 0), point[2])
        return np.array([point, self.nearest(end)])

    def _entry(self, point: np.ndarray, way: complex) -> np.ndarray:
        """The longest way that leads to a point."""
        corners = max(self.ways(self.goals, point), key=_length, default=point[None])
        return np.r_[self._to_the_end(corners[0], _way(corners[:2]) or way, -1)[1:], corners]


def _calls(lanes: list[Lane], visits: list[tuple[int, int]], berths: Sequence[tuple[np.ndarray, complex]]
           ) -> list[tuple[int, float, int]]:
    """For each visit, a lane and a stop: where that lane next passes the stop's berth, if it does."""
    calls: list[tuple[int, float, int]] = []
    for index, stop in visits:
        lane, (point, way) = lanes[index], berths[stop]
        own = (lane.place - flat(point)) / way
        passes = (own.real[:-1] <= 0) & (own.real[1:] > 0) & (np.abs(own.imag[1:]) < OFF_ROAD)
        if calls and calls[-1][0] == index:
            passes &= np.arange(lane.length) > calls[-1][1]
        if passes.any():
            calls.append((index, passes.argmax() - own.real[passes.argmax()], stop))
    return calls


def _length(corners: np.ndarray) -> float:
    return float(np.abs(np.diff(flat(corners))).sum())


def _turns_back(corners: np.ndarray) -> bool:
    """By a U-turn."""
    pieces = np.diff(flat(corners))
    marks, ways = np.cumsum(np.abs(pieces)), np.unwrap(np.angle(pieces))
    return bool((np.abs(ways[np.minimum(np.searchsorted(marks, marks + 9), len(ways) - 1)] - ways) > 2.5).any())


def _way(corners: np.ndarray) -> complex:
    """Of the last piece that has a length; zero without one."""
    pieces = np.diff(flat(corners))
    pieces = pieces[np.abs(pieces) > 1e-3]
    return complex(pieces[-1] / abs(pieces[-1])) if len(pieces) else 0j
