"""What sitting, climbing, sliding things and opening doors share: boxes, the way to them, and leaning over them."""

import cmath
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..body.body import Body
from ..body.plane import raised
from ..body.rotation import Z, wrap
from ..motion.cue import Cue
from ..motion.gait import LEG
from .orders import NOWHERE, Order, shuffle
from .play import Failure, Play, Script
from .reaching.room import RADIUS, Room

if TYPE_CHECKING:
    from .actor import Actor

# Reference metres and seconds.
A_FEW_STEPS = 0.55  # nearer than this, nobody turns round to walk
LEAD_IN = 0.6  # a walk lines up from this far back
LAST_STEP = 0.25  # the feet come to rest a little after the body
PALM_GAP = 0.012  # keeps a flat hand out of what it lies on
LEAN = {"hips/flex": 0.65, "spine/flex": 0.3, "chest/flex": 0.2, "neck/flex": -0.35, "head/flex": -0.15}


@dataclass(frozen=True)
class Face:
    """One upright side of a box."""

    middle: complex
    inward: complex
    half_width: float
    depth: float  # of the box behind it
    top: float

    @classmethod
    def nearest(cls, actor: "Actor", row: int) -> "Face":
        world = actor.world
        thing = next((thing for thing in actor.props.things.values() if thing.row == row), None)
        axis = cmath.rect(1, world.yaw[row])
        centre, half = complex(world.place[row]), complex(world.half[row])
        top = world.height[row] + world.targets[row].half_height
        if thing:  # its box takes in its children
            at = thing.placement
            x, y, z = (thing.prop.extent(at.turn, way) for way in (raised(axis), raised(1j * axis), Z))
            centre, half, top = at.place, complex(x, y), at.position[2] + z
        sides = [(out * axis, half.real, half.imag) for out in (1, -1)]
        sides += [(out * 1j * axis, half.imag, half.real) for out in (1, -1)]
        outward, reach, across = max(sides, key=lambda side: ((actor.place - centre) / side[0]).real - side[1])
        return cls(centre + reach * outward, -outward, across, 2 * reach, float(top))

    def abreast(self, place: complex, margin: float) -> complex:
        """The point on it that is nearest to `place`, and no nearer than `margin` to a corner."""
        spare = max(self.half_width - margin, 0)
        return self.middle + 1j * self.inward * min(max(((place - self.middle) / self.inward).imag, -spare), spare)

    @property
    def corners(self) -> np.ndarray:
        """Of the box's top."""
        left = 1j * self.half_width
        return self.middle + self.inward * np.array([left, -left, self.depth - left, self.depth + left])


def standing_hips(body: Body) -> float:
    """Their height on a reference body, whose knees are never quite straight."""
    return LEG + body.ankle_height - 0.004


def trunk_length(actor: "Actor") -> float:
    """From hips to shoulders, in reference metres."""
    joints = ("spine", "chest", "upper_chest", "shoulder.R", "upper_arm.R")
    return float(sum(actor.reference_body.offset(joint)[2] for joint in joints))


def lean_for(actor: "Actor", shoulders_above_hips: float, least: float) -> float:
    """In degrees."""
    return max(math.degrees(math.acos(np.clip(shoulders_above_hips / trunk_length(actor), 0, 1))), least)


def lean(cue: Cue, start: float, end: float, degrees: float) -> None:
    """Tips the trunk forward, and keeps the head up."""
    for control, share in LEAN.items():
        cue.move(control, start, end, share * degrees)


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
