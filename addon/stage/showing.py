"""The leaf that makes an object appear or vanish, or cuts to a camera."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from ..body.easing import smoothstep
from ..mind.running.run import Run, runs
from ..mind.tags import Ref
from ..mind.tree import Node, Status
from .system import System

if TYPE_CHECKING:
    from .actor import Actor

POP = 0.2  # seconds in which a thing grows or shrinks


@dataclass(frozen=True, eq=False, kw_only=True)
class Show(Node):
    target: Ref | None
    visible: bool = True
    seconds: float = 0.0  # after which it is the other way round. Zero is for good


class Change(NamedTuple):
    time: float
    visible: bool
    by: str


class Showings(System):
    def __init__(self, _director: object) -> None:
        self.changes: dict[str, list[Change]] = defaultdict(list)  # by target

    def size(self, name: str, seconds: np.ndarray) -> np.ndarray:
        """From 0 to 1. All is there until it is hidden, and what happens at time zero needs no time."""
        size, visible = np.ones(len(seconds)), True
        for change in self.changes[name]:
            if change.visible != visible:
                share = smoothstep(seconds - change.time, 0, POP) if change.time else 1
                size, visible = size + (share if change.visible else -share), change.visible
        return np.clip(size, 0, 1)


@runs(Show)
class _ShowRun(Run[Show]):
    name: str | None = None
    end = 0.0

    def tick(self) -> Status:
        node, runner = self.node, self.runner
        self.has_acted = True
        if self.name is None:
            self.name, self.end = runner.resolve(node.target), runner.now + node.seconds
            if self.name is None:
                return runner.fail(node, f'nothing answers to "{node.target}"')
            self._change(node.visible)
            if runner.now:
                runner.tell(f"{'Shows' if node.visible else 'Hides'} {self.name}")
        if runner.waits_for(self.end):
            return Status.RUNNING
        self.cancel()
        return Status.SUCCESS

    def cancel(self) -> None:
        if self.node.seconds and self.name is not None:
            self._change(not self.node.visible)
        self.name = None

    def _change(self, visible: bool) -> None:
        actor = cast("Actor", self.runner.actor)
        if self.name and (showings := actor.director.system(Showings)):
            showings.changes[self.name].append(Change(self.runner.now, visible, actor.role.name))
