"""How two characters come together, and get past each other afterwards."""

import cmath
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..orders.order import Order, shuffle
from ..orders.travel import CRUISE, walk_order
from ..play import Failure, Play, Script, both
from ..reaching.room import KERB, surface_under
from ..reaching.walk import go_round_to, leave_furniture
from .bystanders import corners_to, free_sides, has_room, is_parted

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
NOTICED = 2.6  # one who stands lets the other come this near before going to meet it
SHORTEST_WALK = 0.3  # less than this is left to the other
SHOULDER_ROOM = 0.36  # that each needs beside its path
STEP_BACK = 0.2
LEVEL = 0.45  # floors that differ by more are not the same floor
SQUARE = math.radians(14)  # near enough to facing


def bearing(actor: "Actor", other: "Actor") -> float:
    return cmath.phase(other.place - actor.place) if other.place != actor.place else actor.heading


def meet(host: Play, guest: Play, gap: float) -> Script:
    """Until they stand face to face, `gap` apart."""
    one, other = host.actor, guest.actor
    size = (one.size + other.size) / 2
    is_coming = False
    if _is_obstructed(one, other.place):
        yield from leave_furniture(host, other.place)
    yield from go_round_to(host, other.row, gap)
    may_go_round = True
    while (room := abs(other.place - one.place) - gap) > 0.08 * size:
        if may_go_round and room < NOTICED * size and is_parted(one, other):
            may_go_round = is_coming = False
            yield from _go_round_bystanders(host, guest, gap)
            continue
        is_coming |= other.speed > 0.3 * other.size or 2 * SHORTEST_WALK * size < room < NOTICED * size
        toward = cmath.rect(1, bearing(one, other))
        # Each takes the share that it would cover at its present speed, so that they arrive together.
        own, others = (actor.speed + 0.1 * size for actor in (one, other))
        share = own / (own + others) if is_coming else 1.0
        one.take_legs(host, walk_order(one, one.place + toward * room * share))
        other.take_legs(guest, walk_order(other, other.place - toward * room * (1 - share)) if is_coming
                        else Order(bearing=other.unwrapped(bearing(other, one))))
        yield None
        if one.orders.arrived[[one.row, other.row]].all():
            break
    yield from both(host.halt(), guest.halt())
    one.free_legs(host)
    other.free_legs(guest)
    toward, room = bearing(one, other), abs(other.place - one.place) - gap
    if abs(room) > 0.16 * size:
        shift = cmath.rect(room / 2, toward)
        yield from both(host.obey(shuffle(one.place + shift, toward)),
                        guest.obey(shuffle(other.place - shift, toward + math.pi)))
    yield from both(host.turn_to(toward, SQUARE), guest.turn_to(toward + math.pi, SQUARE))
    if abs(one.floor - other.floor) > LEVEL * min(one.size, other.size):
        raise Failure(f'can\'t get near "{other.role.name}", who stands on another level. Bring them to one floor')


def _go_round_bystanders(host: Play, guest: Play, gap: float) -> Script:
    """The guest stays, and the host comes to it from a side that is free."""
    one, other = host.actor, guest.actor
    spot = next((spot for spot in free_sides(one, other, gap) if not _is_obstructed(other, spot)), None)
    if spot is None:
        return
    other.take_legs(guest, Order(bearing=other.unwrapped(cmath.phase(spot - other.place))))
    for corner in corners_to(one, other, spot):
        yield from host.pass_by(corner)
    yield from host.go_to(spot)


def nearly_met(one: "Actor", other: "Actor", gap: float) -> bool:
    """Whether they are on their last step, so that hands may start to rise."""
    astray = (actor.unwrapped(bearing(actor, to)) - actor.heading for actor, to in ((one, other), (other, one)))
    near = abs(abs(other.place - one.place) - gap) < SHORTEST_WALK * (one.size + other.size) / 2
    is_level = abs(one.floor - other.floor) <= LEVEL * min(one.size, other.size)
    return near and is_level and max(map(abs, astray)) < 2 * SQUARE


def take_leave(host: Play, guest: Play) -> Script:
    """Each steps back, unless one has further to go. If that is past the other, it walks round."""
    pairs = ((host, guest.actor), (guest, host.actor))
    if not (host.walks_on or guest.walks_on):
        yield from both(*(_step_back(play) for play in (host, guest)))
        return
    blocked = [(play, other, goal) for play, other in pairs if (goal := _goal_beyond(play, other)) is not None]
    clearance = SHOULDER_ROOM * (host.actor.size + guest.actor.size)
    for play, other, goal in blocked:
        actor = play.actor
        ahead = other.place - actor.place
        left = 1j * cmath.rect(clearance, bearing(actor, other))
        if len(blocked) == 2:
            beside = actor.place + (0.8 * ahead + left) / 2
        else:
            beside = other.place - 0.3 * ahead + (left if ((goal - actor.place) / ahead).imag >= 0 else -left)
        order = walk_order(actor, beside)
        actor.take_legs(play, replace(order, exit_speed=order.cruise))
    passing = {play: bearing(play.actor, other) for play, other, _ in blocked}
    while passing:
        yield None
        for play in [play for play in passing if play.actor.orders.arrived[play.actor.row]]:
            actor, onward = play.actor, passing.pop(play)
            actor.take_legs(play, Order(bearing=actor.unwrapped(onward), cruise=actor.walk_speed))


def _step_back(play: Play) -> Script:
    actor = play.actor
    back = -cmath.rect(STEP_BACK * actor.size, actor.heading)
    if not _is_obstructed(actor, actor.place + 2.5 * back) and has_room(actor, actor.place + back):
        yield from play.obey(shuffle(actor.place + back, actor.heading))


def _is_obstructed(actor: "Actor", place: complex) -> bool:
    """Whether furniture or a drop lies on the first stretch of the straight way there, or close beside it."""
    if actor.orders.slopes.ground.is_level:
        return False
    length, way = min(abs(place - actor.place), NOTICED * actor.size), cmath.rect(1, cmath.phase(place - actor.place))
    heights = [[surface_under(actor, actor.place + way * complex(along, aside * actor.size), actor.floor + actor.size)
                for along in np.linspace(0, length, 16)] for aside in (-0.22, 0, 0.22)]
    return bool(np.abs(np.diff(heights)).max() > KERB * actor.size)


def _goal_beyond(play: Play, other: "Actor") -> complex | None:
    """Where the next step leads, if the straight way there runs into the other."""
    actor, step, world = play.actor, play.following, play.actor.world
    if step is None or step.motion not in CRUISE or step.target == other.role.name:
        return None
    if step.target in world.curves.spans:
        goal = complex(world.curves.point(np.array(world.curves.spans[step.target][1])))
    elif step.target:
        goal = complex(world.place[world.rows[step.target]])
    else:
        goal = actor.place + cmath.rect(step.distance or NOTICED * actor.size, actor.heading)
    way = goal - actor.place
    met = (other.place - actor.place) * cmath.rect(1, -cmath.phase(way))
    return goal if 0 < met.real < abs(way) and abs(met.imag) < SHOULDER_ROOM * (actor.size + other.size) else None
