"""Gets down from what a character has climbed, when its way leads over the edge. Reference metres and seconds."""

import cmath
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import raised
from ...body.skeleton import SIDES
from ...motion.gait import ANKLE_SETBACK, GRAVITY, LEG
from ...motion.legs.ascent import Ascent, Foothold
from ...motion.legs.footsteps import OUTWARD, TOE_OUT
from ...world.ground import STEP_UP
from ...world.steering import SLOW_DOWN, TICK
from ..furniture.approach import LAST_STEP
from ..furniture.faces import Face
from ..furniture.leaning import lean, standing_hips
from ..orders.order import NOWHERE
from ..orders.orders import SIDEWAYS
from ..play import Play, Script
from ..posture import Committed

if TYPE_CHECKING:
    from ..actor import Actor

BRINK, CLEAR = 0.2, 0.45  # from the rim to where it takes off, and to where it lands
SPRING = 1.5  # the feet's speed upward
FEET_APART = 0.2
PATIENCE = 3.0  # for coming to stand at the brink


@dataclass(frozen=True)
class Perch:
    """The top of something that was climbed."""

    play: Play  # of the climb
    face: Face
    foot: float  # the height that it was climbed from

    def nearest(self, place: complex, margin: float = 0.0) -> complex:
        """The point on the top that is nearest to `place`, and no nearer than `margin` to the rim."""
        face, half = self.face, self.face.depth / 2
        inward, spare = ((place - face.middle) / face.inward).real, max(half - margin, 0)
        return face.abreast(place, margin) + face.inward * min(max(inward, half - spare), half + spare)

    def holds(self, place: complex, margin: float = 0.0) -> bool:
        return abs(self.nearest(place, margin) - place) < 1e-6


def perches_at_level(actor: "Actor") -> list[Perch]:
    return [perch for perch in actor.perches if abs(perch.face.top - actor.floor) < 0.05 * actor.size]


def watch_edges(actor: "Actor") -> Script:
    """Runs for as long as the character is as high as something that it has climbed."""
    while perches := perches_at_level(actor):
        for perch in perches:
            is_free = not isinstance(actor.posture, Committed) or actor.posture.end <= actor.now
            if is_free and not actor.seated and perch.holds(actor.place) and (rim := _crossing(actor, perch)):
                yield from _get_down(actor, perch, *rim)
        yield None


def _crossing(actor: "Actor", perch: Perch) -> tuple[complex, complex] | None:
    """Where its order is about to take it over the rim, and which way is out there."""
    orders, world, row, size = actor.orders, actor.world, actor.row, actor.size
    target = orders.target[row]
    if orders.on_curve[row]:
        way = complex(world.curves.point(np.minimum(orders.along[row] + size, orders.curve_end[row]))) - actor.place
    elif target != NOWHERE or orders.to_point[row] or orders.shuffling[row]:
        way = complex(orders.point[row] if target == NOWHERE else world.place[target]) - actor.place
    elif orders.cruise[row] > 0:
        way = cmath.rect(10 * size, actor.heading)
    else:
        return None
    solid = target != NOWHERE and not orders.on_curve[row]
    room = (float(world.distance(actor.place, target)) if solid else abs(way)) - orders.gap[row]
    forward = cmath.rect(1, cmath.phase(way))
    if abs(cmath.phase(forward / cmath.rect(1, actor.heading))) > 0.3 and perch.holds(actor.place, 0.7 * BRINK * size):
        return None  # it is still turning
    braking = actor.speed**2 / (2 * orders.movers.limit(SLOW_DOWN)[row])
    ahead = actor.place + forward * np.linspace(0, max(min(room, braking + 1.3 * BRINK * size), 0), 20)
    beyond = next((place for place in ahead.tolist() if not perch.holds(place)), None)
    if beyond is None:
        return None
    rim = perch.nearest(beyond)
    return rim, (beyond - rim) / abs(beyond - rim)


