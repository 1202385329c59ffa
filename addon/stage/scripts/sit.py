"""Goes to a seat, turns its back on it and sits down. Without one, it sits on the ground."""

import cmath
from dataclasses import replace

from ...body.plane import raised
from ..furniture.approach import A_FEW_STEPS, take_place, walk_round
from ..furniture.faces import Face
from ..furniture.seating import HIGHEST_SEAT, LOWEST_SEAT, Seated, SeatFit, standing_room
from ..orders.order import NOWHERE, Order
from ..play import Failure, Play, Script
from ..props.props import Thing
from ..reaching.room import surface_under

# Reference metres.
TURNING_ROOM = 0.24  # further out than it will stand, so that the toes swing clear of the seat
HALF_HIPS = 0.24
ELBOW_ROOM = 0.56  # between two on a bench


def act(play: Play) -> Script:
    play.claim()
    actor, thing = play.actor, play.actor.props.get(play.step.target)
    face = _front(play, thing) if thing else None
    if thing is None or face is None or _height(play, face) < LOWEST_SEAT:
        yield from _sit_on_the_ground(play)
        return
    if _height(play, face) > HIGHEST_SEAT:
        raise Failure(f'can\'t sit on "{thing.name}", which is too high. Lower it, or climb it')
    taken = thing.user = thing.user if isinstance(thing.user, list) else []
    edge = _free_place(play, face, taken)
    taken.append(edge)
    seated = None
    try:
        yield from _back_up(play, face, edge)
        seated = Seated(play, SeatFit.of(play, (face.top - actor.floor) / actor.size, face.depth / actor.size))
        seated.on_leaving = lambda: taken.remove(edge)
        yield from seated.sit()
    finally:
        if seated is None or actor.posture is not seated:
            taken.remove(edge)


def _sit_on_the_ground(play: Play) -> Script:
    actor = play.actor
    if play.target != NOWHERE:
        there, person = complex(actor.world.place[play.target]), actor.world.targets[play.target].kind == "person"
        gap = 1.5 * actor.world.natural_gap(play.target, actor.size) * person
        if abs(there - actor.place) > gap:
            yield from play.go_to(there - cmath.rect(gap, cmath.phase(there - actor.place)))
    yield from play.halt()
    yield from take_place(play, actor.place, actor.heading)
    yield from Seated(play, SeatFit.of(play, 0, 0)).sit()


def _front(play: Play, thing: Thing) -> Face:
    seat, at = thing.prop.seat, thing.placement
    if seat is None:
        return Face.nearest(play.actor, thing.row)
    surface = at.point(seat.surface)
    if not seat.has_back:
        return replace(Face.nearest(play.actor, thing.row), top=surface[2])
    front = cmath.rect(1, cmath.phase(complex(*at.direction(seat.front)[:2])))
    return Face(complex(*surface[:2]) + seat.depth * front, -front, seat.width, 2 * seat.depth, surface[2])


def _height(play: Play, face: Face) -> float:
    actor = play.actor
    return (face.top - surface_under(actor, face.middle - 0.3 * actor.size * face.inward, face.top)) / actor.size


def _free_place(play: Play, face: Face, taken: list[complex]) -> complex:
    """The nearest point on the front edge that leaves the others their room."""
    actor = play.actor
    apart, margin = ELBOW_ROOM * actor.size, HALF_HIPS * actor.size
    wishes = [actor.place, *(other + out * 1j * face.inward * apart for other in taken for out in (1, -1))]
    free = [place for place in (face.abreast(wish, margin) for wish in wishes)
            if all(abs(place - other) > 0.9 * apart for other in taken)]
    if not free:
        raise Failure(f'can\'t sit on "{play.step.target}", which is taken. Give it another seat')
    return min(free, key=lambda place: abs(place - actor.place))


def _back_up(play: Play, face: Face, edge: complex) -> Script:
    actor, glance = play.actor, play.cue()
    place, heading = edge - standing_room(play) * actor.size * face.inward, cmath.phase(-face.inward)
    glance.move("look", actor.now, actor.now + 0.6 * actor.tempo, raised(edge + face.inward * face.depth / 2, face.top))
    if abs(place - actor.place) > A_FEW_STEPS * actor.size:
        yield from walk_round(play, place - TURNING_ROOM * actor.size * face.inward, play.target)
    # The turn runs on into the steps back.
    bearing = actor.unwrapped(heading)
    actor.take_legs(play, Order(bearing=bearing))
    while abs(bearing - actor.heading) > 1.3 and actor.legs is play:
        yield None
    glance.end = actor.now
    while abs(bearing - actor.heading) > 0.5 and actor.legs is play:
        yield None
    yield from take_place(play, place, heading)
    actor.free_legs(play)
