"""A behavior tree as plain data. Times are seconds from the scene's first frame; targets are objects' names."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, Protocol

from ..motion.catalog import MOTIONS, Motion


class Status(Enum):
    RUNNING = "running"
    SUCCESS = "success"
    FAILURE = "failure"


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    tree: str  # the names of the tree and the node that it was read from, for messages
    name: str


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

    @property
    def entry(self) -> Motion | None:
        return self.own or MOTIONS.get(self.motion)


@dataclass(frozen=True, eq=False, kw_only=True)
class Wait(Node):
    """Lets time pass: `seconds` from its start, or until `end` where that is pinned."""

    seconds: float = 0.0
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Condition(Node):
    """Succeeds or fails at once. `value` is the distance, the probability or the time that `test` needs."""

    test: Literal["near", "chance", "before", "after"]
    value: float
    target: str | None = None
    invert: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Branch(Node):
    """A node with children. Branches can share a child."""

    children: tuple[Node, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sequence(Branch):
    """Runs its children in turn, and fails when one does. A Root and a Subtree are sequences of one child."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeat(Sequence):
    times: int | None = None  # None: for ever


@dataclass(frozen=True, eq=False, kw_only=True)
class Selector(Branch):
    """Runs the first child whose leading conditions hold."""

    fall_back: bool = False  # try the next child when the chosen one fails


@dataclass(frozen=True, eq=False, kw_only=True)
class Parallel(Branch):
    """Starts its children together, and fails when one does."""

    until: Literal["all", "first"] = "all"


class Task(Protocol):
    """A step being acted."""

    status: Status

    def cancel(self) -> None: ...


class Actor(Protocol):
    """What a running tree asks of its character."""

    def begin(self, step: Step, following: Step | None) -> Task:
        """Start `step` now. `following` is the step sure to start the moment that it succeeds, if one is."""

    def is_near(self, node: Node, target: str, distance: float) -> bool: ...
