"""Who a two-person step is for."""

from typing import TYPE_CHECKING

from ...mind.tree import Node, Step, steps_of
from ...motion.assemblies.assembly import Library
from ..orders.order import NOWHERE
from ..play import Failure, Play
from ..props.handling import portable
from ..props.props import Thing

if TYPE_CHECKING:
    from ..actor import Actor

SCRIPTS = ("handshake", "give", "carry_together", "help_climb")


def two_person_steps(root: Node, library: Library, scripts: tuple[str, ...] = SCRIPTS) -> list[Step]:
    return [step for step in steps_of(root) if step.motion in library and library[step.motion].script in scripts]


def partner_of(play: Play) -> "Actor":
    """The step's partner, or else a target that is a person, or else the nearest, preferring one with a like step."""
    actor, step = play.actor, play.step
    name = step.partner or (step.target if thing_of(play) == NOWHERE or not play.assembly.partner else None)
    if name is None:
        others = [other for other in actor.cast if other is not actor and other.role.body.kind == "human"]
        if not others:
            raise Failure("needs a second character, and there is none that is unlocked. Add one")
        return min(others, key=lambda other: (
            not _asks_the_same(other, play), abs(other.place - actor.place), other.role.name))
    row = actor.world.rows[name]
    if row == actor.row:
        raise Failure("has its own character as its partner. Choose another")
    if actor.world.targets[row].kind != "person":
        raise Failure(f'needs a character, which "{name}" is not. Choose one, or press Make Character on it')
    if row >= len(actor.cast):
        raise Failure(f'needs "{name}", who is locked. Turn off Lock on that character')
    if actor.cast[row].role.body.kind != "human":
        raise Failure(f'needs a partner with hands, which "{name}" has not. Choose another')
    return actor.cast[row]


def thing_of(play: Play) -> int:
    """The target's row, unless it is a person."""
    is_thing = play.target != NOWHERE and play.actor.world.targets[play.target].kind != "person"
    return play.target if is_thing else NOWHERE


def nearest_portable(play: Play, place: complex, verb: str) -> Thing:
    """For a step that names no thing."""
    things = [thing for thing in play.actor.props.things.values() if thing.prop.kind == "portable" and not thing.holder]
    if not things:
        raise Failure(f"has nothing to {verb}. Make an object its target, or mark one as portable")
    return min(things, key=lambda thing: (abs(thing.placement.place - place), thing.name))


def named_thing(play: Play) -> Thing | None:
    """The step's target, unless that is a person or missing."""
    return None if thing_of(play) == NOWHERE else portable(play)


def _asks_the_same(other: "Actor", play: Play) -> bool:
    step, name = play.step, play.actor.role.name
    return any(
        (each.motion, each.target) in ((step.motion, step.target), (step.motion, name)) and each.partner in (None, name)
        for each in two_person_steps(other.role.tree, other.library))
