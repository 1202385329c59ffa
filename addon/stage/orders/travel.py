"""The order to the legs that a walk, run or follow step means."""

import cmath
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...body.rotation import wrap
from ...mind.tree import Step
from ...motion.gait import RUN_SPEED, TOP_SPEED, WALK_SPEED
from ...world.steering import FALL_INTO_WALK
from ..reaching.room import gap_to_support
from .order import NOWHERE, Order

if TYPE_CHECKING:
    from ..actor import Actor

CRUISE = {"walk": WALK_SPEED, "run": RUN_SPEED, "trot": RUN_SPEED, "follow_curve": WALK_SPEED, "follow": WALK_SPEED}
FOLLOWING_GAP = 0.4  # reference metres behind a point, so that a follower doesn't tread on it


def travel_order(actor: "Actor", step: Step, target: int, following: Step | None) -> Order:
    world, size, place, heading = actor.world, actor.size, actor.place, actor.heading
    order = Order(cruise=_cruise(actor, step), eases=not step.speed, running=step.motion in ("run", "trot"))
    deadline = math.inf if step.end is None else step.end
    if step.target is not None and step.target in world.curves.spans:
        along, end = world.curves.joining(step.target, place, size), world.curves.spans[step.target][1]
        before, last = world.curves.point(np.array([max(end - 0.1 * size, along), end]))
        return replace(order, on_curve=True, along=along, curve_end=end, deadline=deadline,
                       exit_speed=_exit_speed(actor, step, following, last, cmath.phase(last - before)))
    if target != NOWHERE:
        gap = step.distance or world.natural_gap(target, size)
        if not step.distance and world.targets[target].kind == "person":
            gap *= actor.orders.space[actor.row]
        if gap and not step.distance:  # a dog's nose is well ahead of its place
            gap += sum(each.role.body.overhang for each in actor.cast if each.row in (actor.row, target))
        if not step.distance and actor.props.get(step.target):
            gap = max(gap, gap_to_support(actor, target))
        if step.motion == "follow":
            gap = gap or FOLLOWING_GAP * size * (world.rests_from[target] > actor.tick)
            return Order(target=target, gap=gap, cruise=step.speed or math.inf, following=True)
        goal, passable = complex(world.place[target]), gap == 0 or step.ending == "pass"
        exit_speed = _exit_speed(actor, step, following, goal, cmath.phase(goal - place)) if passable else 0.0
        return replace(order, target=target, gap=gap, exit_speed=exit_speed, deadline=deadline)
    if step.distance:
        goal = place + cmath.rect(step.distance, heading)
        return replace(order, point=goal, to_point=True, deadline=deadline,
                       exit_speed=_exit_speed(actor, step, following, goal, heading))
    return replace(order, bearing=heading)


def walk_order(actor: "Actor", point: complex) -> Order:
    """At its usual pace."""
    return Order(point=point, to_point=True, cruise=actor.walk_speed, eases=True)


def _cruise(actor: "Actor", step: Step) -> float:
    unit = actor.size / actor.tempo
    if step.speed > TOP_SPEED * unit:
        actor.warn(step, f"asks for more than this body's top speed, {TOP_SPEED * unit:.3g}, which is used instead")
    # A clip that stands in for the gait has a speed of its own.
    gait, fastest = ("run", TOP_SPEED) if step.motion == "run" else ("walk", FALL_INTO_WALK)
    own = min(actor.role.cycles[gait].speed, fastest) if gait in actor.role.cycles else 0.0
    return min(step.speed, TOP_SPEED * unit) or (own or CRUISE[step.motion]) * unit


def _exit_speed(actor: "Actor", step: Step, following: Step | None, goal: complex, heading: float) -> float:
    """How fast to pass the goal: not at all, unless more travel follows, and slower the sharper the corner."""
    if step.ending == "stop" or following is None or following.motion not in CRUISE:
        return _cruise(actor, step) if step.ending == "pass" else 0.0
    world, speed = actor.world, min(_cruise(actor, step), _cruise(actor, following))
    if following.target is None:
        return speed
    onward = complex(world.place[world.rows[following.target]]) - goal
    if following.target in world.curves.spans and abs(onward) < actor.size:
        start, _ = world.curves.spans[following.target]
        onward = complex(world.curves.point(np.array(start + actor.size / 2))) - goal
    corner = abs(wrap(cmath.phase(onward) - heading))
    unit = actor.size / actor.tempo
    cornering = float(np.interp(corner, (0.25, 0.8, 1.6, 2.4), (TOP_SPEED, 2.2, 0.8, 0))) * unit
    stoppable = math.sqrt(2 * abs(onward) / actor.size) * unit
    return min(speed, max(cornering, 0.5 * unit * (step.ending == "pass")), stoppable)
