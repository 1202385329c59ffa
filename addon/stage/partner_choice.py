"""Who a two-person step is for."""

from typing import TYPE_CHECKING

from ..mind.tree import Branch, Node, Step
from ..motion.assembly import Library
from .orders import NOWHERE
from .play import Failure, Play

if TYPE_CHECKING:
    from .actor import Actor

SCRIPTS = ("handshake", "give", "carry_together", "help_climb")


def two_person_steps(root: Node, library: Library) -> list[Step]:
    nodes = [root]
    for node in nodes:  # grows on the way
        if isinstance(node, Branch):
            nodes += node.children
    steps = [node for node in nodes if isinstance(node, Step) and node.motion in library]
    return [step for step in steps if library[step.motion].script in SCRIPTS]


def partner_of(play: Play) -> "Actor":
    """The step's partner, or else its target if that is a person, or else the nearest who is free."""
    actor, step = play.actor, play.step
    name = step.partner or (step.target if thing_of(play) == NOWHERE or not play.assembly.partner else None)
    if name is None:
        others = [other for other in actor.cast if other is not actor and _is_human(other)]
        if not others:
            raise Failure("needs a second character, and there is none that is unlocked. Add one")
        return min(others, key=lambda other: (
            bool(actor.meetings.why_busy(other)), abs(other.place - actor.place), other.role.name))
    row = actor.world.rows[name]
    if row == actor.row:
        raise Failure("has its own character as its partner. Choose another")
    if actor.world.targets[row].kind != "person":
        raise Failure(f'needs a character, which "{name}" is not. Choose one, or press Make Character on it')
    if row >= len(actor.cast):
        raise Failure(f'needs "{name}", who is locked. Turn off Lock on that character')
    if not _is_human(actor.cast[row]):
        raise Failure(f'needs a partner with hands, which "{name}" has not. Choose another')
    return actor.cast[row]


def thing_of(play: Play) -> int:
    """The target's row, unless it is a person."""
    is_thing = play.target != NOWHERE and play.actor.world.targets[play.target].kind != "person"
    return play.target if is_thing else NOWHERE


def _is_human(actor: "Actor") -> bool:
    return getattr(actor.role.body, "kind", "human") == "human"
