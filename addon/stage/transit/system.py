"""Steps smart objects and traffic, for the cast and for the crowds."""

from typing import TYPE_CHECKING

import numpy as np

from ...mind.tree import Node
from ...world.routes.route import Link
from ...world.steering import TICK
from ...world.transit.box import Box
from ...world.transit.machinery import Machinery
from ...world.transit.riders import Doing, People
from ...world.transit.rounding import way_round
from ..crowds.system import Crowds
from ..crowds.throng import Throng
from ..places.steps import Leg
from ..places.system import Places
from ..system import System
from .journeys import Journeys
from .riders import CrowdRider

if TYPE_CHECKING:
    from ..director import Director

FAR_ENOUGH = 4.0  # metres. With less to go, the goal is before the vehicle or under it
RETHINKS_AFTER = 4.0  # seconds
_FAR, _OVER = 1e7 + 1e7j, object()  # where those are put who are nobody's concern; the end of a ride


class Transit(System):
    """It starts after Places."""

    def __init__(self, machinery: Machinery, director: "Director") -> None:
        places = director.system(Places)
        assert places
        self.machinery, self._director, self._metre = machinery, director, places.walkable.size
        self.journeys = Journeys(director, places, machinery)
        self._kinds = {link.kind for link in machinery.rides}
        places.rides |= dict.fromkeys(self._kinds, _leg_over)
        self._walkable, self._rounding_until = places.walkable, dict[int, int]()
        self._throng: Throng | None = None
        self._riding: dict[int, Doing] = {}  # by the row of an instanced member

    def sense(self, tick: int) -> None:
        orders, throng = self._director.orders, self._find_throng() if tick == 0 else self._throng
        people, rows = self._people(throng)
        roles = len(orders.led)
        is_free = np.r_[~orders.led, np.ones(len(rows) - roles, bool)] & rows
        waiting = self.machinery.step(tick, People(np.where(is_free, people.place, _FAR), people.height, people.heading,
                                                 people.velocity))
        for row, body in self.machinery.traffic.in_the_way.items():
            waiting[row] &= not self._sends_round(row, body, people, tick)
        orders.halted[:] = waiting[:roles] & (orders.cruise > 0) & ~orders.shuffling & ~orders.led
        self.journeys.advance()
        if throng is None:
            return
        throng.waiting[:] = waiting
        for row, doing in list(self._riding.items()):
            if next(doing, _OVER) is _OVER:
                del self._riding[row]
                throng.go_on(np.array([row]))

    def _sends_round(self, row: int, body: Box, people: People, tick: int) -> bool:
        """Whether the walker goes round the vehicle. Where there is no room for that, it waits."""
        orders, throng = self._director.orders, self._throng
        if throng and throng.steered[row]:
            is_bound_past = throng.crowd.going[row] and not throng.riding[row] and throng.crowd.left[row] > FAR_ENOUGH
        else:
            is_bound_past = (row < len(orders.led) and orders.cruise[row] > 0 and not orders.diverted[row]
                             and not orders.shuffling[row] and orders.way()[1][row] > FAR_ENOUGH * self._metre)
        if not is_bound_past or tick < self._rounding_until.get(row, 0):
            return False
        place, height = complex(people.place[row]), float(people.height[row])
        if not (corners := way_round(body, place, people.heading[row], height, self._walkable)):
            return False
        self._rounding_until[row] = tick + round(RETHINKS_AFTER / TICK)
        if throng and throng.steered[row]:
            throng.crowd.send_by(row, corners)
        else:
            self.journeys.go_round(row, corners)
        return True

    def _find_throng(self) -> Throng | None:
        if crowds := self._director.system(Crowds):
            self._throng = crowds.throng
            self._throng.rides |= dict.fromkeys(self._kinds, self._board)
        return self._throng

    def _board(self, rows: np.ndarray, link: Link) -> None:
        assert self._throng
        for row in rows.tolist():
            self._riding[row] = self.machinery.rides[link](CrowdRider(self._throng, row))

    def _people(self, throng: Throng | None) -> tuple[People, np.ndarray]:
        """All, the cast first, and which of them are out and about."""
        if throng:
            crowd = throng.crowd
            return (People(crowd.place, crowd.height, crowd.heading, crowd.velocity),
                    crowd.present & ~(throng.riding & throng.steered & crowd.held))
        director, world, metre = self._director, self._director.world, self._metre
        rows = world.people
        headings = np.r_[director.movers.heading, world.yaw[rows[len(director.actors):]]]
        return (People(world.place[rows] / metre, world.feet()[rows, 2] / metre, headings,
                       world.velocity[rows] / metre), np.ones(len(rows), bool))


def _leg_over(link: Link) -> Node:
    return Leg(tree="", name=link.name, motion="walk", place=complex(*link.end[:2]), height=link.end[2], link=link)
