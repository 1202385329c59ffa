"""Slides a crate or a cart over the floor, under both hands. Reference metres, unless they are of the world."""

import cmath
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from ...body.plane import raised
from ...body.rotation import Z
from ...body.skeleton import SIDES
from ...motion.cue import Cue
from ...motion.gait import LEG
from ...motion.landmarks import arm_length, hand_goal
from ...world.props.prop import Placement
from ..orders.order import shuffle
from ..play import Failure, Play, Script
from ..props.props import Thing
from .approach import take_place
from .faces import PALM_GAP, Face
from .leaning import lean, lean_for, trunk_length

if TYPE_CHECKING:
    from ..actor import Actor

USUAL_DISTANCE = 1.2
LOWEST = 0.35
HANDS_APART, WIDEST_HELD = 0.42, 1.05

Hold = Literal["rim", "face", "sides"]


@dataclass(frozen=True)
class Effort:
    way: int  # 1 away from the body, and -1 toward it
    speed: float
    hips_ahead: float  # of the feet
    least_lean: float  # degrees
    stretch: float  # share of the arms' length
    beyond: float  # what hands and shoulders add to that
    highest_rim: float  # of a taller thing the hands can't use the top


PUSH = Effort(1, 0.55, 0.18, 30, 0.9, 0.04, 1.08)
PULL = Effort(-1, 0.45, -0.16, 8, 0.98, 0.125, 1.35)


def slide(play: Play, effort: Effort) -> Script:
    play.claim()
    actor, size, thing = play.actor, play.actor.size, _thing(play)
    face = Face.nearest(actor, thing.row)
    top = (face.top - actor.floor) / size
    if top < LOWEST:
        raise Failure(f'can\'t move "{thing.name}", which is too low. Use Pick Up or Kick')

    hold, hands = _hold(thing, face, effort, top, size)
    hips, degrees, away = _stance(actor, face, effort, hold, hands)
    start, heading = face.middle - away * size * face.inward, cmath.phase(face.inward)
    yield from take_place(play, start, heading, thing.row, settles=False)
    direction, at = effort.way * face.inward, thing.placement
    distance = _clear_way(play, thing, direction)

    cue = play.cue()
    grips = {side: _grip(face, side, size, actor.floor, hands, hold) for side in SIDES}
    yield from play.until(_take_hold(play, cue, face, effort, grips, hips, degrees))

    start, moved = actor.place, np.zeros(3)
    order = shuffle(start + distance * direction, heading, effort.speed * play.step.pace * size / actor.tempo)
    try:
        for _ in play.obey(order):
            moved = raised(direction * ((actor.place - start) / direction).real)
            thing.follow(actor, Placement(at.position + moved, at.turn))
            for side, grip in grips.items():
                cue.follow(f"hand.{side}@world", actor.now, _moved(grip, moved))
            yield None
    except GeneratorExit:  # hands that stopped dead with the crate would jerk the arms
        for side, grip in grips.items():
            cue.follow(f"hand.{side}@world", actor.now + 0.5 * actor.tempo, _off(_moved(grip, moved), face, 0.2 * size))
        raise
    yield from _let_go(play, cue, face, effort, {side: _moved(grip, moved) for side, grip in grips.items()})


def _stance(actor: "Actor", face: Face, effort: Effort, hold: Hold, hands: float) -> tuple[float, float, float]:
    """The height of the hips, the degrees of lean, and how far from the face the feet stand."""
    spread = max(face.half_width / actor.size - HANDS_APART / 2, 0) * (hold == "sides")
    hips = float(np.interp(hands, (0.4, 0.9), (0.7, 0.86 if effort.way > 0 else 0.81)))
    arm = effort.stretch * arm_length(actor.reference_body, "R")
    degrees = lean_for(actor, hands + 0.74 * arm - hips, effort.least_lean)
    shoulders = complex(effort.hips_ahead, hips) + 1j * cmath.rect(trunk_length(actor), -math.radians(degrees))
    away = shoulders.real + math.sqrt(max(arm**2 - (shoulders.imag - hands) ** 2 - spread**2, 0.04))
    away += effort.beyond * (1 if hold == "rim" and hands > 0.7 else 0.5)
    return hips, degrees, away


def _take_hold(
    play: Play, cue: Cue, face: Face, effort: Effort, grips: dict[str, np.ndarray], hips: float, degrees: float
) -> float:
    """Returns when the thing budges."""
    actor, size, began = play.actor, play.actor.size, play.actor.now
    touches = play.key_phase(cue, "take_hold", began, at_least=0.3)
    budges = play.key_phase(cue, "strain", touches, at_least=0.1)
    lean(cue, began, touches, degrees + 14 * (effort.way < 0))
    lean(cue, touches, budges, degrees)
    cue.move("hips/up", began, touches, 0.75 * (hips - LEG - actor.reference_body.ankle_height))
    cue.move("hips/up", touches, budges, hips - LEG - actor.reference_body.ankle_height)
    cue.move("hips/forward", began, touches, effort.hips_ahead - (0.04 if effort.way > 0 else -0.09))
    cue.move("hips/forward", touches, budges, effort.hips_ahead)
    for side, grip in grips.items():
        hovering = _off(grip, face, 0.13 * size)
        cue.follow(f"hand.{side}@world", began, _near(hovering, actor), 0)
        cue.follow(f"hand.{side}@world", began + 0.75 * (touches - began), hovering)
        cue.follow(f"hand.{side}@world", touches, grip)
        cue.follow(f"hand.{side}@world", budges, grip)
    return budges


