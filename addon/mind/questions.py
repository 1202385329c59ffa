"""What a condition can ask. Each is asked of many characters at once, and equal ones are watched together."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .memory import ASKER, NOTICED, SHARED, SUBJECT
from .messages import Message
from .surroundings import NOBODY
from .tags import CHOOSING, Ref, Tag, find, is_steady, nearest, pool

if TYPE_CHECKING:
    from .minds import Minds

SLACK = 1e-7  # of the value: Blender stores 0.3 as 0.30000001, which 3 / 10 must still reach
LOOKED_AT = 8  # of several, sight tries so many of the nearest
SAME_MOMENT = 1e-6


@dataclass(frozen=True, kw_only=True)
class Question:
    target: Ref | None = None
    of: Ref | None = None  # what it is asked of, in place of the character

    @cached_property
    def is_steady(self) -> bool:
        """Whether its answer holds all through a tick, so that it need be worked out only once."""
        return isinstance(self, Near | Inside | Sees) and is_steady(self.target) and is_steady(self.of)

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        """For each row: the row that it holds of, or NOBODY."""
        raise NotImplementedError

    def ask_one(self, minds: "Minds", row: int) -> int:
        """Common questions answer without arrays, which are slow for one."""
        return int(self.ask(minds, np.array([row]))[0])

    def words(self, minds: "Minds", row: int, found: int) -> str:
        """The answer as a reason, such as "Ball is near"."""
        raise NotImplementedError

    def heed(self, minds: "Minds", row: int, found: int) -> None:
        """The character goes on because it holds."""
        if found != row:
            minds.memory.set_thing(row, NOTICED, found)

    def _name(self, minds: "Minds", row: int, found: int) -> str:
        if found == NOBODY and isinstance(self.target, Tag) and self.target.kind not in CHOOSING:
            found = int(find(minds, self.target, np.array([row]))[0])
        return str(self.target) if found == NOBODY else minds.world.names[found]

    def _subject(self, minds: "Minds", row: int) -> str:
        found = NOBODY if self.of is None else int(find(minds, self.of, np.array([row]))[0])
        return str(self.of or "it") if found == NOBODY else minds.world.names[found]


def _compares(numbers: Any, compare: str, value: Any) -> Any:
    """Of numbers or arrays."""
    slack = SLACK * abs(value)
    if compare in ("=", "!="):
        return (np.abs(numbers - value) <= slack + SLACK) == (compare == "=")
    if compare[0] == ">":
        return numbers > value + slack if compare == ">" else numbers >= value - slack
    return numbers < value - slack if compare == "<" else numbers <= value + slack


def _is(found: int) -> str:
    return "is not" if found == NOBODY else "is"


@dataclass(frozen=True, kw_only=True)
class Near(Question):
    distance: float

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects, world = find(minds, self.of, rows), minds.world
        if isinstance(self.target, Tag) and self.target.kind == "home":
            near = np.abs(world.place[subjects] - world.home[rows]) <= self.distance
            return np.where(near & (subjects != NOBODY), rows, NOBODY)
        is_nearest = isinstance(self.target, Tag) and self.target.kind == "nearest"
        targets = find(minds, self.target, subjects if is_nearest else rows)
        return np.where((world.distance(subjects, targets) <= self.distance) & (subjects != NOBODY), targets, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        name = self._name(minds, row, NOBODY if found == row else found)
        return f"{self._subject(minds, row)} {_is(found)} near {name}"


@dataclass(frozen=True, kw_only=True)
class Inside(Question):
    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects = find(minds, self.of, rows)
        is_nearest = isinstance(self.target, Tag) and self.target.kind == "nearest"
        targets = find(minds, self.target, subjects if is_nearest else rows)
        return np.where(minds.world.is_inside(subjects, targets) & (subjects != NOBODY), targets, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._subject(minds, row)} {_is(found)} inside {self._name(minds, row, found)}"


@dataclass(frozen=True, kw_only=True)
class Sees(Question):
    """Of the nearest of several, it finds the nearest that is in sight."""

    distance: float
    cone: float  # radians, from one side to the other

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        world = minds.world
        if isinstance(self.target, Tag) and self.target.kind == "nearest":
            targets = nearest(minds, rows, pool(minds, self.target), LOOKED_AT)
        else:
            targets = find(minds, self.target, rows)[:, None]
        offset = (world.place[targets] - world.place[rows, None]) * np.exp(-1j * world.facing[rows, None])
        in_cone = (offset.real >= np.abs(offset) * math.cos(self.cone / 2) - 1e-9) & (targets != NOBODY)
        in_cone &= (world.distance(rows[:, None], targets) <= self.distance) & (targets != rows[:, None])
        found = np.full(len(rows), NOBODY)
        for index, rank in np.argwhere(in_cone).tolist():
            if found[index] == NOBODY and world.is_in_view(rows[index], targets[index, rank]):
                found[index] = targets[index, rank]
        return found

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._name(minds, row, found)} {_is(found)} in sight"


@dataclass(frozen=True, kw_only=True)
class Feels(Question):
    """About the target's trait, emotion or mood, or without one the character's own."""

    feeling: str
    compare: str
    value: float

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        whose = find(minds, self.target, rows)
        if self.target is not None:
            whose = np.where(whose < minds.count, whose, NOBODY)
        levels = minds.feelings.column(self.feeling)[whose]
        return np.where(_compares(levels, self.compare, self.value), whose, NOBODY)

    def ask_one(self, minds: "Minds", row: int) -> int:
        if self.target is not None:
            return super().ask_one(minds, row)
        return row if _compares(minds.feelings.level(row, self.feeling), self.compare, self.value) else NOBODY

    def words(self, minds: "Minds", row: int, found: int) -> str:
        whose = row if self.target is None else int(find(minds, self.target, np.array([row]))[0])
        if not 0 <= whose < minds.count:
            return f"{self.target} is no character that acts"
        owner = "" if whose == row else f"{minds.world.names[whose]}'s "
        return f"{owner}{self.feeling} is {minds.feelings.level(whose, self.feeling):.2f}"


@dataclass(frozen=True, kw_only=True)
class Recalls(Question):
    """Compares a remembered number, or its ratio to `over`, with `value` or with `other`. Over zero it is zero."""

    key: str
    compare: str
    value: float = 0.0
    over: str = ""
    other: str = ""
    shared: bool = False

    def _number(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        number = minds.memory.numbers(self.key)[rows]
        if not self.over:
            return number
        over = minds.memory.numbers(self.over)[rows]
        return np.divide(number, over, out=np.zeros(len(rows)), where=over != 0)

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        whose = np.full(len(rows), SHARED) if self.shared else rows
        value = minds.memory.numbers(self.other)[whose] if self.other else self.value
        return np.where(_compares(self._number(minds, whose), self.compare, value), rows, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        number = self._number(minds, np.array([SHARED if self.shared else row]))[0]
        return f"{' / '.join(filter(None, (self.key, self.over)))} is {number:.3g}"


@dataclass(frozen=True, kw_only=True)
class Heard(Question):
    """A message has come, from the target if there is one. Heeding it uses it up."""

    subject: str
    within: float = math.inf  # seconds

    def _first(self, minds: "Minds", row: int, sender: int) -> Message | None:
        return minds.post.first(row, self.subject, minds.now - self.within, minds.now - SAME_MOMENT, sender)

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        some = minds.post.may_have(rows, self.subject, minds.now - self.within).nonzero()[0]
        found = np.full(len(rows), NOBODY)
        if not len(some):
            return found
        senders = found[some] if self.target is None else find(minds, self.target, rows[some])
        for index, row, sender in zip(some.tolist(), rows[some].tolist(), senders.tolist(), strict=True):
            if (self.target is None or sender != NOBODY) and (message := self._first(minds, row, sender)):
                found[index] = row if message.sender == NOBODY else message.sender
        return found

    def ask_one(self, minds: "Minds", row: int) -> int:
        may_have = minds.post.may_have(row, self.subject, minds.now - self.within)
        return super().ask_one(minds, row) if may_have else NOBODY

    def words(self, minds: "Minds", row: int, found: int) -> str:
        if found in (NOBODY, row):
            return f'{"no " * (found == NOBODY)}"{self.subject}" has come'
        return f'"{self.subject}" has come from {minds.world.names[found]}'

    def heed(self, minds: "Minds", row: int, found: int) -> None:
        super().heed(minds, row, found)
        if message := self._first(minds, row, NOBODY if found == row else found):
            minds.post.take(row, message)
            minds.memory.set_thing(row, ASKER, message.sender)
            minds.memory.set_thing(row, SUBJECT, message.about)


@dataclass(frozen=True, kw_only=True)
class Is(Question):
    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects, target = find(minds, self.of, rows), self.target
        if isinstance(target, Tag) and target.kind == "random":  # any of them
            return np.where(np.isin(subjects, pool(minds, target)), subjects, NOBODY)
        return np.where(subjects == find(minds, target, rows), subjects, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._subject(minds, row)} {_is(found)} {self.target}"


@dataclass(frozen=True, kw_only=True)
class Holds(Question):
    """The target, or without one anything."""

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        holders, wanted = find(minds, self.of, rows).tolist(), find(minds, self.target, rows).tolist()
        return np.array([
            next((thing for thing in minds.world.held(holder) if self.target is None or thing == target), NOBODY)
            for holder, target in zip(holders, wanted, strict=True)], int)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        name = "anything" if self.target is None and found == NOBODY else self._name(minds, row, found)
        return f"{self._subject(minds, row)} {_is(found)} holding {name}"
