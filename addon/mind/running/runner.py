"""Runs a tree. All running state is here, in one `Run` for each time that a node is entered."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, TypeVar

from ..messages import Message
from ..minds import Gate, Minds
from ..questions import Heard, Question
from ..story import State
from ..surroundings import NOBODY
from ..tags import Ref, Tag, choose, locate
from ..tree import Actor, Node, Status, Step, Task
from ..watches import Watched

ROUNDING = 1e-6  # seconds: a pin and a tick that differ by less are the same moment
NEXT_TICK = 1e-3  # seconds: shorter than any tick
MOST_REASONS = 3
ITEM = Tag("item")

N = TypeVar("N", bound=Node)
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
        return self.now >= time - ROUNDING

    def waits_for(self, time: float | None) -> bool:
        """Whether `time` is still to come. If so, the runner asks to be woken then."""
        if time is None or self.has_reached(time):
            return False
        self.wake_at = min(self.wake_at, time - ROUNDING)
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

    def heed(self, question: Question, found: int, run: "Entered | None") -> None:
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


class Run(Generic[N]):
    """`after` is the step that comes next if this run succeeds. Start pins up to `spent` have had their turn."""

    def __init__(self, node: N, runner: Runner, after: Step | None, spent: float) -> None:
        self.node = node
        self.runner = runner
        self.after = after
        self.spent = spent
        self.has_acted = False  # it has got past its leading conditions

    @classmethod
    def is_ready(cls, node: N, runner: Runner, draws: bool) -> bool:
        """Whether its leading conditions hold, which are watched from now. Luck is taken as good unless it `draws`."""
        return True

    def tick(self) -> Status:
        raise NotImplementedError

    def cancel(self) -> None:
        """Stop whatever it has begun."""

    def suspend(self) -> bool:
        """Stop for now. Returns whether its next tick goes on from here; if not, the node is entered anew."""
        self.cancel()
        return False


R = TypeVar("R", bound=type[Run])
_RUNS: dict[type[Node], type[Run]] = {}


def runs(kind: type[Node]) -> Callable[[R], R]:
    """Declares the Run of a kind of node, and of its subclasses."""
    def declare(run: R) -> R:
        _RUNS[kind] = run
        return run

    return declare


def _run_of(node: Node) -> type[Run]:
    return _RUNS.get(type(node)) or next(_RUNS[kind] for kind in type(node).__mro__ if kind in _RUNS)


def _inflictor(node: Node, runner: Runner) -> int:
    if node.inflictor is None:
        return runner.row
    row = runner.minds.world.rows.get(runner.resolve(node.inflictor, node) or "", NOBODY)
    return row if row < runner.minds.count else NOBODY


def is_ready(node: Node, runner: Runner, draws: bool = False) -> bool:
    """Whether it would act if it were entered now."""
    outer, runner.row = runner.row, _inflictor(node, runner)
    ready = runner.row != NOBODY
    for subject in node.triggers:
        ready = ready and runner.ask(Heard(subject=subject), True, node) != NOBODY
    ready = ready and _run_of(node).is_ready(node, runner, draws)
    runner.row = outer
    return ready


class Entered(Run[Node]):
    """Wraps every run with what all nodes share: inflictor, trigger, aim and state. So no node knows of the trace."""

    def __init__(self, node: Node, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        self.parent = runner.current
        self.reasons: dict[object, str] = {}  # for what it does next
        self.run: Run | None = None
        self.state: State | None = None
        self._row: int | None = None
        self._awaited = node.triggers

    def tick(self) -> Status:
        runner = self.runner
        outer = runner.current, runner.row
        runner.current = self
        if self._row is None:
            self._row = _inflictor(self.node, runner)
        if self._row == NOBODY:
            runner.tell(f'Leaves out "{self.node.name}"', why := f"{self.node.inflictor} is no character that acts")
            status = runner.fail(self.node, why)
            self._trace(State.FAILURE)
        else:
            runner.row = self._row
            status = self._tick()
        runner.current, runner.row = outer
        return status

    def _tick(self) -> Status:
        runner = self.runner
        while self._awaited:
            heard = Heard(subject=self._awaited[0])
            if (sender := runner.ask(heard, watch=True)) == NOBODY:
                self._trace(State.WAITING)
                return Status.RUNNING
            runner.heed(heard, sender, self)
            self._awaited = self._awaited[1:]
        run = self.run = self.run or _run_of(self.node)(self.node, runner, self.after, self.spent)
        status = run.tick()
        self.has_acted = run.has_acted
        if status is Status.RUNNING:
            self._trace(State.RUNNING if run.has_acted else State.WAITING)
        else:
            self._trace(State.SUCCESS if status is Status.SUCCESS else State.FAILURE)
        for aim in self.node.aims if status is Status.SUCCESS else ():
            runner.minds.post.send(Message(aim, runner.now, runner.row, echoes=True))
        return status

    def cancel(self) -> None:
        if self.state in (State.RUNNING, State.WAITING):
            self._stop(State.STOPPED)

    def suspend(self) -> bool:
        if self.state in (State.RUNNING, State.WAITING):
            self._stop(State.WAITING)
        return True

    def _stop(self, state: State) -> None:
        runner = self.runner
        outer = runner.current, runner.row
        runner.current, runner.row = self, runner.row if self._row is None else self._row
        if self.run and state is State.STOPPED:
            self.run.cancel()
        elif self.run and not self.run.suspend():
            self.run = None
        self._trace(state)
        runner.current, runner.row = outer

    def _trace(self, state: State) -> None:
        if state is not self.state:
            self.state, runner = state, self.runner
            runner.minds.story.trace(runner.row, runner.now, self.node, state)
            if runner.row != runner.owner:
                runner.minds.story.trace(runner.owner, runner.now, self.node, state)


def enter(node: Node, runner: Runner, after: Step | None, spent: float) -> Entered:
    is_same_body = after is not None and after.inflictor == node.inflictor
    return Entered(node, runner, after if is_same_body else None, spent)
