"""Waits until a moving target is about to hit, and ducks to the side that it will miss. From a still one, at once."""

import cmath
from collections.abc import Generator
from dataclasses import replace

from ...mind.tree import Status
from ...motion.assemblies.assembly import Assembly, Primitive, Use
from ...world.steering import TICK
from ..orders.order import NOWHERE
from ..play import Play, Script
from . import gesture

WARNING = 0.45  # reference seconds before it would hit
DANGER = 0.9  # reference metres; what passes further off is only watched
PATIENCE = 4.0  # seconds to wait for a target to come, unless the step sets its own
WALKING = 0.3  # reference metres a second
BACK = {"spine": 14, "chest": 10, "upper_chest": 6}  # degrees
LOADED = 0.25  # share of the lean and twist that is left


def act(play: Play) -> Script:
    actor, world = play.actor, play.actor.world
    passes: complex | None = 0j
    if play.target != NOWHERE and world.targets[play.target].kind != "person":
        lay = complex(world.place[play.target])
        passes = (yield from _wait(play)) if _may_come(play) else None
        if passes is None and world.place[play.target] == lay:
            passes = lay - actor.place
    if passes is None:
        actor.warn(play.step, f'has nothing to dodge, since "{play.step.target}" never comes at it. '
                   "Aim it nearer, or clear the target to dodge at once")
        return
    on_right = (passes * cmath.exp(-1j * actor.heading)).imag < 0
    play.claim("L" if on_right and play.step.side == "auto" else None)
    play.assembly = _adapted(play)
    yield from gesture.perform(play, play.cue())


def _adapted(play: Play) -> Assembly:
    """Knees that are walking can't drop, so the back bends further. A load in both hands is kept nearly level."""
    actor = play.actor
    walks = actor.speed > WALKING * actor.size / actor.tempo
    aside = LOADED if "arm.L" in actor.occupied and actor.occupied["arm.L"] is actor.occupied.get("arm.R") else 1.0

    def adapt(move: Primitive | Use) -> Primitive | Use:
        if not isinstance(move, Primitive) or move.joint not in BACK:
            return move
        return replace(move, goal={axis: angle + walks * BACK[move.joint] if axis == "flex" else angle * aside
                                   for axis, angle in move.goal.items()})

    phases = (replace(phase, moves=tuple(map(adapt, phase.moves))) for phase in play.assembly.phases)
    return replace(play.assembly, phases=tuple(phases))


def _may_come(play: Play) -> bool:
    """It is animated or in flight, or someone else may yet throw or kick it."""
    actor, thing = play.actor, play.actor.props.get(play.step.target)
    is_moving = actor.world.rests_from[play.target] > actor.tick or bool(actor.world.velocity[play.target])
    others = any(each is not actor and each.status is Status.RUNNING for each in actor.cast)
    return is_moving or bool(others and thing and thing.prop.kind == "portable")


def _wait(play: Play) -> Generator[None, None, complex | None]:
    """Returns where the target is about to pass, from the character, or None if it doesn't come."""
    actor = play.actor
    give_up, offset = actor.now + (play.step.seconds or PATIENCE), actor.world.place[play.target] - actor.place
    while actor.now < give_up:
        yield None
        offset, before = actor.world.place[play.target] - actor.place, offset
        velocity = (offset - before) / TICK
        if abs(velocity) > actor.speed + 0.5 * actor.size:
            soon = -(offset / velocity).real
            if 0 < soon < WARNING * actor.tempo and abs(offset + soon * velocity) < DANGER * actor.size:
                return complex(offset + soon * velocity)
    return None
