"""Questions about what a character feels, remembers and has heard."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..memory import ASKER, SHARED, SUBJECT
from ..messages import Message
from ..surroundings import NOBODY, SAME_MOMENT
from ..tags import find, find_one
from .question import Question

if TYPE_CHECKING:
    from ..minds import Minds

SLACK = 1e-7  # of the value: Blender stores 0.3 as 0.30000001, which 3 / 10 must still reach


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
        whose = row if self.target is None else find_one(minds, self.target, row)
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


def _compares(numbers: Any, compare: str, value: Any) -> Any:
    """Of numbers or arrays."""
    slack = SLACK * abs(value)
    if compare in ("=", "!="):
        return (np.abs(numbers - value) <= slack + SLACK) == (compare == "=")
    if compare[0] == ">":
        return numbers > value + slack if compare == ">" else numbers >= value - slack
    return numbers < value - slack if compare == "<" else numbers <= value + slack
