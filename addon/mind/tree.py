"""A behavior tree as plain data. Times are seconds from the scene's first frame; targets are objects' names."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Literal, Protocol

from ..motion.catalog import MOTIONS, Motion
from .questions import Near, Question
from .tags import Ref, Tag


class Status(Enum):
    RUNNING = "running"
    SUCCESS = "success"
    FAILURE = "failure"


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    tree: str  # the names of the tree and the node that it was read from, for messages
    name: str
    key: str = ""  # tells it from the other nodes of its tree, where the name is a label
    inflictor: Ref | None = None  # who acts it and all below it, in place of whoever acts its parent
    triggers: tuple[str, ...] = ()  # messages that it waits for
    aims: tuple[str, ...] = ()  # messages that its success releases


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Node):
    """A leaf that asks for a motion. A setting of zero leaves the choice to the motion."""

    motion: str
    target: str | None = None
    speed: float = 0.0  # world units a second
    seconds: float = 0.0
    distance: float = 0.0  # how far from the target to stop
    angle: float = 0.0  # radians to the left
    ending: Literal["auto", "stop", "pass"] = "auto"
    partner: str | None = None  # a second character, where the target is a thing
    destination: str | None = None  # where the target is to be taken
    side: Literal["auto", "left", "right"] = "auto"
    pace: float = 1.0  # times the assembly's own speed
    size: float = 1.0
    times: int = 0
    varies: bool = True  # a little from one performance to the next; not while it is being edited
    start: float | None = None  # pins
    end: float | None = None
    own: Motion | None = None  # the entry of a motion that is not shipped
    tags: tuple[tuple[str, Tag], ...] = ()  # for "target", "partner" or "destination", to be resolved when it runs
    place: complex | None = None  # what a tag for a place has been resolved to, in place of a target

    @property
    def entry(self) -> Motion | None:
        return self.own or MOTIONS.get(self.motion)


@dataclass(frozen=True, eq=False, kw_only=True)
class Wait(Node):
    """Lets time pass: `seconds` from its start, or until `end` where that is pinned."""

    seconds: float = 0.0
    extra: float = 0.0  # up to so much longer, by chance
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Condition(Node):
    """`value` is the distance, the probability or the time that a test given as a word needs.

    It succeeds or fails at once, but "until" waits for it to hold, and "while" breaks off its parent when it lapses.
    """

    test: Literal["near", "chance", "before", "after"] | Question
    value: float = 0.0
    target: str | None = None
    invert: bool = False
    mode: Literal["once", "while", "until"] = "once"

    @cached_property
    def question(self) -> Question | None:
        """None for what needs no looking at the world."""
        if self.test == "near":
            return Near(target=self.target, distance=self.value)
        return self.test if isinstance(self.test, Question) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Branch(Node):
    """A node with children. Branches can share a child."""

    children: tuple[Node, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sequence(Branch):
    """Runs its children in turn, and fails when one does. A Root and a Subtree are sequences of one child."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Cast(Sequence):
    """The root of a tree that is run once, however many characters have it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Decorator(Sequence):
    """May skip, repeat or cut short its children, so nothing in it is sure to come."""

    @property
    def rounds(self) -> int:
        """How often it may run its children in one tick, as far as can be told beforehand."""
        return 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeat(Sequence):
    times: int | None = None  # None: for ever


@dataclass(frozen=True, eq=False, kw_only=True)
class Selector(Branch):
    """Runs the first child whose leading conditions hold. Chance and utility order the children by their scores."""

    fall_back: bool = False  # try the next child when the chosen one fails
    mode: Literal["priority", "chance", "utility"] = "priority"
    reactive: bool = False  # a better child takes over as soon as its conditions come to hold
    resumes: bool = False  # what was interrupted goes on afterwards, and only the last child's end is the selector's
    keeps_watch: bool = False  # one that resumes never ends: after its last child it waits to be interrupted
    whim: float = 0.0  # the standard deviation of the noise on each utility


@dataclass(frozen=True, eq=False, kw_only=True)
class Parallel(Branch):
    """Starts its children together, and fails when one does."""

    until: Literal["all", "first"] = "all"


def nodes_of(root: Node) -> list[Node]:
    """Every node, with a shared one once for each use."""
    nodes = [root]
    for node in nodes:  # grows on the way
        if isinstance(node, Branch):
            nodes += node.children
    return nodes


def steps_of(root: Node) -> Iterator[Step]:
    """Every step, and one with a tag also for each named object that the tag may come to mean."""
    for node in nodes_of(root):
        if isinstance(node, Step):
            yield node
            for role, tag in node.tags:
                yield from (replace(node, **{role: name}) for name in tag.members)  # type: ignore[arg-type]


class Task(Protocol):
    """A step being acted."""

    @property
    def status(self) -> Status: ...

    def cancel(self) -> None: ...


class Actor(Protocol):
    """What a running tree asks of its character."""

    def begin(self, step: Step, following: Step | None) -> Task:
        """Start `step` now. `following` is the step sure to start the moment that it succeeds, if one is."""
