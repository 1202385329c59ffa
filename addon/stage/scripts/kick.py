"""Walks up to a prop, steps in beside it and kicks it. Without one it mimes."""

import cmath
import math

import numpy as np

from ...body import rotation
from ...body.plane import raised
from ...body.rotation import Z
from ...motion.cue import Cue
from ...world.props.flight import DRAG
from ...world.steering import TICK
from ..orders.order import Order, shuffle
from ..play import GLANCE, Failure, Play, Script
from ..props.aim import aim_point, lob, receiver
from ..props.props import Thing, stance
from ..props.rehearsal import Rehearsal, new_draft, perform

# Reference metres and seconds.
BALL = 0.11  # the radius that the preset is made for
HIGHEST = 0.5  # of a prop's underside
SHOE = 0.025  # from the bones to the skin
UNAIMED, LOFT = 8.0, 24  # how far it flies with nowhere to go, and its degrees
USUAL_SPEED = 8.0  # of the ball, for which "strike" is timed
PATIENCE = 15.0  # for it to come to rest
RUN_UP = 0.9


def act(play: Play) -> Script:
    actor, name, thing = play.actor, receiver(play), play.actor.props.get(play.step.target)
    play.claim()
    if thing is None:
        yield from play.halt()
        if name:
            yield from play.turn_to(cmath.phase(actor.world.place[actor.world.rows[name]] - actor.place))
        draft, _, end = _draft(play, 1.0, 0.0)
        perform(play, draft)
        yield from play.until(actor.now + end)
        return
    try:
        yield from _kick(play, thing, None if name == thing.name else name)
    finally:
        if thing.user is play:
            thing.user = None


def _kick(play: Play, thing: Thing, name: str | None) -> Script:
    actor, eyes = play.actor, play.cue()
    give_up = actor.now + PATIENCE * actor.tempo
    while True:
        yield from _wait_for_rest(play, eyes, thing, give_up)
        at = thing.placement
        toward = actor.world.place[actor.world.rows[name]] - at.place if name else at.place - actor.place
        heading = cmath.phase(toward) if abs(toward) > 0.05 * actor.size else actor.heading
        speed = np.linalg.norm(_launch(play, thing, name, heading)) * actor.tempo / actor.size
        draft, contact, end = _draft(play, float(np.clip(speed / USUAL_SPEED, 0.5, 1.2)), _underside(play, thing))
        tick = round(contact / TICK)
        rehearsal = Rehearsal.of(play, draft, contact + TICK)
        struck = _struck_at(play, rehearsal, tick, thing, heading)
        yield from _walk_up(play, at.place, at.place - struck * cmath.rect(1, heading), heading)
        if np.linalg.norm(thing.placement.position - at.position) < 0.01 * actor.size:
            break

    began, cue = actor.now, perform(play, draft)
    _aim_foot(play, cue, rehearsal, at.place - struck * cmath.rect(1, actor.heading), contact)
    yield from play.until(began + tick * TICK, lambda: play.watch(eyes, at.position))
    if thing.holder or np.linalg.norm(thing.placement.position - at.position) > 0.05 * actor.size:
        raise Failure(f'missed "{thing.name}", which moved away. Kick it at another time')
    if thing.prop.kind == "portable":
        velocity = _launch(play, thing, name, actor.heading)
        thing.fly(actor, velocity, np.cross(velocity, Z) / actor.size * (1 if thing.prop.is_round else -1))
    yield from play.until(began + end, lambda: play.watch(eyes, thing.at(actor.now - 0.1).position))


def _draft(play: Play, effort: float, higher: float) -> tuple[Cue, float, float]:
    """The cue, when it meets the prop, which is on a tick, and when it ends."""
    draft = new_draft(play)
    wound = play.key(draft, play.phases("lean in", "stride", "plant", "back swing"), 0.0)
    contact = math.ceil((wound + play.seconds_of("strike") / effort) / TICK) * TICK
    play.key(draft, play.phases("strike"), wound, contact - wound)
    through = play.key(draft, play.phases("follow through"), contact, play.seconds_of("follow through") / effort)
    if keys := draft.controls.get(f"foot.{play.side}/up"):
        keys.values = [value + higher * (time > contact - TICK / 2) for time, value in zip(keys.times, keys.values,
                                                                                          strict=True)]
    end = play.key(draft, play.phases("swing down", "land", "shift back", "step back", "settle"), through)
    return draft, contact, end


def _underside(play: Play, thing: Thing) -> float:
    """Reference metres by which the foot strikes higher than at a ball on the floor."""
    actor, at = play.actor, thing.placement
    below = actor.props.cast(at.position, -Z, math.inf)
    underside = at.position[2] - thing.prop.extent(at.turn, Z)
    is_far = abs(at.place - actor.place) > 2 * actor.size
    floor = at.position[2] - below[0] if below and is_far and _is_floor(play, thing, below[0]) else actor.floor
    if underside - floor > HIGHEST * actor.size:
        raise Failure(f'can\'t kick "{thing.name}", which is too high. Put it on the ground')
    return max((underside - floor) / actor.size, 0.0)


