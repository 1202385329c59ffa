"""Throws what is held, or fetches the target and throws that. With empty hands it mimes."""

import cmath
import math
from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.rotation import X, Z
from ...motion.cue import Cue
from ...world.props.prop import Placement
from ...world.steering import TICK
from ..play import Failure, Play, Script, both
from ..props.aim import ahead, aim_point, lob, receiver
from ..props.handling import fetch, hands_on, held, use_holding_hand
from ..props.props import Thing, sitting, stance
from ..props.rehearsal import Rehearsal, new_draft, perform
from . import catch

# Each style's phases are named for it. Degrees that it lobs by, and the speed that its "release" is timed for.
STYLES = {"overarm": (22, 8.5), "underarm": (42, 4.8), "both hands": (27, 6.0)}
TOSS = 3.6  # reference metres; nearer than this, one hand throws underarm
UNAIMED = 6.0
PATIENCE = 5.0  # seconds for a busy partner to get ready
BALL_WIDTH = 0.11  # from the middle to either hand, as the preset has it
EARLIEST = 0.8  # share of "release" before which the hand never lets go
ROOM = 0.75  # that a stride needs
SPIN = 7.0  # radians a second


def act(play: Play) -> Script:
    actor, name = play.actor, receiver(play)
    thing, in_hand = actor.props.get(play.step.target), held(play)
    if thing is None or thing.prop.kind != "portable":
        thing = in_hand
    elif thing.holder is not actor and in_hand and name is None:  # one with a full hand throws that, at the target
        name, thing = thing.name, in_hand
    elif thing.holder is not actor:
        yield from fetch(play, thing)
        yield from play.until(actor.now + 0.1 * actor.tempo)
    catcher = next((other for other in actor.cast if other.role.name == name), None)
    give_up = actor.now + PATIENCE * actor.tempo
    while catcher and name == play.step.partner and catch.is_distracted(catcher) and actor.now < give_up:
        yield None
    if thing and catcher and catch.would_join(catcher):
        yield from actor.meetings.ask(play, catcher, lambda _, guest: _with_catcher(play, guest, thing), None)
    else:
        yield from _throw(play, thing, name)


def _with_catcher(play: Play, guest: Play, thing: Thing) -> Script:
    guest.assembly, guest.target = guest.actor.library["catch"], thing.row
    guest.step = replace(guest.step, target=thing.name, seconds=0.0)
    yield from both(_throw(play, thing, guest.actor.role.name), catch.act(guest))


def _throw(play: Play, thing: Thing | None, name: str | None) -> Script:
    actor = play.actor
    arms = hands_on(play, thing) if thing else ""
    if thing:
        use_holding_hand(play, thing)
    else:
        play.claim()
    if not play.legs_are_busy:
        yield from play.halt()
        if name:
            bearing = cmath.phase(actor.world.place[actor.world.rows[name]] - actor.place)
            yield from play.turn_to(bearing, math.radians(50 if actor.seated else 8))
    radius = float(thing.prop.half.min()) if thing else 0.0

    def aim() -> np.ndarray:
        return aim_point(play, name, radius) if name else ahead(play, UNAIMED, radius)

    is_near = abs(complex(*aim()[:2]) - actor.place) < TOSS * actor.size
    style = "both hands" if len(arms) == 2 else "underarm" if is_near and not actor.seated else "overarm"
    degrees, usual_speed = STYLES[style]
    launch = lob(play, stance(actor).point(np.array([0.4, 0, 1.4]) * actor.size), aim(), degrees, name)
    effort = float(np.clip(np.linalg.norm(launch) * actor.tempo / actor.size / usual_speed, 0.7, 1.35))

    draft, wound, let_go, end = _draft(play, style, effort, thing if len(arms) == 2 else None)
    began, cue = actor.now, perform(play, draft)
    cue.parts = {**cue.parts, **{f"arm.{side}": "essential" for side in arms}}

    def watch() -> None:
        play.watch(cue, aim() if name else ahead(play, UNAIMED, 1.5 * actor.size))

    if thing:
        rehearsal = Rehearsal.of(play, draft, let_go + 0.2)
        tick, in_hand = _best_release(play, rehearsal, thing, wound + EARLIEST * (let_go - wound), launch)
        yield from play.until(began + tick * TICK, watch)
        if thing.holder is not actor:
            raise Failure(f'no longer holds "{thing.name}". Let the throw end before anything else takes it')
        start = stance(actor) @ in_hand
        tumble = stance(actor).direction((0.15, -1 if thing.prop.is_round else 1, 0.1)) * SPIN / actor.tempo
        thing.fly(actor, lob(play, start.position, aim(), degrees, name), tumble, start)
    yield from play.until(began + end, watch)


