"""Runs a tree. All running state is here, in one `Run` for each time that a node is entered."""

import math
import random
from dataclasses import replace
from typing import Any, TypeVar

from ..minds import Gate, Minds
from ..questions import Heard, Question
from ..surroundings import NOBODY, SAME_MOMENT
from ..tags import Ref, Tag, choose, locate
from ..tree import Actor, Node, Status, Step, Task
from ..watches import Watched
from .run import Entered, enter

NEXT_TICK = 1e-3  # seconds: shorter than any tick
MOST_REASONS = 3
ITEM = Tag("item")

T = TypeVar("T")


class Runner:
    """Tick it at the start, whenever a task's status has changed, and once `wake_at` has come. More does no harm."""

    def __init__(self, root: Node, minds: Minds, row: int, chance: random.Random, gate: Gate | None = None) -> None:
        self.minds, self.chance, self.gate = minds, chance, gate
        self.owner = self.row = row  # `row` is the inflictor's, while a node runs
        self.item: str | None = None  # of the For Each that is running
        self.decisions = minds.decisions[row]
        self.now = self.wake_at = 0.0
        self.status = Status.RUNNING
        self.failed: Node | None = None  # the step or condition that failed last, to explain a FAILURE
        self.why_failed = ""
        self.trailing: dict[int, list[Task]] = {}  # by row: gestures that outlasted their walk, and go on into the next
        self.notes: dict[tuple[Node, int], Any] = {}  # what a node keeps for a row between its runs
        self.messages_taken = 0
        self.current: Entered | None = None
        self._watched: Watched = {}
        self._root = enter(root, self, None, -math.inf)

    @property
    def actor(self) -> Actor:
        return self.minds.actors[self.row]

    def tick(self, now: float) -> Status:
        self.now, self.wake_at = now, math.inf
        watched, self._watched = self._watched, {}
        if self.status is Status.RUNNING:
            self.status = self._root.tick()
        if self.status is not Status.RUNNING:
            self.wake_at, self._watched = math.inf, {}
        self.minds.watches.replace(self, watched, self._watched)
        return self.status

    def cancel(self) -> None:
        if self.status is Status.RUNNING:
            self.status, self.now = Status.FAILURE, self.minds.now
            self._root.cancel()
            self.tick(self.now)

    def has_reached(self, time: float) -> bool:
        return self.now >= time - SAME_MOMENT

    def waits_for(self, time: float | None) -> bool:
        """Whether `time` is still to come. If so, the runner asks to be woken then."""
        if time is None or self.has_reached(time):
            return False
        self.wake_at = min(self.wake_at, time - SAME_MOMENT)
        return True

    def begin(self, step: Step, following: Step | None) -> Task:
        return (self.gate or self.minds.gates.get(self.row) or self.actor.begin)(step, following)

    def decide(self, found: T, node: Node | None = None) -> T:
        """Whatever depends on the world or on chance goes through here, so that a kept take goes the same way again."""
        node = node or (self.current.node if self.current else None)
        return self.decisions.settle(self.minds.tick, f"{node.tree}/{node.key or node.name}" if node else "", found)

    def bound(self, question: Question) -> Question:
        """With the current item's name in place of its tag."""
        if self.item is None or ITEM not in (question.target, question.of):
            return question
        target, of = (self.item if ref == ITEM else ref for ref in (question.target, question.of))
        return replace(question, target=target, of=of)

    def ask(self, question: Question, watch: bool = False, node: Node | None = None) -> int:
        """The row that it holds of, or NOBODY. With `watch`, the runner is woken when that changes."""
        question = self.bound(question)
        found = self._decide_row(self.minds.watches.answer(self.minds, question, self.row), node)
        if watch:
            self._watched[question, self.row] = found != NOBODY
        return found

    def heed(self, question: Question, found: int, run: Entered | None) -> None:
        """The question holds, and is a reason for what `run` does next."""
        question = self.bound(question)
        if run:
            run.reasons[question] = question.words(self.minds, self.row, found)
        question.heed(self.minds, self.row, found)
        self.messages_taken += isinstance(question, Heard)

    def resolve(self, ref: Ref | None, node: Node | None = None) -> str | None:
        """The name of the object that it means now, if any."""
        if not isinstance(ref, Tag):
            return ref
        if ref == ITEM:
            return self.item
        found = self._decide_row(choose(self.minds, ref, self.row, self.chance), node)
        return None if found == NOBODY else self.minds.world.names[found]

    def locate(self, tag: Tag) -> complex | None:
        place = locate(self.minds, tag, self.row, self.chance)
        kept = self.decide(None if place is None else (place.real, place.imag))
        return complex(*kept) if isinstance(kept, tuple | list) else None

    def tell(self, text: str, why: str | None = None) -> None:
        """Adds to the inflictor's story. The why is what led to the running node, unless one is given."""
        run = self.current
        self.minds.story.tell(self.row, self.now, text, self._why() if why is None else why, run.node if run else None)

    def fail(self, node: Node, why: str) -> Status:
        self.failed, self.why_failed = node, why
        return Status.FAILURE

    def _why(self) -> str:
        reasons: list[str] = []
        run = self.current
        while run is not None and len(reasons) < MOST_REASONS:
            reasons += reversed(run.reasons.values())
            run = run.parent
        return "; ".join(reversed(dict.fromkeys(reasons[:MOST_REASONS])))

    def _decide_row(self, found: int, node: Node | None) -> int:
        world = self.minds.world
        return world.rows.get(self.decide("" if found == NOBODY else world.names[found], node), NOBODY)