def _is_floor(play: Play, thing: Thing, depth: float) -> bool:
    """Whether what it lies on goes on to where a kicker would stand, as a hill does and a table does not."""
    actor, point = play.actor, thing.placement.position
    back = cmath.rect(RUN_UP * actor.size, cmath.phase(actor.place - thing.placement.place))
    hit = actor.props.cast(point + raised(back, actor.size), -Z, math.inf)
    return hit is not None and abs(hit[0] - actor.size - depth) < 0.25 * actor.size


def _wait_for_rest(play: Play, eyes: Cue, thing: Thing, give_up: float) -> Script:
    """And for its turn: of two who would kick it, the nearer goes first."""
    actor = play.actor
    if thing.holder is actor:
        thing.fly(actor, stance(actor).direction((0.5, 0, 0.5)) * actor.size / actor.tempo)
    while True:
        rival = thing.user.actor if isinstance(thing.user, Play) and thing.user is not play else None
        if rival is None or abs(actor.place - thing.placement.place) < abs(rival.place - thing.placement.place):
            thing.user = play
        play.watch(eyes, thing.placement.position)
        yield None
        if actor.now > give_up:
            taker = thing.holder or rival
            cause = f"{taker.role.name} has" if taker else "keeps moving"
            raise Failure(f'can\'t kick "{thing.name}", which {cause}. Let it come to rest on the ground first')
        if thing.user is play and not thing.holder and not thing.is_moving(0.5 * actor.tempo):
            break
    eyes.move("look", actor.now, actor.now + GLANCE * actor.tempo, thing.placement.position)


def _launch(play: Play, thing: Thing, name: str | None, heading: float) -> np.ndarray:
    """A ball is passed along the ground to a person's feet, and anything else is lofted to where it should go."""
    actor, start, radius = play.actor, thing.placement.position, float(thing.prop.half.min())
    way = np.array([math.cos(heading), math.sin(heading), 0])
    if name is None:
        lightness = min(BALL * actor.size / thing.prop.half.max(), 1) ** 2
        return lob(play, start, start + way * UNAIMED * lightness * actor.size * play.step.size**2, LOFT, None)
    goal = aim_point(play, name, radius)
    if actor.world.targets[actor.world.rows[name]].kind != "person":
        return lob(play, start, goal, LOFT, name)
    level = (goal - start) * (1, 1, 0)
    distance = max(float(np.linalg.norm(level)) - 0.4 * actor.size, 0.3 * actor.size)
    return rotation.unit(level) * math.sqrt(2 * DRAG[thing.prop.is_round] * actor.props.gravity * distance)


def _struck_at(play: Play, rehearsal: Rehearsal, tick: int, thing: Thing, heading: float) -> complex:
    """Where the prop's middle is from the stance, if the foot just touches it on that tick."""
    actor, at, side = play.actor, thing.placement, play.side
    toe = rehearsal.joint(f"toe.{side}")[tick]
    ends = rehearsal.joint(f"foot.{side}").position[tick], toe.point((actor.role.body.toe_length, 0, 0))
    points = np.concatenate([np.linspace(ends[0], toe.position, 6), np.linspace(toe.position, ends[1], 3)])
    depth = thing.prop.skin(at.turn, (math.cos(heading), math.sin(heading), 0)) + SHOE * actor.size
    if thing.prop.is_round:
        middle = _underside(play, thing) * actor.size + thing.prop.half.max()
        forward = points[:, 0] + np.sqrt(np.maximum(depth**2 - (points[:, 2] - middle) ** 2, 0))
    else:
        forward = points[:, 0] + depth - SHOE * actor.size
    return complex(forward.max(), toe.position[1])


def _walk_up(play: Play, ball: complex, place: complex, heading: float) -> Script:
    """Round the prop if need be, and in along the line of the kick."""
    actor, forward = play.actor, cmath.rect(play.actor.size, heading)
    offset = (actor.place - place) / forward
    if offset.real > 0.4:
        aside = math.copysign(0.75, offset.imag) * 1j * forward
        yield from _pass(play, ball + aside)
        yield from _pass(play, place + 0.7 * aside - 0.3 * forward)
    elif offset.real < -1.5 * RUN_UP and abs(offset.imag) > -0.3 * offset.real:
        yield from _pass(play, place - RUN_UP * forward)
    if abs(actor.place - place) > 0.4 * actor.size:
        yield from play.go_to(place)
    yield from play.halt()
    if abs(actor.place - place) > 0.08 * actor.size:
        yield from play.obey(shuffle(place, heading))
    yield from play.turn_to(heading, math.radians(12))


def _pass(play: Play, place: complex) -> Script:
    speed = play.actor.walk_speed
    yield from play.obey(Order(point=place, to_point=True, cruise=speed, gap=0.15 * play.actor.size, exit_speed=speed))


def _aim_foot(play: Play, cue: Cue, rehearsal: Rehearsal, place: complex, contact: float) -> None:
    """While it is in the air, the foot swings as from a stance at `place`, wherever the last footstep left it."""
    actor, control = play.actor, f"foot.{play.side}/origin@world"
    planted = place + complex(*rehearsal.joint(f"foot.{play.side}").position[0, :2]) * cmath.rect(1, actor.heading)
    strike, through = actor.now + contact, play.seconds_of("follow through")
    cue.move(control, strike - play.seconds_of("back swing", "strike"), strike - TICK, raised(planted))
    cue.release(control, strike + TICK, strike + 1.5 * through)
