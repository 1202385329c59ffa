"""Plays an assembly's phases where the character is, toward its target if it has one."""

import cmath
import math
from collections.abc import Callable
from functools import partial

from ...motion.cue import Cue
from ..orders.order import NOWHERE
from ..play import Play, Script

WITHIN_SIGHT = math.radians(40)  # a target further round than this is turned to first, if the legs are free


def act(play: Play) -> Script:
    play.claim()
    yield from square_up(play)
    cue = play.cue()
    yield from perform(play, cue, partial(watch_target, play, cue) if play.target != NOWHERE else None)


def square_up(play: Play) -> Script:
    actor = play.actor
    if "legs" in play.claimed:
        yield from play.halt()
    if play.target != NOWHERE and play.can_step:
        toward = actor.world.place[play.target] - actor.place
        if abs(toward) > 0.1 * actor.size:
            yield from play.turn_to(cmath.phase(toward), WITHIN_SIGHT * (2 if play.claimed == {"head"} else 1))


def side_toward(play: Play, place: complex) -> str | None:
    """The left, if the choice is free and `place` is clearly on that side."""
    actor = play.actor
    on_left = cmath.phase((place - actor.place) * cmath.exp(-1j * actor.heading)) > WITHIN_SIGHT / 2
    return "L" if on_left and play.step.side == "auto" and "arm.L" not in actor.busy_parts(play) else None


def watch_target(play: Play, cue: Cue) -> None:
    play.watch(cue, play.actor.world.sight(play.target))


def perform(play: Play, cue: Cue, each_tick: Callable[[], None] | None = None) -> Script:
    """The lead-in, the loop as often or as long as asked, and the ending. Beside a walk it loops until that ends."""
    actor, assembly, step = play.actor, play.assembly, play.step
    phases, (first, last) = assembly.phases, assembly.loop
    if assembly.mode == "once":
        yield from play.until(play.key(cue, phases, actor.now), each_tick)
        return
    began, clock, rounds = actor.now, play.key(cue, phases[:first], actor.now), 0
    ending = sum(phase.seconds for phase in phases[last + 1:]) * actor.tempo / step.pace
    accompanying = assembly.mode == "held" and play.legs_are_busy

    def goes_on() -> bool:
        if step.end is not None or step.seconds:
            return clock + ending < (began + step.seconds if step.end is None else step.end)
        if accompanying:
            return play.legs_are_busy
        if assembly.mode == "held":
            return clock + ending < began + assembly.seconds * actor.tempo
        return rounds < (step.times or assembly.times)

    while rounds == 0 or goes_on():
        clock, rounds = play.key(cue, phases[first:last + 1], clock), rounds + 1
        yield from play.until(clock - 0.1, each_tick)
    yield from play.until(play.key(cue, phases[last + 1:], clock), each_tick)
