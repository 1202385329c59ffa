"""Choosing a child by priority, chance or utility, and giving way to a better one."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..memory import SHARED
from ..minds import Minds
from ..questions import Question
from ..surroundings import NOBODY
from ..tree import Node, Selector, Sequence, Status, Step, Wait
from .run import Entered, Run, enter, is_ready, runs
from .runner import Runner

MARGIN = 0.05  # by which another child must outscore the running one, so that two near equals don't take turns
WATCH = Wait(tree="", name="Watch", seconds=math.inf)


class Term(NamedTuple):
    source: str  # a trait, an emotion, a mood, "memory" or "shared"
    weight: float
    key: str = ""

    def level(self, minds: Minds, rows: np.ndarray) -> np.ndarray:
        if self.source in ("memory", "shared"):
            return minds.memory.numbers(self.key)[rows if self.source == "memory" else np.full(len(rows), SHARED)]
        return minds.feelings.column(self.source)[rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class Score(Sequence):
    """A Selector's child with a weight or a utility: the base, plus each term's level times its weight."""

    base: float = 1.0
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Positive(Question):
    base: float
    terms: tuple[Term, ...]

    def ask(self, minds: Minds, rows: np.ndarray) -> np.ndarray:
        return np.where(_total(self.base, self.terms, minds, rows) > 0, rows, NOBODY)


def _total(base: float, terms: tuple[Term, ...], minds: Minds, rows: np.ndarray) -> np.ndarray:
    return sum((term.weight * term.level(minds, rows) for term in terms), np.full(len(rows), base))


@runs(Selector)
class SelectorRun(Run[Selector]):
    def __init__(self, node: Selector, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        self.order = list(range(len(node.children)))  # those still to be tried, the running one first
        self.scores = [self._score(child) for child in node.children] if node.mode != "priority" else []
        self.whims = [runner.chance.gauss(0, node.whim) for _ in self.scores] if node.mode == "utility" else []
        self.child: Entered | None = None
        self.paused: list[tuple[list[int], Entered]] = []
        self.was_ready: dict[int, bool] = {}
        self.messages_before = 0
        self.passed_over = ""  # why the child before was not chosen
        if self.scores:
            self.order = self._ranked()

    @classmethod
    def is_ready(cls, node: Selector, runner: Runner, draws: bool) -> bool:
        return any(is_ready(child, runner, draws) for child in node.children)

    def tick(self) -> Status:
        node, runner = self.node, self.runner
        is_looking = self.child is not None and node.reactive and not self._gives_way()
        while self.order:
            child = self.child = self.child or self._enter()
            status = child.tick()
            self.has_acted |= child.has_acted
            is_last = len(self.order) == 1
            if status is Status.RUNNING and (child.has_acted or is_last or not node.reactive):
                if node.reactive and not is_looking:
                    self._look_out()
                return status
            child.cancel()  # one that only waits, which is watched for instead
            is_looking = False
            took_message = runner.messages_taken != self.messages_before
            if took_message:  # another message is another occasion
                self.was_ready[self.order[0]] = False
            if self.paused:
                self.order, self.child = self.paused.pop()
                self._explain("")
                is_looking = not self._gives_way()
                continue
            if is_last and node.keeps_watch:
                self.child = enter(WATCH, runner, None, self.spent)
                continue
            ends = status is Status.SUCCESS or (child.has_acted and not node.fall_back)
            if ends and (is_last or not node.resumes):
                return status
            self.child, self.passed_over = None, runner.why_failed if status is Status.FAILURE else ""
            if not (took_message and node.reactive and not is_last and is_ready(child.node, runner)):
                self.order = self.order[1:]
        return Status.FAILURE

    def cancel(self) -> None:
        for run in filter(None, (self.child, *(run for _, run in self.paused))):
            run.cancel()

    def suspend(self) -> bool:
        return self.child is None or self.child.suspend()

    def _enter(self) -> Entered:
        index = self.order[0]
        self.messages_before = self.runner.messages_taken
        self._explain(self._merits(index) if self.scores else self.passed_over)
        is_final = not self.node.resumes or index == len(self.node.children) - 1
        return enter(self.node.children[index], self.runner, self.after if is_final else None, self.spent)

    def _explain(self, reason: str) -> None:
        if run := self.runner.current:
            run.reasons = {**run.reasons, self: reason}
            if not reason:
                del run.reasons[self]

    def _gives_way(self) -> bool:
        """A rival takes over when it comes to be ready, not while it stays so: one that fails must not come back."""
        before, runner = dict(self.was_ready), self.runner
        for index in self._look_out():
            rival = self.node.children[index]
            if self.child and not before.get(index, True) and is_ready(rival, runner, draws=True):
                if self.node.resumes:
                    self.child.suspend()
                    self.paused.append((self.order, self.child))
                else:
                    self.child.cancel()
                    self.was_ready[self.order[0]] = False
                rest = range(index + 1 if self.node.mode == "priority" else 0, len(self.node.children))
                self.order, self.child, self.passed_over = [index, *(each for each in rest if each != index)], None, ""
                if self.whims:
                    self.scores = [self._score(child) for child in self.node.children]
                return True
        return False

    def _look_out(self) -> list[int]:
        """The rivals that are ready, the best first. They are watched until the next tick of the tree."""
        children, running = self.node.children, self.order[0]
        if self.node.mode == "priority":
            rivals = {index: is_ready(children[index], self.runner) for index in range(running)}
        else:
            rivals = {index: self._outscores(index, running) and is_ready(children[index], self.runner)
                      for index in range(len(children)) if index != running and self.whims}
        self.was_ready.update(rivals)
        ready = [index for index in rivals if rivals[index]]
        if self.whims:
            ready.sort(key=lambda index: -self._score(children[index]) - self.whims[index])
        return ready

    def _outscores(self, index: int, running: int) -> bool:
        (base, terms), (other_base, others) = (self._formula(self.node.children[each]) for each in (index, running))
        lead = base - other_base + self.whims[index] - self.whims[running] - MARGIN
        terms += tuple(term._replace(weight=-term.weight) for term in others)
        # In steps, so that a crowd with whims of its own still shares a few watches.
        return self.runner.ask(_Positive(base=round(lead * 50) / 50, terms=terms), watch=True) != NOBODY

    def _formula(self, child: Node) -> tuple[float, tuple[Term, ...]]:
        return (child.base, child.terms) if isinstance(child, Score) else (float(self.node.mode == "chance"), ())

    def _score(self, child: Node) -> float:
        base, terms = self._formula(child)
        return float(_total(base, terms, self.runner.minds, np.array([self.runner.row]))[0]) if terms else base

    def _ranked(self) -> list[int]:
        if self.node.mode == "utility":
            order = sorted(self.order, key=lambda index: -self.scores[index] - self.whims[index])
        else:  # of exponential clocks, each rings first in proportion to its rate
            rings = [self.runner.chance.expovariate(score) if score > 0 else math.inf for score in self.scores]
            order = sorted((index for index in self.order if rings[index] < math.inf), key=rings.__getitem__)
        kept = self.runner.decide(order)
        return [index for index in kept if index in self.order] if isinstance(kept, list) else order

    def _merits(self, index: int) -> str:
        child, score = self.node.children[index], self.scores[index]
        if self.node.mode == "chance":
            return f"by chance ({score / (sum(max(each, 0) for each in self.scores) or 1):.0%})"
        rows = np.array([self.runner.row])
        levels = [(term, float(term.level(self.runner.minds, rows)[0])) for term in self._formula(child)[1]]
        levels.sort(key=lambda pair: -abs(pair[0].weight * pair[1]))
        causes = ", ".join(f"{term.key or term.source} {level:.2f}" for term, level in levels[:2] if abs(level) > 0.01)
        rival = max((each for other, each in enumerate(self.scores) if other != index), default=0.0)
        is_whim = score < rival and len(self.order) == len(self.scores)
        words = f'"{child.name}" scores {score:.2f} against {rival:.2f}' + (f" ({causes})" if causes else "")
        return words + ", on a whim" * is_whim
