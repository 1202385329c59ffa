"""Goes to a door's handle and swings it open, pushing or pulling as its hinge demands. It ends in the doorway."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from ...body.easing import smoothstep
from ...body.plane import distances_along, flat, raised
from ...world.props.prop import Door
from ..furniture.approach import take_place
from ..orders.order import Order, shuffle
from ..play import Failure, Play, Script
from ..props.props import Thing
from ..reaching.reaching import Reach

STATIONS = 60
LEAST_SWING = math.radians(15)
LOOK_AHEAD = 0.2  # reference metres along its way


@dataclass(frozen=True)
class Technique:
    """Each row goes evenly from the door shut to open. Angles are degrees, and lengths reference metres."""

    swing: float
    speed: float
    distance: tuple[float, ...]  # of the body from the hand
    bearing: tuple[float, ...]  # 0 is straight out from the door's edge, and 90 square to its face
    heading: tuple[float, ...]  # from straight through the doorway, away from the hinge


PUSH = Technique(88, 0.52, (0.48, 0.54, 0.6, 0.6), (120, 144, 143, 134), (18, 32, 30, 10))
PULL = Technique(88, 0.6, (0.48, 0.52, 0.58), (66, 16, -32), (10, 30, 36))


def act(play: Play) -> Script:
    actor, thing = play.actor, play.actor.props.get(play.step.target)
    if thing is None or thing.prop.door is None:
        raise Failure(f'can\'t open "{play.step.target}", which is no door. Mark it as one in the Props panel')
    way = _Way(play, thing, thing.prop.door)
    if way.is_open:
        return
    if play.step.side == "auto":
        play.side = way.hinge_side
    play.claim()
    if thing.user is not None:
        raise Failure(f'can\'t open "{thing.name}", which another is opening. Let it wait for its turn')
    thing.user = play
    try:
        yield from _swing(play, thing, way)
    finally:
        thing.user = None
    if way.technique is PULL:
        speed = actor.walk_speed
        yield from play.obey(Order(point=way.past_the_edge, to_point=True, cruise=speed, exit_speed=speed,
                                   gap=0.12 * actor.size))
        yield from play.obey(Order(point=way.doorway, to_point=True, cruise=speed, exit_speed=speed * play.walks_on,
                                   gap=0.1 * actor.size))


def _swing(play: Play, thing: Thing, way: "_Way") -> Script:
    actor, reach = play.actor, Reach(play, name=f'the handle of "{thing.name}"')
    yield from take_place(play, way.places[0], way.headings[0], settles=False)
    fingers, began = play.cue(), actor.now
    seconds = max(play.key(fingers, play.phases("reach", "grip"), began) - began, 0.3 * actor.tempo)
    yield from reach.to(lambda: way.grip(thing.angle), seconds)
    unlatched = play.key(fingers, play.phases("unlatch"), actor.now)
    yield from reach.follow(lambda: way.grip(thing.angle), unlatched - actor.now)

    reach.watching, station = False, 0.0
    if reach.cue:
        reach.cue.release("look", actor.now, actor.now + 0.7 * actor.tempo)
    speed = way.technique.speed * min(play.step.pace, 1.5) * actor.size / actor.tempo
    while station < STATIONS - 1.3:
        station = way.passed(actor.place, station)
        thing.swing(actor, way.at(way.angles, station).real)
        reach.hold(way.grip(thing.angle))
        ahead = way.ahead(station, LOOK_AHEAD * actor.size)
        actor.take_legs(play, shuffle(way.at(way.places, ahead), way.at(way.headings, ahead).real, speed))
        yield None
    actor.free_legs(play)
    seconds = max(play.key(fingers, play.phases("let_go"), actor.now) - actor.now, 0.2 * actor.tempo)
    began, grip = actor.now, way.grip(thing.angle)
    yield from reach.follow(lambda: grip + way.retreat * smoothstep(actor.now - began, 0.2 * seconds, seconds), seconds)
    fingers.end = actor.now
    if way.technique is PULL:  # left to fall, the arm would swing into the door's edge
        yield from reach.back(seconds)
    if reach.cue:
        reach.cue.end = actor.now


class _Way:
    """Where the body is, and how it faces, at each of the door's angles. The door follows the body."""

    def __init__(self, play: Play, thing: Thing, door: Door) -> None:
        actor, shut = play.actor, thing.swung(0.0)
        self._thing, self._door = thing, door
        hinge, handle = (complex(*shut.point(own)[:2]) for own in (door.hinge, door.handle))
        across = cmath.rect(1, cmath.phase(handle - hinge))
        self._side = side = 1 if ((actor.place - hinge) / across).imag > 0 else -1  # of the angles that come at it
        self.hinge_side = "R" if side > 0 else "L"

        toward, away = (abs(limit) for limit in door.swing[::-side])
        pushes = side * thing.angle < LEAST_SWING and (away >= min(toward, 1.3) or side * thing.angle < -LEAST_SWING)
        self.technique = technique = PUSH if pushes else PULL
        sign, most = (-side, away) if pushes else (side, toward)
        if most < LEAST_SWING:
            raise Failure(f'can\'t open "{thing.name}", which has no room to swing. Widen its swing in the Props panel')
        widest = min(most, math.radians(technique.swing))
        self.is_open = sign * thing.angle > widest - LEAST_SWING / 2
        self.angles = np.linspace(thing.angle, sign * widest, STATIONS)

        distance, bearing, heading = (
            np.interp(np.degrees(np.abs(self.angles)), np.linspace(0, technique.swing, len(row)), row)
            for row in (technique.distance, technique.bearing, technique.heading))
        if pushes:  # a big body must keep to the middle of the doorway, and a small one can give the leaf more room
            bearing += np.interp(abs(handle - hinge) / actor.size, (0.62, 0.82, 1.2), (3, 0, -14))
        # The higher the handle, the nearer one must stand.
        grips = np.array([self.grip(angle) for angle in self.angles])
        distance *= np.interp((grips[0, 2] - actor.floor) / actor.size, (1.5, 1.9), (1, 0.7)) * actor.size
        self.places = flat(grips) + distance * across * np.exp(1j * (self.angles + side * np.radians(bearing)))
        self.headings = cmath.phase(-1j * side * across) + side * np.radians(heading)
        self._lengths = distances_along(self.places)
        self.doorway = hinge + 0.6 * (handle - hinge)
        # A hand leaves a pushed door by its face, and a pulled one round its edge.
        off = complex(-0.12, 0.14 * side) if pushes else complex(0.26, 0.02 * side)
        self.retreat = raised(off * actor.size * across * cmath.rect(1, self.angles[-1]))
        self.past_the_edge = complex(*grips[-1, :2]) + across * complex(
            max(0.58 * actor.size, 0.65 * abs(handle - hinge)), 0.15 * side * actor.size)

    def grip(self, angle: float) -> np.ndarray:
        door = self._door
        return self._thing.swung(angle).point(door.handle + self._side * door.stand_off * door.normal)

    def passed(self, place: complex, station: float) -> float:
        """How far along a body at `place` has come."""
        here, onward = self.at(self.places, station), self.at(self.places, station + 1)
        gained = ((place - here) / cmath.rect(1, cmath.phase(onward - here))).real
        return self.ahead(station, max(gained, 0))

    def ahead(self, station: float, distance: float) -> float:
        return float(np.interp(self.at(self._lengths, station).real + distance, self._lengths, np.arange(STATIONS)))

    @staticmethod
    def at(values: np.ndarray, station: float) -> complex:
        return complex(np.interp(station, np.arange(STATIONS), values))
