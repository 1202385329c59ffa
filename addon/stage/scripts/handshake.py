"""Two come together, clasp hands, pump them, let go and part."""

import math
from functools import partial

import numpy as np

from ...body.rotation import Z
from ..orders.order import NOWHERE
from ..partners.approach import bearing, meet, nearly_met, take_leave
from ..partners.choice import partner_of
from ..partners.hands import (
    Pair,
    arm,
    between,
    claim,
    clasp,
    forearm_tilt,
    free_side,
    handy_distance,
    handy_height,
    slowness,
)
from ..play import Play, Script, both, during
from ..reaching.reaching import Reach

PUMP = 0.06  # of the shorter arm, up and down
LATER = 0.18  # seconds by which the second hand answers the first


def act(play: Play) -> Script:
    yield from play.actor.meetings.ask(play, partner_of(play), _shake, ("handshake", NOWHERE))


def _shake(host: Play, guest: Play) -> Script:
    side = free_side(host, guest)
    for play in (host, guest):
        claim(play, side)
    pair = Pair(host, guest)
    one, other = pair.actors
    height = handy_height(one, other)
    gap = handy_distance(one, height) + handy_distance(other, height)
    reaches = tuple(Reach(play, name=f'the hand of "{each.role.name}"') for play, each in ((host, other), (guest, one)))
    for reach in reaches:
        reach.watching = False
    shaking = both(meet(host, guest, gap), _clasp_and_pump(pair, reaches, gap))
    yield from during(shaking, partial(pair.meet_eyes, reaches))
    seconds = pair.key("lower", slowness=slowness(reaches, reaches[0].goals))
    for cue in pair.cues:
        cue.release("look", one.now + seconds / 2, one.now + 1.5 * seconds)
    yield from both(*(reach.back(seconds) for reach in reaches))
    pair.finish()
    yield from take_leave(host, guest)


def _clasp_and_pump(pair: Pair, reaches: tuple[Reach, ...], gap: float) -> Script:
    (one, other), host = pair.actors, pair.plays[0]
    while not nearly_met(one, other, gap):
        yield None
    tilt = forearm_tilt(one, other, handy_height(one, other))
    swing = PUMP * min(arm(one), arm(other)) * min(host.step.size, 2)

    def goal(index: int, raised: float = 0.0) -> np.ndarray:
        return clasp(one, other, host.side, between(one, other) + raised * swing * Z, bearing(one, other), tilt)[index]

    def offer(index: int, wait: float, seconds: float) -> Script:
        yield from host.until(one.now + wait)
        yield from reaches[index].to(partial(goal, index), seconds - wait)

    def move(start: float, end: float, seconds: float) -> Script:
        began = one.now
        while one.now < began + seconds:
            yield None
            eased = (1 - math.cos(math.pi * min((one.now - began) / seconds, 1))) / 2
            for index, reach in enumerate(reaches):
                reach.hold(goal(index, start + (end - start) * eased))

    seconds = pair.key("offer", slowness=slowness(reaches, goal(0)))
    yield from both(offer(0, 0, seconds), offer(1, min(LATER, seconds / 3), seconds))
    yield from move(0, 0, pair.key("clasp"))
    level, times = 0.0, host.step.times or host.assembly.times
    for count in range(times):
        vigour = 1 - 0.5 * count / times
        for phase, to in (("up", 0.8 * vigour), ("down", -vigour)):
            yield from move(level, to, pair.key(phase))
            level = to
    yield from move(level, 0, pair.key("hold"))
    yield from move(0, 0, pair.key("let go"))
