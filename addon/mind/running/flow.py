"""Sequences, repeats and parallels."""

import math

from ..outlook import opening, outlook, riders, travels
from ..story import NodeState
from ..surroundings import SAME_MOMENT
from ..tree import Condition, Node, Parallel, Repeat, Sequence, Status, Step
from .leaves import StepRun, must_last
from .run import Entered, Run, enter, is_ready, runs
from .runner import NEXT_TICK, Runner


def _has_lapsed(run: Run, conditions: list[Condition]) -> bool:
    """If one of these no longer holds, the run is broken off. To a Selector it is then as if it had never held."""
    runner = run.runner
    for condition in conditions:
        if not is_ready(condition, runner):
            run.cancel()
            run.has_acted = False
            runner.minds.story.trace(runner.row, runner.now, condition, NodeState.FAILURE)
            runner.fail(condition, f'"{condition.name}" no longer holds')
            runner.tell("Breaks off", runner.why_failed)
            return True
    return False


@runs(Sequence)
class SequenceRun(Run[Sequence]):
    """Also a Repeat: a Sequence is one round."""

    def __init__(self, node: Sequence, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        times = node.times if isinstance(node, Repeat) else 1
        self.rounds_left = math.inf if times is None else times
        self.child: Entered | None = None
        self.has_pins = outlook(node).last_pin > -math.inf
        self._begin_round(spent)

    @classmethod
    def is_ready(cls, node: Sequence, runner: Runner, draws: bool) -> bool:
        for child in node.children:
            if not is_ready(child, runner, draws):
                return False
            if not isinstance(child, Condition):
                break
        return True

    def _begin_round(self, spent: float) -> None:
        self.index = 0
        self.round_began: float | None = None
        self.lasting: list[Condition] = []  # those that have held, and must go on holding
        self.spent_before = []  # for each child
        self.cuts = []  # (index, time) of the children whose start pin cuts short whatever comes before them
        if not self.has_pins:
            self.spent_before = [spent] * len(self.node.children)
            return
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
                self._begin_round(self.runner.now + SAME_MOMENT)
        return Status.SUCCESS

    def _tick_round(self) -> Status:
        if self.lasting and _has_lapsed(self, self.lasting):
            return Status.FAILURE
        while self.index < len(self.node.children):
            node = self.node.children[self.index]
            cut = next((time for index, time in self.cuts if index > self.index), math.inf) if self.cuts else math.inf
            is_cut = self.cuts and self.runner.has_reached(cut)
            if is_cut and not (isinstance(node, Condition) and node.mode != "until"):
                self.cancel()
            else:
                self.child = self.child or enter(node, self.runner, self._next_step(), self.spent_before[self.index])
                status = self.child.tick()
                self.has_acted |= self.child.has_acted
                if self.cuts and status is Status.RUNNING:
                    self.runner.waits_for(cut)
                if status is not Status.SUCCESS:
                    return status
                if isinstance(node, Condition) and must_last(node):
                    self.lasting.append(node)
                    is_ready(node, self.runner)  # to watch it
            self.child = None
            self.index += 1
        return Status.SUCCESS

    def _next_step(self) -> Step | None:
        children = self.node.children
        inflictor = children[self.index].inflictor
        if self.index + 1 < len(children):
            return opening(children[self.index + 1], inflictor)
        return opening(children[0], inflictor) if self.rounds_left > 1 else self.after

    def cancel(self) -> None:
        if self.child is not None:
            self.child.cancel()

    def suspend(self) -> bool:
        return self.child is None or self.child.suspend()


@runs(Parallel)
class ParallelRun(Run[Parallel]):
    def __init__(self, node: Parallel, runner: Runner, after: Step | None, spent: float) -> None:
        super().__init__(node, runner, after, spent)
        # Conditions go first, so that nothing is begun only to be cancelled.
        children = sorted(node.children, key=lambda child: not _is_guard(child))
        along = riders(node)
        self.guards = [child for child in children if isinstance(child, Condition) and must_last(child)]
        self.lasting = {child for child in children if not _is_guard(child)}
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

    @classmethod
    def is_ready(cls, node: Parallel, runner: Runner, draws: bool) -> bool:
        return all(is_ready(child, runner, draws) for child in node.children if _is_guard(child))

    def tick(self) -> Status:
        is_under_way = self.has_acted
        if is_under_way and _has_lapsed(self, self.guards):
            return Status.FAILURE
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
            return Status.FAILURE if not is_under_way and _has_lapsed(self, self.guards) else Status.RUNNING
        for run in self.running:
            if isinstance(run.run, StepRun) and run.run.task and run.node in self.outlasting:
                self.runner.trailing.setdefault(self.runner.row, []).append(run.run.task)
                run.run.task = None
            run.cancel()
        return Status.SUCCESS

    def cancel(self) -> None:
        for run in self.running:
            run.cancel()

    def suspend(self) -> bool:
        for run in self.running:
            run.suspend()
        return True


def _is_guard(node: Node) -> bool:
    return isinstance(node, Condition) and node.mode != "until"
