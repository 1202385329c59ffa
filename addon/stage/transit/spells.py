"""Plans the feet of a character that rode: a spell at a time, each on a floor that keeps still."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...motion.carried import Carriage, Carried, Move, Spell
from ...motion.legs.footing import WorldHeights
from ...motion.legs.footsteps import Footstep
from ...world.ground import Ground
from ...world.steering import TICK

if TYPE_CHECKING:
    from ..actor import Actor

DECK = 1.1  # reference metres round where a rider stands, in which the floor is level


def plan_carried(actor: "Actor", states: np.ndarray, rides: list[Carriage], kept: list[Footstep],
                 floor: float) -> Carried:
    director, times = actor.director, np.arange(len(states)) * TICK
    spells: list[Spell] = []
    before, first = None, 0
    for after in [*rides, None]:
        move = after.at(times) if after else Move(0 * times)
        if before:
            move = move @ before.at(times) @ before.moves[-1].inverse
        own, place = states.copy(), move.inverse.of(states[:, 0] + 1j * states[:, 1])
        own[:, 0], own[:, 1], own[:, 2] = place.real, place.imag, states[:, 2] - move.turn
        last = _seam(own, after) if after and after.is_over else len(states) - 1
        own = own[np.clip(np.arange(len(own)), first, last)]
        decks = [(place[first], floor)] * bool(before) + ([(place[last], after.floor)] if after else [])
        start, end = first * TICK, min(last * TICK, director.stage.seconds)
        plan = director.plan(
            actor, own, end, [step for step in kept if step.land * actor.tempo < end],
            [cue for cue in actor.cues if cue.end + cue.recovery >= start], start, floor,
            _decked(director.ground, decks, actor.size))
        spells.append(Spell(plan, start, last * TICK, before, after))
        if after is None or last * TICK >= director.stage.seconds:
            break
        whole = after.moves[-1]
        stance = {step.side: step.spot for step in plan.footsteps}
        kept = [Footstep.standing(side, replace(
            spot, place=complex(whole.of(spot.place * actor.size)) / actor.size, yaw=spot.yaw + whole.turn,
            height=spot.height + whole.rise / actor.size)) for side, spot in stance.items()]
        before, first, floor = after, last, after.floor + whole.rise
    return Carried(spells)


def _seam(states: np.ndarray, ride: Carriage) -> int:
    """The middle of its longest stand."""
    first, last = (round(ride.times[end] / TICK) for end in (0, -1))
    stirs = np.abs(np.diff(states[first:last + 1, :3], axis=0)).sum(axis=1) > 1e-3
    bounds = np.r_[0, np.flatnonzero(stirs), last - first]
    longest = int(np.diff(bounds).argmax())
    return first + int(bounds[longest] + bounds[longest + 1]) // 2


def _decked(ground: Ground, decks: list[tuple[complex, float]], size: float) -> WorldHeights:
    def height(place: complex, near: float, leg: float) -> float:
        for centre, level in decks:
            if abs(place - centre) < DECK * size and abs(near - level) < leg:
                return level
        return ground.height(place, near, leg)

    return height
