"""Where a thrown or kicked prop is sent, and how fast it must leave to get there."""

import cmath
import math

import numpy as np

from ...body.plane import raised
from ...body.rotation import Z
from ...world.props.flight import launch_velocity
from ..play import Failure, Play
from .props import sitting, stance

# Reference metres.
CHEST = 0.33  # above the hips
AT_HAND = 0.4  # in front of a person
SHOULDER = 1.4  # what is lower than this is thrown onto, and what is higher is thrown at
FASTEST = 30.0  # a second


def receiver(play: Play) -> str | None:
    """The step's destination, or else its partner. A target that is no portable prop stands in for them."""
    step, thing = play.step, play.actor.props.get(play.step.target)
    is_sent = thing is not None and thing.prop.kind == "portable"
    name = step.destination or step.partner or (None if is_sent else step.target)
    return None if name == play.actor.role.name else name


def aim_point(play: Play, name: str, radius: float) -> np.ndarray:
    """For the middle of a prop: before a person's chest, on top of what is low, and the middle of anything else."""
    actor, world = play.actor, play.actor.world
    row = world.rows[name]
    target, point = world.targets[row], world.position(row)
    if target.kind == "person":
        toward = cmath.rect(AT_HAND * target.size, cmath.phase(actor.place - world.place[row]))
        if row < len(actor.cast):
            point = point + stance(actor.cast[row]).direction(sitting(actor.cast[row]))
        return point + raised(toward, CHEST * target.size)
    is_low = point[2] + target.half_height < actor.floor + SHOULDER * actor.size
    return point + Z * (target.half_height + radius) * is_low


def ahead(play: Play, distance: float, height: float) -> np.ndarray:
    """`distance` is in reference metres, and grows with the step's size."""
    actor = play.actor
    place = actor.place + cmath.rect(distance * actor.size * play.step.size**2, actor.heading)
    return raised(place, actor.floor + height)


def lob(play: Play, start: np.ndarray, goal: np.ndarray, degrees: float, name: str | None) -> np.ndarray:
    """The velocity of an arc that leaves at about that angle above the straight line. It leads a moving receiver."""
    actor, gravity = play.actor, play.actor.props.gravity
    drift = actor.world.velocity[actor.world.rows[name]] if name else 0j
    seconds, there = 0.0, goal
    for _ in range(4):
        there = goal + seconds * raised(drift)
        level, rise = float(np.linalg.norm((there - start)[:2])), there[2] - start[2]
        fall = max(level * math.tan(math.radians(degrees)), 0.45 * actor.size)
        seconds = math.sqrt(2 * (fall + abs(rise) * (1.0 if rise > 0 else 0.85)) / gravity)
    velocity = launch_velocity(start, there, seconds, gravity)
    if np.linalg.norm(velocity) > FASTEST * actor.size / actor.tempo:
        raise Failure(f'can\'t send anything as far as "{name}". Add a step that walks nearer first' if name else
                      "can't send anything so far. Lower its Size")
    return velocity
