"""Finds the links on a walker's way, and takes it over them. Its step knows nothing of that, and just takes longer."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...world.places.place import MOVERS
from ...world.routes.route import Link, Route, Unreachable
from ...world.steering import TICK
from ...world.transit.machinery import Machinery
from ...world.transit.riders import Doing
from ..orders.order import NOWHERE, Order
from ..places.steps import Leg
from ..places.system import Places
from .riders import CastRider

if TYPE_CHECKING:
    from ..actor import Actor
    from ..director import Director

GOAL_MOVED = 2.0  # metres, after which the way is thought out again
WITHIN_REACH = 1.0
AT_CORNER = 0.45
ROUNDING_SECONDS = 15  # after which one who is held up on the way round a vehicle goes on as before


@dataclass(eq=False)
class _Journey:
    rider: CastRider
    doing: Doing
    is_link: bool = True


class Journeys:
    def __init__(self, director: "Director", places: Places, machinery: Machinery) -> None:
        self._director, self._places, self._machinery = director, places, machinery
        self._orders, self._metre = director.orders, places.walkable.size
        self._goals = np.full(len(director.actors), np.inf + 0j)  # that each was last planned for
        self._under_way: dict[int, _Journey] = {}
        self._taken: dict[int, object] = {}  # the last act of each that was given its link

    def begin(self, walking: np.ndarray) -> None:
        orders = self._orders
        if not self._machinery.rides:
            return
        self._goals[~(walking | orders.diverted | orders.halted)] = np.inf
        aimed = orders.target != NOWHERE
        goals = np.where(aimed, self._director.world.place[orders.target], orders.point)
        is_new = np.abs(goals - self._goals) > GOAL_MOVED * self._metre
        for row in np.flatnonzero(walking & ~orders.diverted & (aimed | orders.to_point) & is_new).tolist():
            actor, self._goals[row] = self._director.actors[row], goals[row]
            if link := self._first_link(actor, complex(goals[row])):
                rider = CastRider(actor, self._metre)
                self._under_way[row] = _Journey(rider, self._machinery.rides[link](rider))
                actor.minds.story.tell(row, actor.now, f'Takes the {link.kind} "{link.name}"',
                                       "it is faster than walking" if link.kind == "bus" else "it is on the way")
                self._advance(row)

    def go_round(self, row: int, corners: list[complex]) -> None:
        rider = CastRider(self._director.actors[row], self._metre)

        def doing() -> Doing:
            give_up = self._director.tick + round(ROUNDING_SECONDS / TICK)
            for corner in corners:
                while abs(corner - rider.place) > AT_CORNER and self._director.tick < give_up:
                    rider.go(corner, rider.height, led=False, passes=True)
                    yield

        self._under_way[row] = _Journey(rider, doing(), is_link=False)
        self._advance(row)

    def advance(self) -> None:
        for row, journey in list(self._under_way.items()):
            told = self._orders.told(row)
            if not journey.rider.is_committed and (
                    self._has_other_plans(row, told) if journey.is_link else not told.cruise):
                journey.doing.close()  # type: ignore[attr-defined]
            self._advance(row)

    def _advance(self, row: int) -> None:
        try:
            next(self._under_way[row].doing)
        except StopIteration:
            self._orders.resume(row)
            if not self._under_way.pop(row).is_link:
                return
            self._goals[row], actor = np.inf, self._director.actors[row]
            for act in actor.acts:
                if self._taken.get(row) is act:  # the link was all of its way
                    act.latest = actor.now
                    actor.wake()

    def _has_other_plans(self, row: int, told: Order) -> bool:
        goal = told.point if told.target == NOWHERE else self._director.world.place[told.target]
        has_goal = told.cruise > 0 and (told.to_point or told.target != NOWHERE)
        return not has_goal or abs(goal - self._goals[row]) > 2 * GOAL_MOVED * self._metre

    def _first_link(self, actor: "Actor", goal: complex) -> Link | None:
        leg = step if isinstance(step := getattr(actor.legs, "step", None), Leg) else None
        if leg and leg.link:
            is_taken, self._taken[actor.row] = self._taken.get(actor.row) is actor.legs, actor.legs
            return None if is_taken else leg.link
        fastest = leg.fastest if leg else True
        route = self._route(actor, goal, fastest, ())
        if route is None or not route.links:
            return None
        at, link = route.links[0]
        if link.kind == "bus" and (afoot := self._route(actor, goal, fastest, ("bus",))):
            # The route reckons with the usual wait and pace. This walker knows the timetable, and its own legs.
            usual = MOVERS[actor.role.mover].speed * self._metre
            speed = min(float(self._orders.cruise[actor.row]), 5 * usual)
            there = float(np.abs(np.diff(route.path[:at + 1])).sum()) / speed
            riding = sum(each.seconds for _, each in route.links)
            by_bus = (route.seconds - riding) * usual / speed + riding + self._machinery.lateness(link, there)
            if by_bus > afoot.seconds * usual / speed:
                return afoot.links[0][1] if afoot.links else None
        return link

    def _route(self, actor: "Actor", goal: complex, fastest: bool, avoid: tuple[str, ...]) -> Route | None:
        orders, row, target = self._orders, actor.row, self._orders.target[actor.row]
        height, reach = float(orders.height[row]), orders.gap[row] + WITHIN_REACH * self._metre
        target = getattr(actor.legs, "target", NOWHERE) if target == NOWHERE else target
        if target != NOWHERE:
            reach += abs(actor.world.half[target])
        if math.isnan(height):
            height = actor.floor if target == NOWHERE else actor.world.feet()[target, 2]
        try:
            return self._places.walkable.route(
                (actor.place.real, actor.place.imag, actor.floor), (goal.real, goal.imag, height), actor.role.mover,
                fastest=fastest, reach=reach, avoid=avoid)
        except Unreachable as failure:
            return failure.route if not avoid else None
