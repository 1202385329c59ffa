"""Veers the cast round instanced members, whom its own avoidance does not see."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...body.rotation import wrap
from ...world.avoidance.crowd import Crowd
from ...world.avoidance.veering import FAR_OFF, FORESIGHT, SPACE, Neighbours, crowding, time_to_touch, veer, walling
from ...world.steering import TICK, Wish

if TYPE_CHECKING:
    from ..director import Director

TICKS_BETWEEN_LOOKS = 3
HEEDED, SIGHT, OTHER_FLOOR = 8, 5.0, 1.4
SHOULDERS_THROUGH = 0.3  # m/s: however thick the crowd, it makes way


class Passing:
    def __init__(self, director: "Director", crowd: Crowd, first: int, metre: float) -> None:
        """The instanced are the crowd's rows from `first` on."""
        self._director, self._crowd, self._first, self._metre = director, crowd, first, metre
        self._veer, self._speed = np.zeros(len(director.stage.roles)), np.full(len(director.stage.roles), np.inf)

    def amend(self, wish: Wish) -> Wish:
        director = self._director
        if len(self._crowd.place) == self._first:
            return wish
        walking = director.orders.walking(director.tick)
        if director.tick % TICKS_BETWEEN_LOOKS == 0:
            self._veer *= 0.4 * walking
            self._speed[:] = np.inf
            if len(rows := np.flatnonzero(walking & (wish.speed > TICK * self._metre))):
                self._look(rows, wish)
        return replace(wish, bearing=wish.bearing + self._veer * walking, speed=np.minimum(wish.speed, self._speed))

    def _look(self, rows: np.ndarray, wish: Wish) -> None:
        crowd, movers, metre, others = self._crowd, self._director.movers, self._metre, slice(self._first, None)
        place, way = movers.place[rows] / metre, np.exp(1j * wish.bearing[rows])
        away = np.abs(crowd.place[others, None] - place - way)
        is_elsewhere = np.abs(crowd.height[others, None] - crowd.height[rows]) > OTHER_FLOOR
        away[~crowd.present[others, None] | is_elsewhere] = np.inf
        heeded = np.argpartition(away, min(HEEDED, len(away) - 1), axis=0)[:HEEDED]
        seen, heeded = np.take_along_axis(away, heeded, axis=0) < SIGHT, heeded + self._first
        offset = (crowd.place[heeded] - place) / way
        near = Neighbours(np.where(seen & (offset.real > 0), offset, FAR_OFF), crowd.velocity[heeded] / way,
                          crowd.radius[heeded] + crowd.radius[rows], np.full(heeded.shape, SPACE))
        pace, left = wish.speed[rows] / metre, wish.aim_distance[rows] / metre
        cost = crowding(near, pace, np.minimum(left / pace, FORESIGHT))
        cost = cost + walling(crowd.walls.near(place, crowd.height[rows]).seen(way), np.minimum(left, 0.9))
        heading = wrap(movers.heading[rows] - wish.bearing[rows])
        self._veer[rows] += 0.6 * veer(cost, heading) * np.clip(left - 0.3, 0, 1)
        seconds = time_to_touch(near, pace * np.exp(1j * heading)).min(axis=0)
        self._speed[rows] = np.maximum(pace * seconds, SHOULDERS_THROUGH) * metre
