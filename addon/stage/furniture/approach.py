"""The way round furniture to where a character stands to use it."""

import cmath
import math

import numpy as np

from ...body.rotation import wrap
from ..orders.order import NOWHERE, Order, shuffle
from ..play import Failure, Play, Script
from ..reaching.room import RADIUS, Room

# Reference metres and seconds.
A_FEW_STEPS = 0.55  # nearer than this, nobody turns round to walk
LEAD_IN = 0.6  # a walk lines up from this far back
LAST_STEP = 0.25  # the feet come to rest a little after the body


def take_place(play: Play, place: complex, heading: float, solid: int = NOWHERE, settles: bool = True) -> Script:
    """Walks round the furniture to a place. Unless it `settles`, it returns with the last steps still to come."""
    actor = play.actor
    if abs(place - actor.place) > A_FEW_STEPS * actor.size:
        yield from walk_round(play, place, solid, cmath.rect(1, heading))
    if not settles:
        for _ in play.obey(shuffle(place, heading)):
            if abs(place - actor.place) < 0.08 * actor.size and abs(wrap(heading - actor.heading)) < 0.5:
                return
            yield None
        return
    if abs(place - actor.place) > 0.02 * actor.size or abs(wrap(heading - actor.heading)) > math.radians(5):
        yield from play.obey(shuffle(place, heading))
    yield from play.until(actor.now + LAST_STEP * actor.tempo)


def walk_round(play: Play, place: complex, solid: int = NOWHERE, arriving: complex = 0j) -> Script:
    """With a direction to arrive in, it swings wide enough to do so where there is room."""
    actor = play.actor
    speed = actor.walk_speed

    def walk(point: complex, short_by: float = 0.0) -> Script:
        yield from play.obey(Order(point=point, to_point=True, cruise=speed, gap=short_by * actor.size,
                                   exit_speed=0.7 * speed * (short_by > 0)))

    if abs(place - actor.place) > 0.9 * RADIUS * actor.size:
        yield from walk(place, 0.85 * RADIUS)
    room = Room(actor, place, solid)
    if np.isfinite(room.tops(np.array(place))):
        raise Failure(f'can\'t get to "{play.step.target}", which has no room to stand in front of it. Clear the way')
    corners, lead_in = room.way_to(place)[:-1], place - LEAD_IN * actor.size * arriving
    last = corners[-1] if corners else actor.place
    lines_up = arriving and abs(cmath.phase((place - last) / arriving)) > 0.5 and abs(lead_in - last) > actor.size
    if lines_up and not np.isfinite(room.tops(lead_in + 0.3 * actor.size * np.array([0, 1, -1, 1j, -1j]))).any():
        corners = room.way_to(lead_in)
    for corner in corners:
        yield from walk(corner, 0.12)
    yield from walk(place)
