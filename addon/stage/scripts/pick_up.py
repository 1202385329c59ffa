"""Picks the target up. Beside a walk or run it takes a small thing in passing."""

import cmath
import math

import numpy as np

from ..play import Failure, Play, Script
from ..props.grips import grips, needs_both_hands
from ..props.handling import claim_hands, fetch, portable, shape, start_from_carrying, take
from ..props.props import Thing
from ..reaching.hand_path import turned
from ..reaching.reaching import Reach, arms_cue

# Reference metres and seconds.
LOWEST = 0.6  # for a lower thing a walker has to stop
TAKEN_AT = 0.26  # ahead of the hips
GIVE = 0.2  # how far the hand goes out to meet the thing, and then back with it
IN_THE_WAY = 0.15  # what is nearer than this to the line of travel is being walked up to
NOTICED = 2.0
SLOWEST_REACH = 1.3


def act(play: Play) -> Script:
    actor, thing = play.actor, portable(play)
    low = thing.placement.position[2] - actor.floor < LOWEST * actor.size
    if thing.holder is not actor and not low and not needs_both_hands(thing, actor.size):
        lead = 0.8 * play.seconds_of("reach")
        while play.legs_are_busy:
            away = _from_body(play, thing.placement.place)
            moving = actor.speed > 0.3 * actor.size / actor.tempo
            due = 0 < away.real < TAKEN_AT + lead * actor.speed / actor.size
            if moving and due and IN_THE_WAY < abs(away.imag) < NOTICED:
                yield from _in_passing(play, thing, "L" if away.imag > 0 else "R")
                return
            yield None
    yield from fetch(play, thing)


def _in_passing(play: Play, thing: Thing, side: str) -> Script:
    actor = play.actor
    near_hand = play.step.side == "auto" and f"arm.{side}" not in actor.busy_parts(play)
    side = claim_hands(play, thing, side if near_hand else None)
    reach, fingers = Reach(play), arms_cue(play, side)
    start_from_carrying(play, thing, reach)

    def met(goal: np.ndarray) -> np.ndarray:
        """The hand stands still in the world at the moment that it takes hold, and keeps near the body otherwise."""
        early = _from_body(play, complex(*goal[0, :2])).real - TAKEN_AT
        goal = goal.copy()
        goal[0, :3] += turned(actor, np.array([GIVE * math.tanh(early / GIVE) - early, 0, 0])) * actor.size
        return goal

    def to_go() -> float:
        return _from_body(play, thing.placement.place).real - TAKEN_AT

    def aim() -> np.ndarray:
        return grips(actor, thing, thing.placement, side, actor.heading)

    began, way, share = actor.now, max(to_go(), 1e-3), 0.0
    shape(play, fingers, "pick_up", "reach", side)
    while share < 1:
        share = min(max(share, 1 - to_go() / way, (actor.now - began) / (SLOWEST_REACH * actor.tempo)), 1)
        reach.part_way(met(aim()), share)
        if share < 1:
            yield None
    grip = aim()
    if reach.shortfall(grip) > 0 or to_go() > GIVE / 2:
        raise Failure(f'passes too far from "{thing.name}" to take it. Lead the way closer by it')
    reach.hold(grip)
    shape(play, fingers, "pick_up", "grasp", side)
    began, seconds = actor.now, shape(play, fingers, "pick_up", "lift", side)
    take(play, thing, reach, seconds)
    reach.look_away(seconds / 2)
    while (share := (actor.now - began) / max(seconds, 1e-3)) < 1:
        yield None
        reach.part_way(met(grip), max(1 - share, 0))
    thing.expect(reach.in_world(reach.homes[0]))


def _from_body(play: Play, place: complex) -> complex:
    """Ahead + left·i, in reference metres."""
    return (place - play.actor.place) / cmath.rect(play.actor.size, play.actor.heading)
