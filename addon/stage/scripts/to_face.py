"""Eating, drinking and phoning: plays the phases so that what the hand holds, not the hand, meets the mouth or ear."""

from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.rotation import X, Y, Z
from ...motion.anatomy import SHIFTS
from ...motion.assemblies.assembly import Assembly, Primitive, Use
from ...motion.landmarks import ARM, arm_length
from ..play import Failure, Play, Script
from ..props.grips import lay_in_hand, level_hand, stand_in_hand
from ..props.handling import fetch, hands_on, held, portable, use_holding_hand
from ..props.props import Thing
from .gesture import perform

# The point that meets the face in a mime, for which the phases are written: along the fingers, the palm and the thumb.
MIMED = {"mouth": np.array([-0.02, 0.025, 0.05]), "ear": np.array([0.06, 0.01, 0])}
SHIFT = 0.5  # reference seconds to turn the thing in the hand
NECK = 0.012  # the radius of a bottle's mouth


def act(play: Play) -> Script:
    thing = portable(play) if play.step.target else _in_one_hand(play)
    if thing is None:
        play.claim()
    else:
        yield from fetch(play, thing)
        if len(hands_on(play, thing)) == 2:
            raise Failure(f'can\'t lift "{thing.name}" to the face, since it takes both hands. Make it smaller')
        use_holding_hand(play, thing)
        play.assembly = _fitted(play, thing)
    yield from perform(play, play.cue())


def _in_one_hand(play: Play) -> Thing | None:
    """Unless another step is using it, which leaves the other hand to mime."""
    thing = held(play)
    busy = thing and any(act.play and f"arm.{thing.side}" in act.play.claimed for act in play.actor.acts)
    return None if busy else thing


def _fitted(play: Play, thing: Thing) -> Assembly:
    actor, assembly = play.actor, play.assembly
    to_ear = any(isinstance(move, Primitive) and move.at == "ear" for phase in assembly.phases for move in phase.moves)
    (lay_in_hand if to_ear else stand_in_hand)(thing, actor.size, SHIFT * actor.tempo)
    at, landmark = thing.placed_by(level_hand(thing.side)), "ear" if to_ear else "mouth"
    long, thick, tall = (thing.prop.extent(at.turn, axis) for axis in (X, Y, Z))
    if to_ear:
        beyond = np.array([0.7 * long, thick, 0])
    elif thing.prop.is_round:
        beyond = rotation.unit(Z - 0.5 * X) * tall
    else:  # the near rim of a cup, and the middle of a bottle's top
        beyond = np.array([-(0.85 * long if tall < 2 * long else NECK * actor.size), 0, tall])
    contact = (at.position * (1, -1 if thing.side == "L" else 1, 1) + beyond) / actor.size
    shift = MIMED[landmark] - contact * ARM / arm_length(actor.reference_body, thing.side)

    def fit(move: Primitive | Use) -> Primitive | Use:
        if not isinstance(move, Primitive) or move.at != landmark:
            return move
        fingers = rotation.unit(np.array(move.fingers, float))
        thumb = rotation.unit(np.cross(fingers, move.palm))
        moved = shift @ np.array([fingers, np.cross(thumb, fingers), thumb])
        return replace(move, goal={**move.goal, **{
            axis: move.goal.get(axis, 0) + by for axis, by in zip(SHIFTS, moved, strict=True)}})

    return replace(assembly, phases=tuple(
        replace(phase, moves=tuple(map(fit, phase.moves))) for phase in assembly.phases))
