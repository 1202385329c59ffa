"""Takes a thing to a partner and holds it out. The partner takes it, and goes on holding it."""

import cmath
from functools import partial

import numpy as np

from ...body import rotation
from ...body.plane import raised
from ...body.rotation import Z
from ...motion.landmarks import hand_goal
from ...world.props.prop import Placement
from ..partners.approach import bearing, meet, nearly_met, take_leave
from ..partners.choice import named_thing, nearest_portable, partner_of
from ..partners.hands import Pair, arm, between, claim, forearm_tilt, handy_distance, handy_height, slowness
from ..play import Failure, Play, Script, both, during, in_turn
from ..props.grips import ARMFUL, is_low, needs_both_hands
from ..props.handling import fetch, hands_on, held, shape, start_from_carrying, take, use_holding_hand
from ..props.props import GRIP_DEPTH, Thing
from ..reaching.reaching import Reach, arms_cue

LATER = 0.45  # the share of the offer that has passed when the partner's hand sets off
HAND_WIDTH = 0.09  # reference metres


def act(play: Play) -> Script:
    partner = partner_of(play)
    thing = named_thing(play) or held(play) or nearest_portable(play, play.actor.place, "give")
    if thing.holder is partner:
        return
    yield from fetch(play, thing)
    play.claimed = set()  # until the partner comes
    yield from play.actor.meetings.ask(play, partner, partial(_hand_over, thing), None)


def _hand_over(thing: Thing, giver: Play, taker: Play) -> Script:
    if thing.holder is not giver.actor:
        raise Failure(f'no longer holds "{thing.name}". Put the steps that use it one after the other')
    use_holding_hand(giver, thing)
    sides = hands_on(giver, thing), _taking_hands(taker, thing)
    pair = Pair(giver, taker)
    one, other = pair.actors
    height = handy_height(one, other)
    gap = handy_distance(one, height) + handy_distance(other, height) + float(np.median(thing.prop.half))
    reaches = tuple(Reach(play, each, f'"{thing.name}"') for play, each in zip(pair.plays, sides, strict=True))
    passing = both(meet(giver, taker, gap), _pass(thing, pair, reaches, gap))
    yield from during(passing, partial(pair.meet_eyes, reaches))
    pair.finish()
    yield from take_leave(giver, taker)


def _taking_hands(taker: Play, thing: Thing) -> str:
    """The same hand as the giver's, which comes to the thing's free side."""
    actor, name = taker.actor, taker.actor.role.name
    if np.median(2 * thing.prop.half) > ARMFUL * actor.size:
        raise Failure(f'can\'t hand over "{thing.name}", which is too big for "{name}". Use Carry Together')
    other = "L" if thing.side == "R" else "R"
    if needs_both_hands(thing, actor.size):
        claim(taker, other)
        claim(taker, thing.side)
        return "LR"
    claim(taker, other if f"arm.{thing.side}" in actor.busy_parts(taker) else thing.side)
    return taker.side


def _pass(thing: Thing, pair: Pair, reaches: tuple[Reach, ...], gap: float) -> Script:
    (giver, taker), (offering, taking) = pair.plays, reaches
    one, other = pair.actors
    while not nearly_met(one, other, gap):
        yield None
    empty_homes, holding = offering.homes.copy(), offering.sides.index(thing.side)
    start_from_carrying(giver, thing, offering)
    on_palm = len(offering.sides) == 1 and thing.prop.grip is None and is_low(thing, one.size)
    from_above = len(taking.sides) == 1 and (on_palm or taking.sides != offering.sides)
    lowered = 0.2 * min(arm(one), arm(other)) * from_above
    tipped = max(-forearm_tilt(one, other, handy_height(one, other)), 0) * (0.9 if on_palm else 0.5)
    tipped *= len(taking.sides) == 1  # what takes two hands, such as a cake, is held out level

    def offered() -> np.ndarray:
        goals = np.array([offering.in_world(home) for home in offering.homes])
        if on_palm:
            goals[0, 3:6] = Z
        if len(goals) == 1:  # a hand held low points down with its forearm
            left = raised(cmath.rect(1, one.heading) * 1j)
            goals[0, 3:9] = rotation.rotate(rotation.about(left, tipped), goals[0, 3:9].reshape(2, 3)).ravel()
        goals[:, :3] += between(one, other) - lowered * Z - thing.placed_by(goals[holding]).position
        return goals

    def grips() -> np.ndarray:
        return _free_grips(taker, thing, thing.placed_by(offered()[holding]), taking.sides, bearing(other, one),
                           from_above)

    def answer() -> Script:
        yield from taker.until(other.now + LATER * seconds)
        shape(taker, fingers, "give", "reach", taking.sides)
        yield from taking.to(grips, seconds)

    fingers = arms_cue(taker, taking.sides)
    seconds = pair.key("offer", "wait", slowness(reaches, offered()))
    offering.watching = False
    if on_palm:
        giver.key(pair.cues[0], giver.phases("let go"), one.now + seconds / 2, seconds / 2)
    yield from both(in_turn(offering.to(offered, seconds), offering.follow(offered, LATER * seconds)), answer())
    seconds = shape(taker, fingers, "give", "grasp", taking.sides)
    yield from both(offering.follow(offered, seconds), taking.follow(grips, seconds))

    left = offering.goals
    thing.expect(left[holding])
    seconds = pair.key("withdraw", "thank", slowness(reaches, left))
    thing.hold(other, taker.side, taking.goals[taking.sides.index(taker.side)])
    take(taker, thing, taking, seconds)
    offering.homes = empty_homes
    opening = shape(giver, arms_cue(giver, offering.sides), "give", "let go", offering.sides)
    yield from both(in_turn(offering.follow(lambda: left, opening), offering.back(seconds)),
                    in_turn(taking.follow(lambda: taking.goals, opening / 2), taking.back(seconds)))
    thing.expect(taking.in_world(taking.homes[taking.sides.index(thing.side)]))


def _free_grips(taker: Play, thing: Thing, at: Placement, sides: str, heading: float, from_above: bool) -> np.ndarray:
    """A `hand_goal` for each taking hand, clear of the giver's, which are about the thing's middle."""
    size, prop, forward = taker.actor.size, thing.prop, raised(cmath.rect(1, heading))
    if from_above:
        top = at.position + Z * max(prop.skin(at.turn, Z) - GRIP_DEPTH * size, GRIP_DEPTH * size / 2)
        return hand_goal(top, -Z, forward, 55)[None]
    near, tall = (min(0.6 * prop.skin(at.turn, way), HAND_WIDTH * size) for way in (forward, Z))
    goals = []
    for side in sides:
        outward = np.cross(Z, forward) * (1 if side == "L" else -1)
        clear = -near * forward - tall * Z if len(sides) == 2 else tall * Z
        way = rotation.unit(prop.skin(at.turn, outward) * outward + clear)
        normal = way if prop.is_round else outward
        goals.append(hand_goal(at.position + prop.skin(at.turn, way) * way - GRIP_DEPTH * size * normal, -normal,
                               forward - normal * (forward @ normal)))
    return np.array(goals)
