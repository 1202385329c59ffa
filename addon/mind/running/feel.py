"""The leaf that causes a feeling."""

from dataclasses import dataclass

from ..feelings import OCCASIONS
from ..tags import Ref
from ..tree import Node, Status
from .run import Run, runs


@dataclass(frozen=True, eq=False, kw_only=True)
class Feel(Node):
    feeling: str  # an emotion or an occasion
    strength: float = 1.0  # below zero, an emotion is lowered
    target: Ref | None = None  # who feels it, in place of the inflictor
    cause: str = ""


@runs(Feel)
class FeelRun(Run[Feel]):
    def tick(self) -> Status:
        node, runner, minds = self.node, self.runner, self.runner.minds
        self.has_acted = True
        own = minds.world.names[runner.row]
        name = own if node.target is None else runner.resolve(node.target)
        if name is None:
            return runner.fail(node, f'nothing answers to "{node.target}"')
        row = minds.world.rows[name]
        if row >= minds.count:  # a locked character's feelings are baked already
            runner.tell(f'Leaves out "{node.name}"', f"{name} is no character that acts")
            return Status.SUCCESS
        cause = node.cause or (f'its tree came to "{node.name}"' if name == own else f"{own} caused it")
        if node.feeling in OCCASIONS:
            minds.feelings.appraise(row, node.feeling, cause, max(node.strength, 0))
        else:
            minds.feelings.feel(row, node.feeling, node.strength, cause)
        return Status.SUCCESS
