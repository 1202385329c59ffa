"""Watches a prop until it flies, goes to meet it, and takes it with hands that give."""

import cmath
import math
from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.rotation import Z
from ...motion.cue import Cue
from ...motion.landmarks import hand_goal
from ...motion.parts import part_of
from ...world.steering import TICK
from ..orders.order import NOWHERE, Order
from ..play import Failure, Play, Script
from ..props.grips import needs_both_hands
from ..props.handling import keep, start_from_carrying
from ..props.interception import HANDY, Interception, interception, is_coming, run_to
from ..props.props import GRIP_DEPTH, Thing, sitting, stance
from ..reaching.reaching import Reach, arms_cue

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres and seconds.
PATIENCE = 20.0  # for a throw, unless the step sets its own time
GIVE = 0.17


def would_join(actor: "Actor") -> bool:
    """Whether a character catches what is thrown to it, without a step of its own for that."""
    is_free = not actor.meetings.why_busy(actor) and not {"arm.L", "arm.R"} <= actor.busy_parts()
    return is_free and actor.role.body.kind == "human"


def is_distracted(actor: "Actor") -> bool:
    """By a motion other than catching or dodging."""
    scripts = {act.play.assembly.script for act in actor.acts if act.play}
    return bool(scripts) and not scripts & {"catch", "dodge"}


def act(play: Play) -> Script:
    actor, wanted = play.actor, play.actor.props.get(play.step.target)
    if wanted and wanted.holder is actor and wanted.messages[-1].time > actor.now - 2 * actor.tempo:
        return  # it was caught a moment ago, unasked
    play.claim()
    both = play.step.side == "auto" and not {"arm.L", "arm.R"} & actor.busy_parts(play)
    sides, ready = "LR" if both else play.side, play.cue()
    play.claimed |= {f"arm.{side}" for side in sides}
    play.key(ready, play.phases("ready"), actor.now)
    lead = play.seconds_of("reach")
    try:
        thing, spot = yield from _meet(play, ready, wanted, lead)
    finally:
        actor.free_legs(play)

    reach, began = Reach(play, sides, f'"{thing.name}"'), actor.now
    reach.watching, reach.cue = False, arms_cue(play, sides)
    reach.homes = np.array([_ready_hand(play, side) for side in sides])
    body, message = arms_cue(play, sides), thing.messages[-1:]
    play.key(body, play.phases("reach"), began, 0.7 * max(spot.time - began, TICK))
    recovered = play.key(body, play.phases("give", "recover"), spot.time - TICK)
    _leave_to_reach(play, body, spot, sides)
    while True:
        goals = _grips(play, thing, spot, sides)
        reach.part_way(goals, min(1.12 * (actor.now - began + TICK) / (spot.time - began + TICK), 1))
        play.watch(ready, _gaze(play, thing))
        if actor.now > spot.time - TICK / 2:
            break
        yield None
    if thing.messages[-1:] != message:
        raise Failure(f'lost "{thing.name}" to someone else')
    if reach.shortfall(goals) > 0.02 * actor.size:
        raise Failure(f'can\'t get to "{thing.name}" in time. Stand the character nearer to where it flies')
    velocity = thing.velocity(actor.now - TICK)
    kept = sides if needs_both_hands(thing, actor.size) else play.side
    thing.hold(actor, play.side, goals[sides.index(play.side)], both=len(kept) == 2)
    keep(play, thing, kept)
    yield from _give(play, reach, thing, velocity, max(play.seconds_of("give"), TICK))
    ready.release("look", actor.now, recovered)
    start_from_carrying(play, thing, reach)
    yield from reach.back(recovered - actor.now)


def _leave_to_reach(play: Play, body: Cue, spot: Interception, sides: str) -> None:
    """The preset's posture is for an easy catch. For any other, the body bends as the hands need."""
    actor = play.actor
    height, away = (spot.point[2] - actor.floor) / actor.size, abs(complex(*spot.point[:2]) - actor.place) / actor.size
    if not 0.95 < height < 1.65 or away > HANDY + 0.08:
        arms = {f"arm.{side}" for side in sides}
        body.controls = {name: keys for name, keys in body.controls.items() if part_of(name.partition("/")[0]) in arms}


