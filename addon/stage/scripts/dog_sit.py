"""A dog sits down, in front of its target if it has one, and stays there until its legs are wanted."""

import math
from dataclasses import replace

import numpy as np

from ...motion.dog.trunk import FULL_SIT
from ..orders.order import NOWHERE
from ..orders.travel import travel_order
from ..play import Play, Script
from .gesture import square_up

SETS_OFF = 0.45  # the share of getting up after which it may move


class OnHaunches:
    """A Posture. Its cue lasts until it is left."""

    hips = np.array([0, 0, -FULL_SIT])

    def __init__(self, play: Play) -> None:
        self.play, self.cue = play, play.cue()
        self.down = play.key(self.cue, play.assembly.phases, play.actor.now)

    def leave(self, pace: float = 1.0) -> float:
        play, actor = self.play.acting("stand_up", pace), self.play.actor
        self.cue.end = play.key(self.cue, play.assembly.phases, max(actor.now, self.down))
        actor.posture = None
        actor.orders.hold(actor.row, actor.now + SETS_OFF * (self.cue.end - actor.now), actor.place)
        return self.cue.end


def act(play: Play) -> Script:
    actor, step = play.actor, play.step
    play.claim()
    if play.target != NOWHERE:
        yield from play.obey(travel_order(actor, replace(step, motion="walk", end=None), play.target, None))
    yield from square_up(play)
    posture = OnHaunches(play)
    yield from play.until(posture.down)
    play.cues.remove(posture.cue)
    actor.posture = posture
    actor.orders.hold(actor.row, math.inf, actor.place)
