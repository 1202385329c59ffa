"""Runs a tree for one character. All running state is here, in one `Run` for each time that a node is entered."""

import math
import random
from collections.abc import Callable
from typing import Generic, TypeVar

from .outlook import outlook, riders, travels
from .tree import Actor, Condition, Node, Parallel, Repeat, Selector, Sequence, Status, Step, Task, Wait

ROUNDING = 1e-6  # seconds: a pin and a tick that differ by less are the same moment
NEXT_TICK = 1e-3  # seconds: shorter than any tick

N = TypeVar("N", bound=Node)


class Runner:
    """Tick it at the start, whenever a task's status has changed, and once `wake_at` has come. More does no harm."""

    def __init__(self, root: Node, actor: Actor, chance: random.Random) -> None:
        self.actor = actor
        self.chance = chance
        self.now = 0.0
        self.wake_at = 0.0
        self.status = Status.RUNNING
        self.failed: Node | None = None  # the step or condition that failed last, to explain a FAILURE
        self.trailing: list[Task] = []  # gestures that outlasted their walk, and go on into the next
        self._root = enter(root, self, None, -math.inf)

    def tick(self, now: float) -> Status:
        self.now, self.wake_at = now, math.inf
        if self.status is Status.RUNNING:
            self.status = self._root.tick()
        if self.status is not Status.RUNNING:
            self.wake_at = math.inf
        return self.status

    def has_reached(self, time: float) -> bool:
        return self.now >= time - ROUNDING

    def waits_for(self, time: float | None) -> bool:
        """Whether `time` is still to come. If so, the runner asks to be woken then."""
        if time is None or self.has_reached(time):
            return False
        self.wake_at = min(self.wake_at, time - ROUNDING)
        return True


class Run(Generic[N]):
    """`after` is the step that comes next if this run succeeds. Start pins up to `spent` have had their turn."""

    def __init__(self, node: N, runner: Runner, after: Step | None, spent: float) -> None:
        self.node = node
        self.runner = runner
        self.after = after
        self.spent = spent
        self.has_acted = False  # it has got past its leading conditions

    def tick(self) -> Status:
        raise NotImplementedError

    def cancel(self) -> None:
        """Stop whatever it has begun."""


R = TypeVar("R", bound=type[Run])
_RUNS: dict[type[Node], type[Run]] = {}


def runs(kind: type[Node]) -> Callable[[R], R]:
    """Declares the Run of a kind of node, and of its subclasses."""
    def declare(run: R) -> R:
        _RUNS[kind] = run
        return run

    return declare


@runs(Step)
class _StepRun(Run[Step]):
    task: Task | None = None

    def tick(self) -> Status:
        self.has_acted = True
        if self.task is None:
            if self.runner.waits_for(self.node.start) or self._waits_for_trailing():
                return Status.RUNNING
            self.task = self.runner.actor.begin(self.node, self._following())
        if self.task.status is Status.FAILURE:
            self.runner.failed = self.node
        return self.task.status

    def _waits_for_trailing(self) -> bool:
        trailing = self.runner.trailing = [task for task in self.runner.trailing if task.status is Status.RUNNING]
        if self.node.start is not None and not travels(self.node):  # a pin does not wait
            while trailing:
                trailing.pop().cancel()
        return bool(trailing) and not travels(self.node)

    def _following(self) -> Step | None:
        if self.after is None or self.after.start is None:
            return self.after
        earliest_end = self.runner.now if self.node.end is None else max(self.runner.now, self.node.end)
        return self.after if self.after.start <= earliest_end + ROUNDING else None

    def cancel(self) -> None:
        if self.task is not None and self.task.status is Status.RUNNING:
            self.task.cancel()


@runs(Wait)
class _WaitRun(Run[Wait]):
    end: float | None = None

    def tick(self) -> Status:
        self.has_acted = True
        if self.end is None:
            if self.runner.waits_for(self.node.start):
                return Status.RUNNING
            self.end = self.runner.now + self.node.seconds if self.node.end is None else self.node.end
        return Status.RUNNING if self.runner.waits_for(self.end) else Status.SUCCESS


@runs(Condition)
class _ConditionRun(Run[Condition]):
    def tick(self) -> Status:
        if self._holds() != self.node.invert:
            return Status.SUCCESS
        self.runner.failed = self.node
        return Status.FAILURE

    def _holds(self) -> bool:
        node, runner = self.node, self.runner
        if node.test == "near":
            return node.target is not None and runner.actor.is_near(node, node.target, node.value)
        if node.test == "chance":
            return runner.chance.random() < node.value
        return runner.has_reached(node.value) == (node.test == "after")


