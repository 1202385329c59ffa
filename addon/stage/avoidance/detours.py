"""Finds out whose straight way is barred by the set, and leads them round. Places on the ground are x + yi."""

import cmath
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...world.avoidance.detour import SPACING, Detour, clearance, line
from ...world.routes.route import Unreachable
from ...world.steering import TICK
from ...world.walkable import ALL_LINKS
from ..climbing.down import perches_at_level
from ..orders.order import NOWHERE
from ..places.steps import Leg
from ..play import Play
from ..whereabouts import HIPS
from .narrows import Narrows, Passage
from .scenery import Layout, Scenery

if TYPE_CHECKING:
    from ..actor import Actor
    from ..director import Director

# Reference metres and seconds.
CLEARANCE = 0.3
SQUEEZE = 0.25  # half the narrowest gap that is gone through
BRUSH = 0.15  # scripts plan their own way among furniture, and are only led round what they would run into
SCRIPTS_OWN = 1.0  # the end of a script's way, where its goal may be on a table
SEAT = 0.5  # a person may be this far inside a piece of furniture
WITHIN_REACH = 0.9  # beyond the gap: as near as a thing on a table can be got
SIGHT = 7.0  # of one who walks on with no goal
STOREY = 1.5
STRAYED, GOAL_MOVED, FRESH = 0.35, 0.4, 0.4
LAST_STRETCH = 1.5


@dataclass(eq=False)
class _Plan:
    legs: object  # what it was made for
    start: complex
    goal: complex
    made: float
    straight: tuple[np.ndarray, np.ndarray]  # places and heights
    layout: Layout | None  # None in the open
    detour: Detour | None = None
    cut_off: str = ""  # why the detour ends short of the goal
    narrows: Narrows | None = None