def _meet(
    play: Play, ready: Cue, wanted: Thing | None, lead: float
) -> Generator[None, None, tuple[Thing, Interception]]:
    """Until the hands must start for it."""
    actor, missed = play.actor, None
    give_up = actor.now + (play.step.seconds or PATIENCE * actor.tempo)
    things = [wanted] if wanted else [each for each in actor.props.things.values() if each.prop.kind == "portable"]
    while True:
        flying = [thing for thing in things if is_coming(actor, thing)]
        found = [(thing, spot) for thing in flying if (spot := interception(play, thing))]
        if found:
            thing, spot = min(found, key=lambda each: each[1].time)
            play.watch(ready, _gaze(play, thing))
            if spot.time - actor.now < lead:
                return thing, spot
            run_to(play, spot)
            missed = thing
        else:
            missed = wanted if wanted in flying else None if missed and missed.holder else missed
            if missed and not missed.is_moving(max(give_up - actor.now, TICK)):
                raise Failure(f'can\'t get to "{missed.name}" in time. Stand the character nearer to where it flies')
            if actor.now > give_up:
                name = f'"{wanted.name}"' if wanted else "anything"
                raise Failure(f"waited in vain for {name} to fly within reach. Have it thrown, or animate it")
            _wait(play, ready, things)
        yield None


def _wait(play: Play, ready: Cue, things: list[Thing]) -> None:
    """Faces the target, or else whoever holds something."""
    actor = play.actor
    rows = [thing.row for thing in things if thing.holder not in (None, actor) or len(things) == 1]
    if not rows and play.target == NOWHERE:
        return
    row = rows[0] if play.target == NOWHERE else play.target
    play.watch(ready, actor.world.sight(row))
    toward = actor.world.place[row] - actor.place
    turn = float(rotation.wrap(cmath.phase(toward) - actor.heading))
    if play.can_step and abs(turn) > math.radians(20) and abs(toward) > actor.size:
        actor.take_legs(play, Order(bearing=actor.heading + turn))


def _gaze(play: Play, thing: Thing) -> np.ndarray:
    """A little behind it, so that the head doesn't whip down as it arrives."""
    return thing.at(play.actor.now - 0.12 * play.actor.tempo).position


def _ready_hand(play: Play, side: str) -> np.ndarray:
    out = 1 if side == "L" else -1
    point = np.add((0.36, 0.19 * out, 1.12), sitting(play.actor) / play.actor.size)
    return hand_goal(point, (0.2, -out, 0.2), (1, 0, 0.3))


def _grips(play: Play, thing: Thing, spot: Interception, sides: str) -> np.ndarray:
    """On either side of it. The fingers point up for a high one, and down for a low one."""
    actor, at = play.actor, thing.at(spot.time)
    offset = at.place - complex(*stance(actor).point(sitting(actor))[:2])
    facing = cmath.phase(cmath.rect(0.5 * actor.size, actor.heading) + offset)
    forward = np.array([math.cos(facing), math.sin(facing), 0])
    lift = np.interp((at.position[2] - actor.floor) / actor.size, (0.5, 1.25, 1.9), (-0.8, 0.45, 1.6))
    goals = []
    for side in sides:
        outward = np.cross(Z, forward) * (1 if side == "L" else -1)
        depth = max(thing.prop.skin(at.turn, outward) - GRIP_DEPTH * actor.size, 0)
        goals.append(hand_goal(at.position + depth * outward, -outward, rotation.unit(forward + lift * Z)))
    return np.array(goals)


def _give(play: Play, reach: Reach, thing: Thing, velocity: np.ndarray, seconds: float) -> Script:
    """The hands go on with it and slow it down, toward a place in front of the chest."""
    actor, began = play.actor, play.actor.now
    back, caught = stance(actor).inverse, thing.placement.position
    start = back.point(caught)
    on_body = back.direction(reach.goals[:, :9].reshape(-1, 3, 3) - np.outer((1, 0, 0), caught))
    end = start + back.direction(rotation.unit(velocity)) * GIVE * actor.size
    clear = sitting(actor)[0] + 0.23 * actor.size + thing.prop.half.max()
    end[0] = max(end[0], min(clear, start[0]))
    rate = np.clip(np.linalg.norm(velocity) / (GIVE * actor.size), 3 / seconds, 0.6 / TICK)
    while actor.now < began + seconds:
        yield None
        now = stance(actor)
        vectors = now.direction(on_body)
        vectors[:, 0] += now.point(end + (start - end) * math.exp(-rate * (actor.now - began)))
        reach.hold(np.c_[vectors.reshape(-1, 9), reach.goals[:, 9]])
        thing.expect(reach.goals[reach.sides.index(play.side)])
