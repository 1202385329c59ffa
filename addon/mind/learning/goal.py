"""What a character wants, and the moves that it may choose among."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...motion.catalog import Motion
from ..tree import Step
from .menu import GAITS, TURNS

if TYPE_CHECKING:
    from .brain import Brain

BEAT = 0.4  # seconds from one decision to the next
ENTRY = Motion("walk", "Goal", "Move so as to meet its wishes", ("speed", "seconds"))


@dataclass(frozen=True)
class Wish:
    kind: str
    subjects: tuple[str, ...] = ()  # whom or what it is about
    weight: float = 1.0
    distance: float = 1.0  # world units: how near, how far, or the radius of the place
    place: str | None = None  # to drive them to


@dataclass(frozen=True)
class Move:
    gait: str
    turn: float = 0.0  # radians to the left


@dataclass(frozen=True, eq=False, kw_only=True)
class Goal(Step):
    """To the actor it is a walk with no end, whose way and speed are chosen anew on each beat."""

    motion: str = "walk"
    own: Motion | None = ENTRY
    wishes: tuple[Wish, ...]
    gaits: tuple[str, ...] = GAITS
    turns: tuple[str, ...] = tuple(TURNS)
    depth: int = 4  # moves that it looks ahead. With none it acts on impulse
    limit: float = 20.0  # seconds in which to succeed, and of an episode
    endless: bool = False
    chance: float = 0.5  # of the most open character
    brain: "Brain | None" = None

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return moves_of(self.options)

    @property
    def senses(self) -> tuple[str, ...]:
        """The kinds of the wishes that give a brain inputs."""
        return tuple(wish.kind for wish in self.wishes if wish.kind != "effort")

    @property
    def options(self) -> tuple[str, ...]:
        """The gaits and turns that give a brain its outputs."""
        return tuple(name for name in (*GAITS, *TURNS) if name in (*self.gaits, *self.turns))

    @property
    def names(self) -> set[str]:
        return {name for wish in self.wishes for name in (*wish.subjects, wish.place) if name}


def moves_of(options: tuple[str, ...]) -> tuple[Move, ...]:
    angles = [0.0, *(side * angle for name, angle in TURNS.items() if name in options for side in (1, -1))]
    return tuple(Move(gait, angle) for gait in GAITS if gait in options
                 for angle in (angles[:1] if gait == "stand" else angles))