def _draft(play: Play, style: str, effort: float, in_both_hands: Thing | None) -> tuple[Cue, float, float, float]:
    """The cue, when it is wound up, when its release ends, and when it ends."""
    draft = new_draft(play)
    wound = play.key(draft, play.phases(*(f"{style}: {each}" for each in ("gather", "wind up", "stride"))), 0.0)
    release = f"{style}: release"
    let_go = play.key(draft, play.phases(release), wound, play.seconds_of(release) / effort)
    after = "follow through", "finish", "shift back", "step back", "settle"
    end = play.key(draft, play.phases(*(f"{style}: {each}" for each in after)), let_go)
    if in_both_hands:
        _fit_hands(draft, in_both_hands, play)
    if not _has_room(play):
        draft.controls = {control: keys for control, keys in draft.controls.items()
                          if not control.startswith("foot.") and control != "hips/forward"}
    return draft, wound, let_go, end


def _has_room(play: Play) -> bool:
    """For a stride, which one who is seated, walking or at a table goes without."""
    actor, standing = play.actor, stance(play.actor)
    front = np.array([(0, y, z) for y in (-0.2, 0, 0.2) for z in np.arange(0.2, 1.1, 0.1)])
    origins = standing.point(actor.size * front)
    hits = (actor.props.cast(origin, standing.direction(X), ROOM * actor.size) for origin in origins)
    below = actor.props.cast(standing.point(np.array([0.7 * ROOM, 0, 1.1]) * actor.size), -Z, 0.95 * actor.size)
    return play.can_step and not below and not any(hits)


def _fit_hands(draft: Cue, thing: Thing, play: Play) -> None:
    """Both hands stay as far apart as they are on it."""
    in_hand = thing.goal_for(Placement(np.zeros(3), rotation.IDENTITY))
    wider = abs(in_hand[:3] @ in_hand[3:6]) / play.actor.size - BALL_WIDTH
    for control, keys in draft.controls.items():
        if control.startswith("hand.") and "@" in control:
            for value in {id(value): value for value in keys.values}.values():
                value[1] += wider if control.startswith("hand.L") else -wider


def _in_hands(rehearsal: Rehearsal, thing: Thing, tick: int) -> Placement:
    goals = {side: rehearsal.hand_goal(side, tick) for side in hands_on(rehearsal.play, thing)}
    placed = thing.placed_by(goals[thing.side])
    return placed if len(goals) == 1 else Placement((goals["L"][:3] + goals["R"][:3]) / 2, placed.turn)


def _best_release(
    play: Play, rehearsal: Rehearsal, thing: Thing, earliest: float, launch: np.ndarray
) -> tuple[int, Placement]:
    """The tick on which the prop in the hand moves most nearly as it must fly, and where it then is from the stance."""
    actor, first = play.actor, min(round(earliest / TICK), len(rehearsal.positions) - 3)
    placed = [_in_hands(rehearsal, thing, tick) for tick in range(first, len(rehearsal.positions))]
    velocity = np.gradient(np.array([each.position for each in placed]), TICK, axis=0)
    wanted = X * np.linalg.norm(launch[:2]) + Z * launch[2]
    best = int(rotation.length(velocity - wanted).argmin())
    return first + best, Placement(placed[best].position + sitting(actor), placed[best].turn)
