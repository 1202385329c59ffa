"""The line that a vehicle drives: a route, moved to the middle of its lane and rounded at junctions."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ...body.easing import smoothstep
from ...body.plane import braking_ahead, distances_along, flat, raised
from ..routes.terrain import AGAINST
from ..surface.mesh import NONE
from ..walkable import Walkable

# Metres.
FROM_KERB = {"car": 1.75, "bus": 1.75, "bicycle": 0.8}
WIDEST = 12.0  # with no kerb this near, it is in a junction
CORNER = 1.5  # this near a turn, the kerb tells nothing
SETTLES = 10  # in which a vehicle gets from where it stands into its lane
CORNERING = 2.5  # m/s²
BRAKE = 2.5
CRAWL = 2.0  # m/s, round the tightest bend


@dataclass(frozen=True, eq=False)
class Lane:
    """Samples a metre apart."""

    place: np.ndarray
    height: np.ndarray
    keep_clear: np.ndarray  # in a junction or on a crosswalk

    @property
    def length(self) -> int:
        return len(self.place) - 1

    @cached_property
    def way(self) -> np.ndarray:
        return np.exp(1j * np.angle(np.gradient(self.place)))

    @cached_property
    def top_speed(self) -> np.ndarray:
        """For its bends, with the braking before them."""
        bend = np.abs(np.gradient(np.unwrap(np.angle(self.way))))
        limits = np.maximum(np.sqrt(CORNERING / np.maximum(bend, 1e-4)), CRAWL)
        return braking_ahead(limits, np.arange(len(bend)), 0.7 * BRAKE)

    def at(self, along: Any) -> tuple[Any, Any]:
        """Place and height. Past its ends it goes straight on."""
        inside = np.clip(along, 0, self.length)
        index = np.minimum(np.asarray(inside, int), self.length - 1)
        place, height = (each[index] + (each[index + 1] - each[index]) * (inside - index)
                         for each in (self.place, self.height))
        return place + (along - inside) * self.way[index + (inside > 0.5)], height


class Roads:
    """As one kind of vehicle finds them."""

    def __init__(self, walkable: Walkable, mover: str, keeps_left: bool) -> None:
        self.walkable, self.mover, self.side = walkable, mover, 1j if keeps_left else -1j
        self.terrain = walkable.terrain(mover)
        kinds = walkable.floors.by_place([place.kind for place in walkable.places], "")
        self._is_crossed = np.isin(kinds, ("junction", "crosswalk"))

    def room(self, points: np.ndarray, ways: np.ndarray, most: float, sign: int = 0) -> np.ndarray:
        """How far the road goes on from each point in its way. With a `sign`, only with or against the traffic."""
        cells, room = self.terrain.floors.locate(points), np.zeros(len(points))
        on = np.flatnonzero((cells != NONE) & self.terrain.usable[cells])
        starts = flat(points[on])
        is_open = np.ones(len(on), bool)
        for rows, passed, _, left in self.terrain.floors.trace(cells[on], starts, starts + most * ways[on]):
            is_open[rows] &= sign * (self.terrain.direction[passed] / ways[on[rows]]).real > AGAINST
            room[on[rows]] = np.where(is_open[rows], np.minimum(left, 1) * most, room[on[rows]])
        return room

    def lane(self, corners: np.ndarray, start: tuple[complex, complex] | None = None) -> Lane:
        """Along a route's corners (k, 3). With the `start` and its way, it begins exactly there."""
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        corners = corners[np.r_[True, np.abs(np.diff(flat(corners))) > 1e-3]]
        marks, size = distances_along(flat(corners)), self.walkable.size
        along = np.linspace(0, marks[-1], max(int(marks[-1]) + 1, 2))
        place = np.interp(along, marks, flat(corners))
        height = self.walkable.heights(raised(place, np.interp(along, marks, corners[:, 2])) * size) / size
        ways = np.exp(1j * np.angle(np.diff(flat(corners))))
        way = ways[np.searchsorted(marks[1:-1], along, "right")]
        place, way, is_open = self._beside_kerb(raised(place, height), way)
        turns = marks[1:-1][np.abs(np.angle(ways[1:] / ways[:-1])) > 0.35]
        is_open |= (np.abs(along[:, None] - turns) < CORNER).any(axis=1)
        is_open &= (maximum_filter1d(~is_open, 41) > 0) & (along > 0) & (along < along[-1])
        place, height, keep_clear = _evenly(*_curved_across(is_open, place, way, height))
        place = gaussian_filter1d(np.pad(place, 8, "reflect", reflect_type="odd"), 1.2)[8:-8]
        if start:
            _set_out_from(*start, place)
        return Lane(*_evenly(place, gaussian_filter1d(height, 1.2), keep_clear))

    def _beside_kerb(self, points: np.ndarray, way: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A route's points moved to the middle of their lane, the kerb's way, and where there is no kerb to go by."""
        cells = self.terrain.floors.locate(points)
        # A route cuts across its lane, so the way of the kerb is found from how its distance changes.
        before, after = (self.room(points, way * self.side * np.exp(1j * tilt), WIDEST) for tilt in (-0.1, 0.1))
        skew = np.arctan2((before - after) / np.tan(0.1), before + after)
        way = way * np.exp(1j * skew * ((np.abs(skew) < 0.9) & (np.maximum(before, after) < WIDEST - 0.1)))
        near, far = (self.room(points, way * side, WIDEST) for side in (self.side, -self.side))
        share = np.where(self.terrain.direction[cells] != 0, 0.5, 0.25)
        wanted = np.clip(share * (near + far), 0.65 * FROM_KERB[self.mover], FROM_KERB[self.mover])
        is_wide = near > WIDEST - 0.1  # as on a car park, where the route stays as it is
        shift = (near - np.minimum(wanted, (near + far) / 2)) * way * self.side
        return flat(points) + np.where(is_wide, 0, shift), way, is_wide | self._is_crossed[cells]


def _curved_across(is_open: np.ndarray, place: np.ndarray, way: np.ndarray, height: np.ndarray) -> list[np.ndarray]:
    """Places and heights with a curve for each stretch that `is_open`, and which of them are on a curve."""
    pieces = [(place[:1], height[:1], [False])]
    for first, last in pairwise(np.flatnonzero(~is_open)):
        curve = place[last:last + 1] if last == first + 1 else _curve(place[[first, last]], way[[first, last]])
        pieces.append((curve, np.linspace(height[first], height[last], len(curve)), [last > first + 1] * len(curve)))
    return [np.concatenate(column) for column in zip(*pieces, strict=True)]


def _set_out_from(start: complex, way: complex, place: np.ndarray) -> None:
    """Bends the first places, so that they begin where the vehicle stands and as it faces."""
    metres = np.arange(min(SETTLES, len(place)))
    tangent = np.exp(1j * np.angle(place[1] - place[0]))
    way_off = (way - tangent) * metres * ((way / tangent).real > 0)
    place[metres] += (start - place[0] + way_off) * (1 - smoothstep(metres, 0, SETTLES))


def _curve(ends: np.ndarray, ways: np.ndarray) -> np.ndarray:
    gap, turn = abs(ends[1] - ends[0]), abs(np.angle(ways[1] / ways[0]))
    handle = gap * np.interp(turn, (0, np.pi / 2, np.pi), (0.33, 0.55, 0.7))
    share = np.linspace(0, 1, int(2 * gap) + 4)[1:]
    return ((1 - share) ** 2 * ((1 + 2 * share) * ends[0] + 3 * share * handle * ways[0])
            + share**2 * ((3 - 2 * share) * ends[1] - 3 * (1 - share) * handle * ways[1]))


def _evenly(place: np.ndarray, height: np.ndarray, flags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    marks = distances_along(place)
    along = np.linspace(0, marks[-1], max(round(marks[-1]) + 1, 2))
    return np.interp(along, marks, place), np.interp(along, marks, height), np.interp(along, marks, flags * 1.0) > 0.3
