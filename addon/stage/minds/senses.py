"""The stage as minds know it."""

import cmath
import math
import random
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import raised
from ...world.props.prop import Placement
from ...world.targets import distance_to_edge

if TYPE_CHECKING:
    from ..director import Director

# Reference metres.
BODY_RADIUS = 0.35
KNEE = 0.45
SHORTEST_STROLL = 1.2
AROUND_A_POINT = 1.0  # what counts as inside something without a size
SEAT_WIDTH = 0.55  # for each sitter
TRIES = 12
ESCAPES = np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120])  # from straight away


class Senses:
    def __init__(self, director: "Director") -> None:
        self._director, self._world = director, director.world
        self.rows, self.names = self._world.rows, self._world.names
        self.home = director.movers.place.copy()
        self._metre = 1 / director.stage.metres_per_unit
        self._doors = [thing for thing in director.props.things.values() if thing.prop.kind == "door"]
        targets, things = self._world.targets, director.props.things
        # A flat mesh is a point to walk to, yet has a size to be inside of.
        self._floor_half = np.array([
            target.half or (_footprint(things[name].prop.half) if name in things else 0j)
            for name, target in zip(self.names, targets, strict=True)])

    @property
    def place(self) -> np.ndarray:
        return self._world.place

    @property
    def heading(self) -> np.ndarray:
        return self._director.movers.heading

    @property
    def facing(self) -> np.ndarray:
        return self.heading + self._director.orders.gaze

    def members(self, among: str) -> np.ndarray:
        if among == "people":
            return self._world.people
        return np.array([thing.row for thing in self._director.props.things.values() if thing.prop.kind == among], int)

    def is_free(self, row: int, asker: int) -> bool:
        thing = self._director.props.get(self.names[row])
        if thing is None:
            return True
        if thing.prop.seat and isinstance(thing.user, list):
            room = 2 * thing.prop.seat.width / (SEAT_WIDTH * self._director.actors[asker].size)
            return len(thing.user) < max(int(room), 1)
        return thing.holder is None or thing.holder.row == asker

    def is_guest(self, row: int) -> bool:
        return row in self._director.meetings.guests

    def distance(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._world.distance(self.place[rows], targets)

    def is_inside(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        offset, half = self.place[rows] - self.place[targets], self._floor_half[targets]
        within = np.where(half == 0, AROUND_A_POINT * self._metre, 0)
        return distance_to_edge(offset, self._world.yaw[targets], half) <= within

    def is_in_view(self, row: int, target: int) -> bool:
        """From the eyes to the target's face or middle. Still scenery and doors can be in the way."""
        world = self._world
        eyes, way = world.sight(row), world.sight(target) - world.sight(row)
        length = float(np.linalg.norm(way))
        if length < 1e-6:
            return True
        doors = (door for door in self._doors if door.row != target)
        if any(_crosses(door.placement.inverse, door.prop.half, eyes, way) for door in doors):
            return False
        hit = self._director.props.cast(eyes, way / length, length - 0.02 * self._metre)
        return hit is None or self._is_part_of(eyes + way * hit[0] / length, target)

    def _is_part_of(self, point: np.ndarray, row: int) -> bool:
        world, skin = self._world, 0.02 * self._metre
        return bool(world.distance(complex(*point[:2]), row) <= skin
                    and abs(point[2] - world.height[row]) <= world.targets[row].half_height + skin)

    def held(self, row: int) -> list[int]:
        if not 0 <= row < len(self.home):
            return []
        return [thing.row for thing in self._director.props.held_by(self._director.actors[row]).values()]

    def somewhere(self, row: int, radius: float, chance: random.Random) -> complex | None:
        least = min(SHORTEST_STROLL * self._director.actors[row].size, radius / 2)
        places = [self.home[row] + cmath.rect(radius * math.sqrt(chance.random()), chance.uniform(0, math.tau))
                  for _ in range(TRIES)]
        return next((complex(place) for place in places
                     if abs(place - self.place[row]) > least and self._is_open(row, place)), None)

    def away(self, row: int, threat: int, distance: float) -> complex | None:
        here = complex(self.place[row])
        bearing = cmath.phase(here - self.place[threat]) if here != self.place[threat] else self.facing[row]
        places = (here + cmath.rect(distance * share, bearing + turn) for share in (1, 0.4) for turn in ESCAPES)
        return next((place for place in places if self._is_open(row, place)), None)

    def _is_open(self, row: int, place: complex) -> bool:
        """Whether the way there is clear at the height of the knees, and there is ground to stand on."""
        director, here = self._director, complex(self.place[row])
        actor = director.actors[row]
        floors = [director.ground.find(each, actor.floor, 3 * actor.size) for each in (here, place)]
        if floors[0] is not None and floors[1] is None:
            return False
        others = np.delete(self.place[:len(self.home)], row)
        if len(others) and np.abs(others - place).min() < 2 * BODY_RADIUS * actor.size:
            return False
        rise = 0.0 if floors[0] is None or floors[1] is None else floors[1] - floors[0]
        way = raised(place - here, rise)
        length, aside = float(np.linalg.norm(way)), cmath.rect(BODY_RADIUS * actor.size, cmath.phase(place - here))
        starts = (here + side * aside for side in (0, 0.7j, -0.7j))
        return not any(director.props.cast(raised(start, actor.floor + KNEE * actor.size),
                                           way / length, length + BODY_RADIUS * actor.size) for start in starts)

    def voice(self, row: int) -> str:
        return "bark" if self._director.actors[row].role.body.kind == "dog" else "talk"


def _footprint(half: np.ndarray) -> complex:
    return complex(*np.delete(half, half.argmin()))


def _crosses(into_box: Placement, half: np.ndarray, start: np.ndarray, way: np.ndarray) -> bool:
    start, way = into_box.point(start), into_box.direction(way)
    ends = (np.array([-half, half]) - start) / np.where(np.abs(way) < 1e-12, 1e-12, way)
    return bool(max(ends.min(axis=0).max(), 0) <= min(ends.max(axis=0).min(), 1))
