"""The leaf by which a keyed member goes with its crowd."""

from dataclasses import dataclass

from ...mind.running.run import Entered, Run, enter, runs
from ...mind.tree import Node, Status, Step
from ..places.questions import actor_of, doable, motion_of, places_of
from ..places.steps import DoHere
from .system import Crowds


@dataclass(frozen=True, eq=False, kw_only=True)
class Errand(Node):
    """Walks to its party's next goal, and stays there a while. An order to the crowd ends the stay."""

    pastimes: tuple[str, ...] = ()  # for a place that has no activities
    seconds: float = 4.0


@runs(Errand)
class _ErrandRun(Run[Errand]):
    child: Entered | None = None
    has_arrived = False
    is_out = False

    def tick(self) -> Status:
        runner, self.has_acted = self.runner, True
        row, actor = runner.row, actor_of(runner.minds, runner.row)
        crowds = actor.director.system(Crowds)
        if crowds is None or row not in crowds.members:
            return runner.fail(self.node, "it is in no crowd")
        throng, (errands, member) = crowds.throng, crowds.members[row]
        if self.child is not None:
            if self.has_arrived and errands.is_called[member]:
                self.child.cancel()
            elif self.child.tick() is Status.RUNNING:
                return Status.RUNNING
            self.child = None
        if self.has_arrived:
            return Status.SUCCESS
        if not throng.steered[row]:
            if runner.waits_for(actor.get_up()):
                return Status.RUNNING
            crowds.take_over(row)
            if throng.riding[row]:
                throng.go_on(errands.rows[[member]])
            elif not self.is_out:
                errands.leaves_at[member], self.is_out = runner.now, True
                runner.tell("Goes with the crowd")
        elif crowds.is_done(row):
            throng.steered[row] = False
            places, link = places_of(runner.minds), crowds.links.pop(row, None)
            self.has_arrived = link is None
            node = places.rides[link.kind](link) if places and link else self._pastime()
            self.child = enter(node, runner, None, self.spent)
            return self.tick()
        return Status.RUNNING

    def _pastime(self) -> Node:
        node, runner = self.node, self.runner
        actor, seconds = actor_of(runner.minds, runner.row), node.seconds * runner.chance.uniform(0.6, 1.5) + 0.05
        if node.seconds and doable(runner.minds, runner.row):
            actor.director.thinking.expected.add((node.tree, node.name))  # another may get to the seat first
            return DoHere(tree=node.tree, name=node.name, seconds=seconds)
        entries = [entry for name in node.pastimes if (entry := motion_of(actor, name)) and entry.target != "required"]
        if not entries:
            return Step(tree=node.tree, name=node.name, motion="idle", seconds=seconds)
        entry = runner.chance.choice(entries)
        return Step(tree=node.tree, name=node.name, motion=entry.name, own=entry,
                    seconds=seconds * ("seconds" in entry.settings))

    def cancel(self) -> None:
        if self.child is not None:
            self.child.cancel()
        row = self.runner.row
        crowds = actor_of(self.runner.minds, row).director.system(Crowds)
        if crowds and row in crowds.members:
            errands, member = crowds.members[row]
            crowds.throng.halt(errands.rows[[member]])
            crowds.throng.steered[row] = crowds.throng.riding[row] = False
            crowds.links.pop(row, None)