class Detours:
    def __init__(self, director: "Director", scenery: Scenery) -> None:
        self._actors, self._orders, self._world = director.actors, director.orders, director.world
        self._ground, self._scenery = director.ground, scenery
        self._plans: dict[int, _Plan] = {}

    def update(self, walking: np.ndarray, looks: bool) -> None:
        """Orders are kept up to date on every tick, and plans only if it `looks`, or for a new order."""
        if self._scenery.is_bare:
            return
        orders, earlier, self._plans = self._orders, self._plans, {}
        orders.detouring[:] = False
        for row in np.flatnonzero(walking).tolist():
            actor, plan = self._actors[row], earlier.get(row)
            if perches_at_level(actor):
                continue
            checks = looks or isinstance(actor.legs, Play)
            if plan is None or plan.legs is not actor.legs or (checks and self._is_stale(actor, plan)):
                plan = self._plan(actor)
            self._plans[row] = plan
            if plan.detour:
                self._follow(actor, plan, plan.detour)

    def passages(self) -> dict[int, Passage]:
        """By row, for those who are coming to a narrow one."""
        found = {}
        for row, plan in self._plans.items():
            actor = self._actors[row]
            if plan.narrows is None and plan.layout:
                way = (plan.detour.places, plan.detour.heights) if plan.detour else plan.straight
                plan.narrows = Narrows.along(*way, plan.layout.walls, actor.size)
            if plan.narrows and len(plan.narrows.spans) and (passage := plan.narrows.coming(actor.place, actor.size)):
                found[row] = passage
        return found

    def is_walled_off(self, actor: "Actor", place: complex) -> bool:
        places = line(np.array([actor.place, place]), SPACING * actor.size)
        places = places[:max(np.count_nonzero(np.abs(places - place) > SEAT * actor.size), 1)]
        heights = self._ground.along(places, actor.floor, actor.role.body.leg_length)
        layout = self._scenery.along(actor, places, heights)
        return layout is not None and not _is_stepped_over(layout, (places, heights), actor.size)

    def _follow(self, actor: "Actor", plan: _Plan, detour: Detour) -> None:
        orders, row = self._orders, actor.row
        way, left, orders.bend_speed[row] = detour.follow(actor.place, actor.speed)
        onto_curve = orders.on_curve[row] and not plan.cut_off
        # The aim lies well ahead, so that a prediction which keeps it does not circle it.
        reach = min(left, 3 * actor.size)
        orders.detouring[row], orders.via[row] = True, actor.place + way * reach
        orders.beyond_via[row] = left - reach + onto_curve * (orders.curve_end[row] - orders.along[row])
        if plan.cut_off and left < 0.1 * actor.size and not orders.following[row]:
            for act in actor.acts:
                if actor.legs in (act, act.play) and act.has_goal:
                    act.failed, act.earliest, act.latest, orders.alarm[row] = True, 0.0, actor.now + TICK, 0.0

    def _goal(self, actor: "Actor") -> complex:
        orders, row = self._orders, actor.row
        if orders.on_curve[row]:
            start = complex(self._world.curves.point(orders.along[row]))
            return start if abs(start - actor.place) > LAST_STRETCH * actor.size else actor.place
        if orders.target[row] != NOWHERE:
            return complex(self._world.place[orders.target[row]])
        if orders.to_point[row]:
            return complex(orders.point[row])
        bearing = actor.heading if math.isnan(orders.bearing[row]) else orders.bearing[row]
        return actor.place + cmath.rect(SIGHT * actor.size, bearing)

    def _has_goal(self, row: int) -> bool:
        return bool(self._orders.to_point[row] or self._orders.on_curve[row] or self._orders.target[row] != NOWHERE)

    def _is_stale(self, actor: "Actor", plan: _Plan) -> bool:
        size, moved = actor.size, abs(self._goal(actor) - plan.goal)
        if not self._has_goal(actor.row):
            return abs(plan.goal - actor.place) < 0.6 * SIGHT * size or self._has_strayed(actor, plan)
        if moved > 2 * GOAL_MOVED * size:
            return True
        if actor.now < plan.made + FRESH * actor.tempo:
            return False
        is_near_end = plan.detour and plan.detour.left < LAST_STRETCH * size and not plan.cut_off
        if is_near_end and plan.layout and not self._is_barred(actor, plan.layout, self._straight(actor, plan.goal)):
            plan.detour, plan.start = None, actor.place
            return False
        return moved > GOAL_MOVED * size or self._has_strayed(actor, plan)

    def _has_strayed(self, actor: "Actor", plan: _Plan) -> bool:
        if plan.detour:
            return plan.detour.off > 1.3 * STRAYED * actor.size
        aside = ((actor.place - plan.start) * cmath.rect(1, -cmath.phase(plan.goal - plan.start))).imag
        return abs(aside) > STRAYED * actor.size

    def _plan(self, actor: "Actor") -> _Plan:
        orders, row, size = self._orders, actor.row, actor.size
        goal = self._goal(actor)
        places, heights = straight = self._straight(actor, goal)
        floors = self._floors_of_goal(actor, goal, float(heights[-1]))
        is_same_storey = abs(floors[0] - heights[-1]) < STOREY * size
        layout = self._scenery.along(actor, *straight) if is_same_storey else self._scenery.of(row)
        plan = _Plan(actor.legs, actor.place, goal, actor.now, straight, layout)
        leg = step if isinstance(step := getattr(actor.legs, "step", None), Leg) else None  # keeps to the places
        if layout is None or (not (barred := bool(leg) or self._is_barred(actor, layout, straight)) and is_same_storey):
            return plan
        target, reach = orders.target[row], 0.0
        if isinstance(actor.legs, Play) or orders.gap[row]:
            reach = orders.gap[row] + WITHIN_REACH * size + (abs(self._world.half[target]) if target != NOWHERE else 0)
        # The legs manage a higher step than routes allow for, and go on level over a drop.
        is_passable = actor.role.mover == "pedestrian" and (not barred or _is_stepped_over(layout, straight, size))
        start, failures = (actor.place.real, actor.place.imag, actor.floor), []
        for floor in floors:
            try:
                route = layout.walkable.route(start, (goal.real, goal.imag, floor), actor.role.mover, reach=reach,
                                              radius=SQUEEZE * layout.size, fastest=bool(leg and leg.fastest),
                                              avoid=(ALL_LINKS,))
            except Unreachable as failure:
                failures.append(failure)
                continue
            falls_short = abs(route.path[-1] - goal) > abs(places[-1] - goal) + CLEARANCE * size
            if (barred or floor == floors[0]) and not (is_passable and falls_short and heights[-1] != actor.floor):
                plan.detour = self._detour(actor, layout, route.path, goal)
            return plan
        if not is_passable:
            plan.cut_off, nearest = str(failures[0]), failures[0].route
            plan.detour = self._detour(actor, layout, nearest.path if nearest else places[:1], goal)
            self._warn(actor, plan.cut_off)
        return plan

    def _warn(self, actor: "Actor", reason: str) -> None:
        step = getattr(actor.legs, "step", None)
        if step and not any(f'"{step.name}" in "{step.tree}" finds no way' in each for each in actor.warnings):
            goal = f'to "{step.target}"' if step.target else "on"
            actor.warn(step, f"finds no way {goal}. {reason}")

    def _detour(self, actor: "Actor", layout: Layout, corners: np.ndarray, goal: complex) -> Detour:
        detour = Detour(np.r_[actor.place, corners[1:]], layout.walls, self._ground, actor.floor, actor.size,
                        actor.tempo)
        # It ends where it comes within the gap for good, and not where it passes the goal behind a wall.
        outside = np.flatnonzero(self._room(actor, detour.places, goal) > 0)
        detour.end_at(int(outside[-1]) + 1 if len(outside) else 0)
        return detour

    def _room(self, actor: "Actor", places: np.ndarray, goal: complex) -> np.ndarray:
        orders, target = self._orders, self._orders.target[actor.row]
        distance = np.abs(places - goal) if target == NOWHERE else self._world.distance(places, target)
        return distance - orders.gap[actor.row]

    def _straight(self, actor: "Actor", goal: complex) -> tuple[np.ndarray, np.ndarray]:
        """Places and heights along the straight way, as far as it must be clear."""
        places = line(np.array([actor.place, goal]), SPACING * actor.size)
        target = self._orders.target[actor.row]
        is_person = target != NOWHERE and self._world.targets[target].kind == "person"
        if is_person or isinstance(actor.legs, Play):
            own = (SEAT if is_person else SCRIPTS_OWN) * actor.size
            places = places[:max(np.count_nonzero(np.abs(places - goal) > own), 1)]
        else:
            places = places[:np.count_nonzero(self._room(actor, places, goal) > 0) + 1]
        return places, self._ground.along(places, actor.floor, actor.role.body.leg_length)

    def _is_barred(self, actor: "Actor", layout: Layout, way: tuple[np.ndarray, np.ndarray]) -> bool:
        clear = clearance(layout.walls if self._has_goal(actor.row) else layout.solids, *way)
        wanted = (BRUSH if isinstance(actor.legs, Play) else CLEARANCE) * actor.size
        # One who starts or ends close to a wall may stay that close.
        return bool(clear.min() < max(0.9 * min(wanted, clear[0], clear[-1]), 1e-9))

    def _floors_of_goal(self, actor: "Actor", goal: complex, level: float) -> list[float]:
        """The heights to try: that of the ground at the target, and that which the straight way ends on."""
        world, row = self._world, self._orders.target[actor.row]
        row = actor.legs.target if row == NOWHERE and isinstance(actor.legs, Play) else row
        if not math.isnan(height := self._orders.height[actor.row]):
            return [float(height)]
        if row == NOWHERE:
            return [level]
        target = world.targets[row]
        foot = world.height[row] - (HIPS * target.size if target.kind == "person" else target.half_height)
        found = self._ground.find(goal, float(foot) - 0.3 * actor.size, actor.role.body.leg_length)
        return [level] if found is None or abs(found - level) < 0.2 * actor.size else [found, level]


def _is_stepped_over(layout: Layout, way: tuple[np.ndarray, np.ndarray], size: float) -> bool:
    """Whether each solid wall that the way crosses is the side of something that it goes on top of."""
    places, heights = way
    crossed = np.flatnonzero(clearance(layout.solids, places, heights) == 0)
    rise = np.abs(heights[np.minimum(crossed + 2, len(heights) - 1)] - heights[np.maximum(crossed - 1, 0)])
    return bool((rise > 0.1 * size).all())
