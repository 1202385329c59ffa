"""Where and when a flying prop can be caught, and the way there."""

import cmath
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.plane import flat
from ...motion.gait import WALK_SPEED
from ...world.steering import TICK
from ..orders.order import Order, shuffle
from ..play import Play
from .props import Thing, sitting, stance

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres and seconds.
FORESIGHT = 3.0
HANDY, HANDY_HEIGHT = 0.52, 1.3  # ahead of the hips, and above the floor
LOWEST, HIGHEST = 0.4, 2.0
STRETCH = 0.68  # how far from the hips the hands get without a step
SLOWEST = 0.6  # what moves slower is not flying
RUN, START = 2.6, 0.45  # the speed of a dash, and the time lost in starting and stopping


@dataclass(frozen=True)
class Interception:
    time: float
    point: np.ndarray
    heading: float  # toward where it comes from


def is_coming(actor: "Actor", thing: Thing) -> bool:
    is_own_throw = bool(thing.messages) and thing.messages[-1].by == actor.role.name
    return not is_own_throw and thing.is_moving(FORESIGHT * actor.tempo)


def interception(play: Play, thing: Thing) -> Interception | None:
    """The handiest moment of its flight that there is time to get to."""
    actor = play.actor
    ahead = np.arange(int(FORESIGHT * actor.tempo / TICK)) * TICK
    points = thing.at(actor.now + ahead).position
    velocity = np.diff(points, axis=0, prepend=points[:1]) / TICK
    under_hips = stance(actor).point(sitting(actor))
    offset = (flat(points) - complex(*under_hips[:2]) - ahead * _carried_on(play)) / actor.size
    height = (points[:, 2] - under_hips[2]) / actor.size
    dash = RUN * np.maximum(ahead / actor.tempo - START, 0) + actor.speed / actor.size * np.minimum(ahead, START)
    possible = (np.abs(offset) < STRETCH + dash * play.can_step) & (height > LOWEST) & (height < HIGHEST)
    possible &= rotation.length(velocity) > SLOWEST * actor.size / actor.tempo
    if not possible.any():
        return None
    has_passed = np.maximum.accumulate(np.minimum.accumulate(np.abs(offset)) < HANDY - 0.1)
    cost = np.abs(np.abs(offset) - HANDY) + 0.5 * np.abs(height - HANDY_HEIGHT) + 0.1 * ahead + 0.6 * has_passed
    best = int(np.where(possible, cost, np.inf).argmin())
    coming = complex(*velocity[best, :2])
    facing = -coming if abs(coming) > SLOWEST * actor.size else offset[best]
    return Interception(actor.now + ahead[best], points[best], cmath.phase(facing))


def _carried_on(play: Play) -> complex:
    """The velocity of legs that another step is using."""
    actor = play.actor
    return complex(actor.world.velocity[actor.row]) if play.legs_are_busy else 0j


def run_to(play: Play, spot: Interception) -> None:
    actor = play.actor
    if not play.can_step:
        return
    place = complex(*spot.point[:2]) - cmath.rect(HANDY * actor.size, spot.heading)
    far, seconds = abs(place - actor.place) / actor.size, (spot.time - actor.now) / actor.tempo
    if far > 0.3 + 0.25 * seconds:
        speed = float(np.clip(1.5 * far / seconds, WALK_SPEED, 1.5 * RUN)) * actor.size / actor.tempo
        actor.take_legs(play, Order(point=place, to_point=True, cruise=speed))
    else:
        actor.take_legs(play, shuffle(place if far > 0.15 else actor.place, spot.heading))
