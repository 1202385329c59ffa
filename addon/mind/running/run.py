"""The state of one node while it runs, and how each kind of node declares its own."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from ..messages import Message
from ..questions import Heard
from ..story import NodeState
from ..surroundings import NOBODY
from ..tree import Node, Status, Step

if TYPE_CHECKING:
    from .runner import Runner

N = TypeVar("N", bound=Node)


class Run(Generic[N]):
    """`after` is the step that comes next if this run succeeds. Start pins up to `spent` have had their turn."""

    def __init__(self, node: N, runner: "Runner", after: Step | None, spent: float) -> None:
        self.node = node
        self.runner = runner
        self.after = after
        self.spent = spent
        self.has_acted = False  # it has got past its leading conditions

    @classmethod
    def is_ready(cls, node: N, runner: "Runner", draws: bool) -> bool:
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


def _inflictor(node: Node, runner: "Runner") -> int:
    if node.inflictor is None:
        return runner.row
    row = runner.minds.world.rows.get(runner.resolve(node.inflictor, node) or "", NOBODY)
    return row if row < runner.minds.count else NOBODY


def is_ready(node: Node, runner: "Runner", draws: bool = False) -> bool:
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

    def __init__(self, node: Node, runner: "Runner", after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        self.parent = runner.current
        self.reasons: dict[object, str] = {}  # for what it does next
        self.run: Run | None = None
        self.state: NodeState | None = None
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
            self._trace(NodeState.FAILURE)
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
                self._trace(NodeState.WAITING)
                return Status.RUNNING
            runner.heed(heard, sender, self)
            self._awaited = self._awaited[1:]
        run = self.run = self.run or _run_of(self.node)(self.node, runner, self.after, self.spent)
        status = run.tick()
        self.has_acted = run.has_acted
        if status is Status.RUNNING:
            self._trace(NodeState.RUNNING if run.has_acted else NodeState.WAITING)
        else:
            self._trace(NodeState.SUCCESS if status is Status.SUCCESS else NodeState.FAILURE)
        for aim in self.node.aims if status is Status.SUCCESS else ():
            runner.minds.post.send(Message(aim, runner.now, runner.row, echoes=True))
        return status

    def cancel(self) -> None:
        if self.state in (NodeState.RUNNING, NodeState.WAITING):
            self._stop(NodeState.STOPPED)

    def suspend(self) -> bool:
        if self.state in (NodeState.RUNNING, NodeState.WAITING):
            self._stop(NodeState.WAITING)
        return True

    def _stop(self, state: NodeState) -> None:
        runner = self.runner
        outer = runner.current, runner.row
        runner.current, runner.row = self, runner.row if self._row is None else self._row
        if self.run and state is NodeState.STOPPED:
            self.run.cancel()
        elif self.run and not self.run.suspend():
            self.run = None
        self._trace(state)
        runner.current, runner.row = outer

    def _trace(self, state: NodeState) -> None:
        if state is not self.state:
            self.state, runner = state, self.runner
            runner.minds.story.trace(runner.row, runner.now, self.node, state)
            if runner.row != runner.owner:
                runner.minds.story.trace(runner.owner, runner.now, self.node, state)


def enter(node: Node, runner: "Runner", after: Step | None, spent: float) -> Entered:
    is_same_body = after is not None and after.inflictor == node.inflictor
    return Entered(node, runner, after if is_same_body else None, spent)