def _get_down(actor: "Actor", perch: Perch, rim: complex, outward: complex) -> Script:
    size, top, ground = actor.size, perch.face.top, actor.orders.slopes.ground
    landing = rim + CLEAR * size * outward
    found = (ground.find(landing, near, LEG * size) for near in (top, perch.foot))
    floor = next((height for height in found if height is not None), None)
    if floor is None:
        floor = perch.foot
        ground.add(landing + size * outward * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]), floor)
    if top - floor > STEP_UP * LEG * size:  # anything lower is walked off
        yield from _come_to(actor, perch.nearest(rim, BRINK * size))
        yield from _hop(perch.play, landing, floor)


def _come_to(actor: "Actor", brink: complex) -> Script:
    give_up = actor.now + PATIENCE * actor.tempo
    while actor.now < give_up and (abs(actor.place - brink) > 0.03 * actor.size or actor.speed > 0.2 * actor.size):
        actor.commit(give_up + TICK, actor.place if actor.orders.movers.speed[actor.row] > 0 else brink)
        yield None


def _hop(play: Play, landing: complex, floor: float) -> Script:
    actor, cue = play.actor, play.cue()
    play.cues.remove(cue)
    size, tempo, brink, top = actor.size, actor.tempo, actor.place, actor.floor
    forward, stood = cmath.rect(size, actor.heading), standing_hips(actor.reference_body)
    flight = (SPRING + math.sqrt(SPRING**2 + 2 * GRAVITY * (top - floor) / size)) / GRAVITY
    clock = actor.now + LAST_STEP * tempo

    def hips(phase: str, share: float, height: float, bent: float, degrees: float, seconds: float = 0.0) -> float:
        nonlocal clock
        start = clock
        clock = max(play.key(cue, play.phases(phase), start, seconds * tempo), start + max(seconds, 0.15) * tempo)
        cue.move("hips@world", start, clock, raised(brink + share * (landing - brink), height + (stood - bent) * size))
        lean(cue, start, clock, degrees)
        return clock

    lift = hips("crouch at the edge", -0.08, top, 0.22, 36) + 0.16 * tempo
    hips("hop", 0.32, top, -0.04, 16, 0.16 + 0.25 * flight)
    land = hips("drop", 0.86, floor, 0.08, 14, 0.75 * flight)
    hips("absorb", 0.9, floor, 0.36, 40)
    end = max(hips("straighten", 1, floor, 0, 0), lift + abs(landing - brink) / size / (1.4 * SIDEWAYS) * tempo)
    cue.release("hips@world", end - 0.3 * tempo, end + 0.1 * tempo)

    footholds = []
    for index, (side, out) in enumerate(zip(SIDES, OUTWARD, strict=True)):
        stance = complex(-ANKLE_SETBACK, out * FEET_APART / 2) * forward
        control = f"foot.{side}@world"
        cue.follow(control, lift, (*raised(brink + stance, top), 0), 0)
        for share, along, heel in ((0.25, 0.25, 30), (0.5, 0.7, 15), (0.75, 0.95, 20)):
            height = top + size * share * flight * (SPRING - GRAVITY * share * flight / 2)
            place = brink + stance + along * (landing - brink)
            cue.follow(control, lift + share * (land - lift), (*raised(place, height), heel))
        cue.follow(control, land, (*raised(landing + stance, floor), 0))
        cue.release(control, land + 0.1 * tempo, land + 0.3 * tempo)
        footholds.append(
            Foothold(index, lift / tempo, land / tempo, (landing + stance) / size, actor.heading + out * TOE_OUT))
    cue.ascent, cue.end = Ascent(lift / tempo, end / tempo, floor / size, tuple(footholds)), end

    actor.commit(end, brink)
    yield from play.until(lift - 0.1 * tempo)
    actor.commit(end, landing)
    actor.orders.slopes.lift(actor.row, floor, math.ceil(end / TICK))
    yield from play.until(end)
