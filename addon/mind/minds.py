"""What the trees of a cast have in common."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .decisions import Decisions
from .feelings.state import Feelings
from .memory import Memory
from .messages import Message, Post
from .story import Story
from .surroundings import NOBODY, Surroundings
from .tags import Tag
from .tree import Actor, Step, Task
from .watches import Watches

if TYPE_CHECKING:
    from .running.runner import Runner

Gate = Callable[[Step, Step | None], Task]  # stands in for `Actor.begin`


class Minds:
    def __init__(self, world: Surroundings, feelings: Feelings, actors: Sequence[Actor]) -> None:
        """`actors` may be filled afterwards."""
        self.world, self.feelings, self.actors = world, feelings, actors
        self.count = len(world.home)
        self.tick, self.now = 0, 0.0
        self.memory, self.post, self.story = Memory(self.count), Post(self.count), Story(self.count)
        self.decisions = [Decisions() for _ in range(self.count)]
        self.watches = Watches()
        self.gates: dict[int, Gate] = {}  # what trees ask of these rows goes here
        self.pools: dict[Tag, np.ndarray] = {}

    def sense(self, tick: int, now: float) -> list["Runner"]:
        """Call it before the trees on each tick. Returns the runners that a change has made due."""
        self.tick, self.now = tick, now
        due = [runner for runner in self.watches.changed(self) if tick >= runner.decisions.replays_until]
        for runner in due:
            runner.wake_at = 0.0
        return due

    def announce(self, row: int, step: Step, succeeded: bool) -> None:
        """The message handler: everyone may hear that a step has ended."""
        about = self.world.rows[step.target] if step.target else NOBODY
        self.post.send(Message(f"{step.motion} {'done' if succeeded else 'failed'}", self.now, row, about=about))
