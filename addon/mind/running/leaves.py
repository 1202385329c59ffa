"""Steps, waits and conditions."""

import cmath
from dataclasses import replace
from typing import Any

from ..outlook import travels
from ..questions import Heard
from ..surroundings import NOBODY, SAME_MOMENT
from ..tags import PLACES
from ..tree import Condition, Status, Step, Task, Wait
from .run import Run, runs
from .runner import NEXT_TICK, Runner

SHORTEST_REST = 0.1  # seconds that are left of a resumed step


@runs(Step)
class StepRun(Run[Step]):
    task: Task | None = None
    step: Step | None = None  # with its tags resolved, and after an interruption what is left of it
    began = 0.0
    goal: complex | None = None  # of a walk straight ahead, which an interruption must not turn
    is_resumed = False

    def tick(self) -> Status:
        runner = self.runner
        self.has_acted = True
        if self.task is None:
            if runner.waits_for(self.node.start) or self._waits_for_trailing():
                return Status.RUNNING
            if runner.minds.world.is_guest(runner.row):
                runner.waits_for(runner.now + NEXT_TICK)
                return Status.RUNNING
            self.step = self.step or self._resolved()
            if self.step is None:
                return Status.FAILURE
            self._tell(f"{'Resumes: ' * self.is_resumed}{self._words()}")
            self.began, world = runner.now, runner.minds.world
            if self.step.distance and travels(self.step) and self.step.target is None and self.step.place is None:
                self.goal = world.place[runner.row] + cmath.rect(self.step.distance, world.heading[runner.row])
            self.task = runner.begin(self.step, self._following())
        if self.task.status is Status.FAILURE:
            return runner.fail(self.node, f"{self._words()} failed")
        return self.task.status

    def _resolved(self) -> Step | None:
        runner = self.runner
        found: dict[str, Any] = {}
        for role, tag in self.node.tags:
            role, meant = ("place", runner.locate(tag)) if tag.kind in PLACES else (role, runner.resolve(tag))
            if meant is None:
                why = f'nothing answers to "{tag}"'
                runner.tell(f"Can't {self._words().lower()}", why)
                runner.fail(self.node, why)
                return None
            found[role] = meant
        return replace(self.node, tags=(), **found) if found else self.node

    def _tell(self, words: str) -> None:
        told = self.runner.minds.story.entries[self.runner.row]
        if not (self.node.motion in ("idle", "face") and told and told[-1].text == words):  # it only goes on
            self.runner.tell(words)

    def _words(self) -> str:
        step = self.step or self.node
        words = step.entry.label if step.entry else step.motion
        if step.place is not None and self.node.tags:
            return f"{words} {dict(self.node.tags)['target']}"
        return f"{words} → {step.target}" if step.target else words

    def _waits_for_trailing(self) -> bool:
        trailing = self.runner.trailing.get(self.runner.row)
        if not trailing:
            return False
        trailing[:] = [task for task in trailing if task.status is Status.RUNNING]
        if self.node.start is not None and not travels(self.node):  # a pin does not wait
            while trailing:
                trailing.pop().cancel()
        return bool(trailing) and not travels(self.node)

    def _following(self) -> Step | None:
        if self.after is None or self.after.start is None:
            return self.after
        earliest_end = self.runner.now if self.node.end is None else max(self.runner.now, self.node.end)
        return self.after if self.after.start <= earliest_end + SAME_MOMENT else None

    def cancel(self) -> None:
        if self.task is not None and self.task.status is Status.RUNNING:
            self.task.cancel()

    def suspend(self) -> bool:
        step, runner = self.step, self.runner
        if step and self.task and self.task.status is Status.RUNNING:
            self.task.cancel()
            if step.seconds:
                step = replace(step, seconds=max(step.seconds - (runner.now - self.began), SHORTEST_REST))
            if self.goal is not None:
                step = replace(step, place=complex(self.goal))
            self.step, self.task, self.is_resumed = step, None, True
        return True


@runs(Wait)
class WaitRun(Run[Wait]):
    end: float | None = None
    left: float | None = None

    def tick(self) -> Status:
        self.has_acted = True
        if self.end is None:
            if self.runner.waits_for(self.node.start):
                return Status.RUNNING
            if self.left is None:
                extra = self.node.extra and self.runner.decide(self.runner.chance.uniform(0, self.node.extra))
                self.left = self.node.seconds + extra
            self.end = self.runner.now + self.left if self.node.end is None else self.node.end
        return Status.RUNNING if self.runner.waits_for(self.end) else Status.SUCCESS

    def suspend(self) -> bool:
        if self.end is not None:
            self.left, self.end = self.end - self.runner.now, None
        return True


@runs(Condition)
class ConditionRun(Run[Condition]):
    @classmethod
    def is_ready(cls, node: Condition, runner: Runner, draws: bool) -> bool:
        if node.question:
            return (runner.ask(node.question, True, node) != NOBODY) != node.invert
        if node.test != "chance":
            return (runner.waits_for(node.value) == (node.test == "before")) != node.invert
        if not draws:
            return True
        is_lucky = _is_lucky(node, runner)
        if is_lucky != node.invert:
            runner.notes[node, runner.row] = is_lucky  # for the run that follows
        return is_lucky != node.invert

    def tick(self) -> Status:
        node, runner = self.node, self.runner
        parent, waits = runner.current.parent if runner.current else None, node.mode == "until"
        if node.question:
            found = runner.ask(node.question, watch=waits)
            holds = found != NOBODY
            if holds and not node.invert:
                runner.heed(node.question, found, parent)
                return Status.SUCCESS
            words = runner.bound(node.question).words(runner.minds, runner.row, found)
        elif node.test == "chance":
            holds, words, waits = _is_lucky(node, runner), "by chance", False
        else:
            reached = not runner.waits_for(node.value) if waits else runner.has_reached(node.value)
            holds = reached == (node.test == "after")
            words = f"it is {'past' if reached else 'before'} {node.value:.1f} s"
        if holds == node.invert:
            return Status.RUNNING if waits else runner.fail(node, words)
        if parent and not isinstance(node.question, Heard):  # that none has come is no reason to tell of
            parent.reasons[node.question or node] = words
        return Status.SUCCESS


def must_last(node: Condition) -> bool:
    """Luck is drawn once, and a message is used up."""
    return node.mode == "while" and node.test != "chance" and (node.invert or not isinstance(node.test, Heard))


def _is_lucky(node: Condition, runner: Runner) -> bool:
    drawn = runner.notes.pop((node, runner.row), None)
    return bool(runner.decide(runner.chance.random() < node.value, node) if drawn is None else drawn)
