"""The legs' share in a reach: the way round nearby furniture, and the last steps. Places are x + yi."""

import cmath
import math
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

import numpy as np

from ...body.rotation import wrap
from ...world.steering import TICK
from ..avoidance.system import Avoidance
from ..orders.order import Order, shuffle
from ..orders.travel import walk_order
from ..play import Failure, Play, Script
from .room import KERB, RADIUS, Room

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres and seconds.
PATIENCE = 10.0  # for a thing that keeps moving away
SHUFFLE = 0.45  # a shorter way is stepped without turning to it
NEAR = 0.9 * RADIUS
FACING = math.radians(12)


def come_near(play: Play, there: Callable[[], complex]) -> Generator[float | None, None, bool]:
    """Walks until the place is within one Room, and is then still under way. False if it gets away."""
    actor, near = play.actor, NEAR * play.actor.size
    if abs(there() - actor.place) > near:
        yield from leave_furniture(play, there())
    give_up = actor.now + PATIENCE * actor.tempo + 3 * abs(there() - actor.place) / actor.walk_speed
    while way_left(actor, there()) > near and actor.now < give_up:
        actor.take_legs(play, walk_order(actor, there()))
        yield None
        give_up += TICK * actor.orders.detouring[actor.row]
    return way_left(actor, there()) <= near


def go_round_to(play: Play, person: int, gap: float) -> Script:
    """Where a wall is between, walks round it until the person is in plain sight, and is then still under way."""
    actor = play.actor
    avoidance = actor.director.system(Avoidance)
    while avoidance and avoidance.is_walled_off(actor, complex(actor.world.place[person])):
        actor.take_legs(play, Order(target=person, gap=gap, cruise=actor.walk_speed, eases=True))
        yield None
        if actor.orders.arrived[actor.row]:
            raise Failure("can't get round to the other. Open a way between them")


def way_left(actor: "Actor", there: complex) -> float:
    """As the crow flies, or along the detour that it is on."""
    orders, row = actor.orders, actor.row
    detour = abs(orders.via[row] - actor.place) + orders.beyond_via[row] if orders.detouring[row] else 0.0
    return max(abs(there - actor.place), float(detour))


def leave_furniture(play: Play, there: complex) -> Script:
    """Goes round whatever stands close by on the way to a place."""
    actor = play.actor
    room = Room(actor, actor.place)
    beyond = np.abs(room.places - actor.place) > min(NEAR * actor.size, abs(there - actor.place) - actor.size)
    cost = np.where(room.spots() & beyond, room.walk + np.abs(room.places - there), np.inf)
    if np.isfinite(cost.min()):
        for corner in room.way_to(complex(room.places.flat[cost.argmin()]))[:-1]:
            yield from _pass(play, room, corner)


def take_stand(play: Play, room: Room, spot: complex, heading: float) -> Script:
    actor = play.actor
    if abs(spot - actor.place) > SHUFFLE * actor.size:
        for corner in room.way_to(spot)[:-1]:
            yield from _pass(play, room, corner)
        yield from _turn_away(play, room, spot)
        yield from play.go_to(spot)
    moved = abs(spot - actor.place) > 0.04 * actor.size or actor.speed > 0.3 * actor.size / actor.tempo
    if moved or abs(wrap(heading - actor.heading)) > FACING:
        yield from play.obey(shuffle(spot, heading))


def step_back(play: Play, room: Room | None, to: float) -> Script:
    """Until what stands in front is `to` reference metres away."""
    actor = play.actor
    if room and (back := to - _free_ahead(play, room)) > 0.07:
        yield from play.obey(shuffle(actor.place - cmath.rect(back * actor.size, actor.heading), actor.heading))


def _turn_away(play: Play, room: Room, toward: complex) -> Script:
    """One who stands at a table turns on the spot, since walking off in a curve would brush it."""
    actor = play.actor
    if actor.speed < 0.1 * actor.size / actor.tempo and _free_ahead(play, room) < 0.6:
        yield from play.turn_to(cmath.phase(toward - actor.place), math.radians(30))


def _free_ahead(play: Play, room: Room) -> float:
    """Reference metres to the next solid, up to one."""
    actor, aheads = play.actor, np.linspace(0.1, 1, 19)
    tops = room.tops(actor.place + aheads * cmath.rect(actor.size, actor.heading))
    return float(aheads[tops > actor.floor + (KERB + 0.01) * actor.size].min(initial=1))


def _pass(play: Play, room: Room, corner: complex) -> Script:
    yield from _turn_away(play, room, corner)
    yield from play.pass_by(corner)