@runs(Sequence)
class _SequenceRun(Run[Sequence]):
    """Also a Repeat: a Sequence is one round."""

    def __init__(self, node: Sequence, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        times = node.times if isinstance(node, Repeat) else 1
        self.rounds_left = math.inf if times is None else times
        self.child: Run | None = None
        self._begin_round(spent)

    def _begin_round(self, spent: float) -> None:
        self.index = 0
        self.round_began: float | None = None
        self.spent_before = []  # for each child
        self.cuts = []  # (index, time) of the children whose start pin cuts short whatever comes before them
        for index, child in enumerate(map(outlook, self.node.children)):
            self.spent_before.append(spent)
            if spent < child.first_pin < math.inf:
                self.cuts.append((index, child.first_pin))
            spent = max(spent, child.last_pin)

    def tick(self) -> Status:
        while self.rounds_left > 0:
            if self.round_began is None:
                self.round_began = self.runner.now
            status = self._tick_round()
            if status is not Status.SUCCESS:
                return status
            # A round that took no time would take none again: the next one waits for the clock to move.
            if self.rounds_left > 1 and self.runner.waits_for(self.round_began + NEXT_TICK):
                return Status.RUNNING
            self.rounds_left -= 1
            if self.rounds_left > 0:
                self._begin_round(self.runner.now + ROUNDING)
        return Status.SUCCESS

    def _tick_round(self) -> Status:
        while self.index < len(self.node.children):
            node = self.node.children[self.index]
            cut = next((time for index, time in self.cuts if index > self.index), math.inf)
            if self.runner.has_reached(cut) and not isinstance(node, Condition):
                self.cancel()
            else:
                self.child = self.child or enter(node, self.runner, self._next_step(), self.spent_before[self.index])
                status = self.child.tick()
                self.has_acted |= self.child.has_acted
                if status is Status.RUNNING:
                    self.runner.waits_for(cut)
                if status is not Status.SUCCESS:
                    return status
            self.child = None
            self.index += 1
        return Status.SUCCESS

    def _next_step(self) -> Step | None:
        children = self.node.children
        if self.index + 1 < len(children):
            return outlook(children[self.index + 1]).opening
        return outlook(children[0]).opening if self.rounds_left > 1 else self.after

    def cancel(self) -> None:
        if self.child is not None:
            self.child.cancel()


@runs(Selector)
class _SelectorRun(Run[Selector]):
    index = 0
    child: Run | None = None

    def tick(self) -> Status:
        while self.index < len(self.node.children):
            self.child = self.child or enter(self.node.children[self.index], self.runner, self.after, self.spent)
            status = self.child.tick()
            self.has_acted |= self.child.has_acted
            if status is not Status.FAILURE or (self.child.has_acted and not self.node.fall_back):
                return status
            self.child = None
            self.index += 1
        return Status.FAILURE

    def cancel(self) -> None:
        if self.child is not None:
            self.child.cancel()


@runs(Parallel)
class _ParallelRun(Run[Parallel]):
    def __init__(self, node: Parallel, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        # Conditions go first, so that nothing is begun only to be cancelled.
        children = sorted(node.children, key=lambda child: not isinstance(child, Condition))
        along = riders(node)
        self.lasting = {child for child in children if not isinstance(child, Condition)}
        self.lasting -= {step for step in along if step.motion == "face"}
        legs = outlook(node).legs
        goes_on = travels(after) and after and after.start is None and legs and legs.ending != "stop"
        self.outlasting: list[Step] = []
        if node.until == "first":
            self.lasting -= {step for step in along if step.entry and step.entry.held}
        elif goes_on and len(self.lasting - set(along)) == 1:  # the next walk does not wait for a gesture
            self.lasting -= set(along)
            self.outlasting = [step for step in along if step.entry and not step.entry.held]
        one_ends_it = node.until == "first" or len(self.lasting) == 1
        self.running = [
            enter(child, runner, after if child in self.lasting and one_ends_it else None, spent)
            for child in children
        ]

    def tick(self) -> Status:
        for run in list(self.running):
            status = run.tick()
            self.has_acted |= run.has_acted
            if status is Status.RUNNING:
                continue
            self.running.remove(run)
            if status is Status.FAILURE or (self.node.until == "first" and run.node in self.lasting):
                self.cancel()
                return status
        if any(run.node in self.lasting for run in self.running):
            return Status.RUNNING
        for run in self.running:
            if isinstance(run, _StepRun) and run.task and run.node in self.outlasting:
                self.runner.trailing.append(run.task)
            else:
                run.cancel()
        return Status.SUCCESS

    def cancel(self) -> None:
        for run in self.running:
            run.cancel()


def enter(node: Node, runner: Runner, after: Step | None, spent: float) -> Run:
    return next(_RUNS[kind] for kind in type(node).__mro__ if kind in _RUNS)(node, runner, after, spent)
