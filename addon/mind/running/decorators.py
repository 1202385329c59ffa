"""Nodes that run their children in turn, and change when they run or what comes of it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..tags import Tag, pool
from ..tree import Condition, Decorator, Status
from .flow import SequenceRun
from .run import Run, is_ready, runs
from .runner import Runner

FEW = 10  # stands for the number of people or props, which a tree does not know


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeout(Decorator):
    seconds: float
    succeeds: bool = False  # when the time is up


@dataclass(frozen=True, eq=False, kw_only=True)
class Cooldown(Decorator):
    """Fails, as a condition does, for so long after its children last ended."""

    seconds: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Invert(Decorator):
    result: str = "invert"  # or "succeed", or "fail"


@dataclass(frozen=True, eq=False, kw_only=True)
class ForEach(Decorator):
    """Runs its children once for each of what the tag chooses among. Fails only if they fail for all."""

    items: Tag
    order: str = "name"  # or "nearest", or "random"

    @property
    def rounds(self) -> int:
        return len(self.items.members) or FEW


@runs(Timeout)
class TimeoutRun(SequenceRun):
    node: Timeout
    end: float | None = None
    used = 0.0

    def tick(self) -> Status:
        runner = self.runner
        if self.end is None:
            self.end = runner.now + self.node.seconds - self.used
        if runner.waits_for(self.end):
            return super().tick()
        self.cancel()
        self.has_acted = True
        why = f"{self.node.seconds:.3g} s are up"
        runner.tell("Stops", why)
        return Status.SUCCESS if self.node.succeeds else runner.fail(self.node, why)

    def suspend(self) -> bool:
        if self.end is not None:
            self.used, self.end = self.node.seconds - (self.end - self.runner.now), None
        return super().suspend()


@runs(Cooldown)
class CooldownRun(SequenceRun):
    node: Cooldown
    has_begun = False

    @classmethod
    def is_ready(cls, node: Cooldown, runner: Runner, draws: bool) -> bool:  # type: ignore[override]
        return not runner.waits_for(runner.notes.get((node, runner.row))) and super().is_ready(node, runner, draws)

    def tick(self) -> Status:
        runner = self.runner
        if not self.has_begun and not runner.has_reached(runner.notes.get((self.node, runner.row), -math.inf)):
            return runner.fail(self.node, f'"{self.node.name}" is cooling down')
        self.has_begun = True
        status = super().tick()
        if status is Status.SUCCESS or (status is Status.FAILURE and self.has_acted):
            self._cool()
        return status

    def cancel(self) -> None:
        super().cancel()
        if self.has_acted:
            self._cool()

    def _cool(self) -> None:
        self.runner.notes[self.node, self.runner.row] = self.runner.now + self.node.seconds


@runs(Invert)
class InvertRun(SequenceRun):
    node: Invert

    @classmethod
    def is_ready(cls, node: Invert, runner: Runner, draws: bool) -> bool:  # type: ignore[override]
        only_looks = all(isinstance(child, Condition) and child.test != "chance" for child in node.children)
        if node.result == "invert" and only_looks:
            return not all(is_ready(child, runner) for child in node.children)
        return node.result == "succeed" or super().is_ready(node, runner, draws)

    def tick(self) -> Status:
        status = super().tick()
        if status is Status.RUNNING:
            return status
        if self.node.result == "succeed" or (self.node.result == "invert" and status is Status.FAILURE):
            return Status.SUCCESS
        return status if status is Status.FAILURE else self.runner.fail(self.node, f'"{self.node.name}" fails')


@runs(ForEach)
class ForEachRun(Run[ForEach]):
    left: list[str] | None = None
    round: SequenceRun | None = None
    item = ""
    has_succeeded = False

    @classmethod
    def is_ready(cls, node: ForEach, runner: Runner, draws: bool) -> bool:
        for name in _items(node, runner):
            with _on_item(runner, name):
                if SequenceRun.is_ready(node, runner, draws):
                    return True
        return False

    def tick(self) -> Status:
        runner = self.runner
        if self.left is None:
            self.left = _items(self.node, runner)
        while self.round or self.left:
            if self.round is None:
                self.item = self._next(self.left)
                self.round = SequenceRun(self.node, runner, None, self.spent)
            with _on_item(runner, self.item):
                status = self.round.tick()
            self.has_acted |= self.round.has_acted
            if status is Status.RUNNING:
                return status
            self.has_succeeded |= status is Status.SUCCESS
            self.round = None
            if runner.current:
                runner.current.reasons.clear()
        return Status.SUCCESS if self.has_succeeded else runner.fail(self.node, f'"{self.node.name}" found none')

    def _next(self, left: list[str]) -> str:
        runner, world, name = self.runner, self.runner.minds.world, left[0]
        if self.node.order == "nearest":
            name = min(left, key=lambda each: abs(world.place[world.rows[each]] - world.place[runner.row]))
        elif self.node.order == "random":
            name = runner.chance.choice(left)
        kept = runner.decide(name)
        return left.pop(left.index(kept if kept in left else name))

    def cancel(self) -> None:
        if self.round:
            self.round.cancel()

    def suspend(self) -> bool:
        return self.round is None or self.round.suspend()


def _items(node: ForEach, runner: Runner) -> list[str]:
    return sorted(runner.minds.world.names[row] for row in pool(runner.minds, node.items).tolist() if row != runner.row)


@contextmanager
def _on_item(runner: Runner, name: str) -> Iterator[None]:
    outer, runner.item = runner.item, name
    yield
    runner.item = outer