def _let_go(play: Play, cue: Cue, face: Face, effort: Effort, grips: dict[str, np.ndarray]) -> Script:
    actor = play.actor
    rests = actor.now + 0.15 * actor.tempo
    done = play.key_phase(cue, "let_go", rests, at_least=0.2)
    for side, grip in grips.items():
        hovering = _off(grip, face, 0.16 * actor.size)
        cue.move(f"hand.{side}@world", rests, (rests + done) / 2, hovering)
        cue.follow(f"hand.{side}@world", done + 0.5 * (done - rests), _near(hovering, actor), 0)
    cue.move("hips/forward", rests, done, 0.3 * effort.hips_ahead)
    yield from play.until(rests + 0.3 * (done - rests))


def _thing(play: Play) -> Thing:
    thing = play.actor.props.get(play.step.target)
    if thing is None or thing.prop.kind != "portable":
        raise Failure(f'can\'t move "{play.step.target}", which is not portable. Mark it so in the Props panel')
    if thing.holder:
        raise Failure(f'can\'t move "{thing.name}", which {thing.holder.role.name} is holding')
    return thing


def _clear_way(play: Play, thing: Thing, direction: complex) -> float:
    """The distance asked for, in the world's units, or as much of it as walls and furniture leave."""
    actor, at, way = play.actor, thing.placement, raised(direction)
    wanted = room = play.step.distance or USUAL_DISTANCE * actor.size
    knees = raised(actor.place, actor.floor + 0.4 * actor.size)
    for origin, bulk in ((at.position, thing.prop.extent(at.turn, way)), (knees, 0.35 * actor.size)):
        if hit := actor.props.cast(origin, way, wanted + bulk):
            room = min(room, hit[0] - bulk)
    if room < min(wanted, 0.1 * actor.size):
        raise Failure(f'can\'t move "{thing.name}", because the scenery is in the way. Start from another side')
    if room < wanted:
        actor.warn(play.step, "stops short, because the scenery is in the way")
    return room


def _hold(thing: Thing, face: Face, effort: Effort, top: float, size: float) -> tuple[Hold, float]:
    """How the hands take it, and at what height."""
    if effort.way < 0 and face.half_width < WIDEST_HELD / 2 * size and top > 0.6:
        return "sides", min(top - 0.08, 1.05)
    if top < effort.highest_rim:
        return "rim", top
    if effort.way < 0:
        raise Failure(f'can\'t pull "{thing.name}", which is too wide and tall to get hold of. Push it')
    return "face", min(top - 0.1, 1.3)


def _grip(face: Face, side: str, size: float, floor: float, hands: float, hold: Hold) -> np.ndarray:
    height = floor + hands * size
    out, inward = 1j * face.inward * (1 if side == "L" else -1), raised(face.inward)
    if hold == "sides":
        place = face.middle + out * (face.half_width + PALM_GAP * size) + 0.02 * size * face.inward
        return hand_goal(raised(place, height), raised(-out), inward - 0.4 * Z, 20)
    place = face.middle + out * min(HANDS_APART / 2 * size, 0.75 * face.half_width)
    if hold == "rim":
        return hand_goal(raised(place, height + PALM_GAP * size) + 0.03 * size * inward, -Z, inward, 15)
    # Low down, the wrist can't bend far enough to lay the palm flat.
    gap = np.interp(hands, (1.0, 1.3), (0.034, 0.004))
    return hand_goal(raised(place, height) - gap * size * inward, inward, Z + raised(0.25 * out), 20)


def _off(grip: np.ndarray, face: Face, distance: float) -> np.ndarray:
    """A hand on its way to a grip, with the wrist still nearly straight."""
    inward = raised(face.inward)
    return hand_goal(grip[:3] - distance * (inward + 0.5 * grip[5] * Z), grip[3:6] - Z, grip[6:9] + inward, grip[9])


def _near(goal: np.ndarray, actor: "Actor") -> np.ndarray:
    """The same hand by the waist, where an upright body can reach it."""
    forward = cmath.rect(1, actor.heading)
    aside = ((complex(*goal[:2]) - actor.place) / forward).imag
    place = actor.place + forward * complex(0.2 * actor.size, aside)
    return np.concatenate([raised(place, actor.floor + 0.95 * actor.size), goal[3:]])


def _moved(goal: np.ndarray, by: np.ndarray) -> np.ndarray:
    return np.concatenate([goal[:3] + by, goal[3:]])
