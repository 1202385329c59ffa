"""One vehicle on the lanes of its tour."""

import math

import numpy as np

from ..steering import TICK
from .box import Box, rotated, shifted
from .lanes import BRAKE, Lane
from .tours import Tour

SPEED_UP, HARD_BRAKE = 1.8, 6.0  # m/s²
AXLES = 0.5  # share of the half length


class Vehicle:
    def __init__(self, name: str, box: Box, cruise: float, tour: Tour) -> None:
        """The x of its box is forward."""
        self.name, self.rest, self.cruise, self.tour = name, box, cruise, tour
        self.half, self.index, self.along, self.speed = box.half, 0, 0.0, 0.0
        self.limit = self.held_to = 0.0  # how far its middle may go, and how far it holds the road
        self.halt_at = math.inf  # for a bus, its next stop
        self._log: list[tuple[int, float]] = []

    @property
    def lane(self) -> Lane:
        return self.tour.lanes[self.index]

    @property
    def nose(self) -> float:
        """How far along its lane."""
        return self.along + self.half.real

    @property
    def tail(self) -> float:
        return self.along - self.half.real

    @property
    def way(self) -> complex:
        return self.lane.way[min(round(self.along), self.lane.length)]

    @property
    def body(self) -> Box:
        place, _, heading, _ = self.pose(self.lane, self.along)
        return Box(complex(place), complex(np.exp(1j * heading)), self.half, 0, 0)

    def pose(self, lane: Lane, along: np.ndarray | float) -> tuple[np.ndarray, ...]:
        """Place, height, heading and pitch, with both axles on the lane."""
        reach = AXLES * self.half.real
        (front, high), (back, low) = lane.at(along + reach), lane.at(along - reach)
        return (front + back) / 2, (high + low) / 2, np.angle(front - back), np.arctan2(high - low, 2 * reach)

    def samples(self, start: float, end: float) -> slice:
        return slice(min(max(round(start), 0), self.lane.length), max(round(end), 0) + 1)

    def advance(self) -> None:
        self._log.append((self.index, self.along))
        room = max(min(self.limit, self.halt_at) - self.along, 0)
        self.speed = max(min(self.speed + SPEED_UP * TICK, self.safe_speed(room)), self.speed - HARD_BRAKE * TICK)
        self.along += self.speed * TICK

    def safe_speed(self, room: float) -> float:
        bend = self.lane.top_speed[min(int(self.along), self.lane.length)]
        return min(self.cruise, bend, math.sqrt(2 * BRAKE * room), 3 * room)

    def moves(self, seconds: np.ndarray) -> np.ndarray:
        index, along = np.array(self._log).T
        ticks = np.minimum(seconds / TICK + 1e-6, len(index) - 1)
        before, after = ticks.astype(int), np.minimum(ticks.astype(int) + 1, len(index) - 1)
        along = along[before] + (along[after] - along[before]) * (ticks % 1) * (index[before] == index[after])
        matrices, rest = np.empty((len(seconds), 4, 4)), self.rest
        for number in np.unique(index[before]):
            rows = index[before] == number
            place, height, heading, pitch = self.pose(self.tour.lanes[int(number)], along[rows])
            matrices[rows] = shifted(place, height) @ rotated(heading) @ rotated(pitch, (0, 2))
        return matrices @ rotated(-np.angle(rest.axis)) @ shifted(-rest.centre, -rest.low)
