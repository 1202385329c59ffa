"""Times deciding for 1,000 characters, against py_trees ticking the same 17-node tree for each, in one run.

Both sides get the same square, in which characters walk from post to post, run from four prowling dogs, answer calls
and rest when they are sad. The square's own arithmetic is timed on neither side. py_trees is handed the distances
ready-made; Personae works them out, and also keeps its story, its trace and its record for Bake From Frame.

The target: at least 10 times as fast. Exits with 1 on a miss, or if the two sides did not act alike. Needs py_trees.
"""

import gc
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
import py_trees

from personae.addon.mind.feelings import EMOTIONS, Temperament
from personae.addon.mind.feelings.state import Feelings
from personae.addon.mind.messages import Message
from personae.addon.mind.minds import Minds
from personae.addon.mind.questions import Feels, Heard, Near, Question
from personae.addon.mind.running.runner import Runner
from personae.addon.mind.tags import Tag
from personae.addon.mind.tree import Condition, Node, Repeat, Selector, Sequence, Status, Step, nodes_of
from personae.addon.world.steering import TICK

CHARACTERS, TICKS, NODES, LEAST_RATIO = 1000, 300, 17, 10.0
SIDE, DANGER, SAD = 60.0, 3.0, 0.5  # metres, metres, a level
DOGS = ("Dog 1", "Dog 2", "Dog 3", "Dog 4")
TURN = 10  # ticks
CALLS = 2  # on each tick
SECONDS = {"run": 1.5, "cower": 1.0, "wave": 1.5, "nod": 1.0, "sit": 3.0, "stand_up": 1.5, "walk": 5.0, "idle": 2.0}
SPEEDS = {"run": 3.0, "walk": 1.3}


@dataclass(eq=False)
class Task:
    motion: str
    status: Status = Status.RUNNING

    def cancel(self) -> None:
        self.status = Status.FAILURE


class Square:
    """Steps last their time, give or take half. All that happens follows from the seed and from what is begun."""

    def __init__(self) -> None:
        self.chance = np.random.default_rng(1)
        self.names = [*map(str, range(CHARACTERS)), *DOGS]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.place = self.chance.uniform(0, SIDE, (len(self.names), 2)) @ (1, 1j)
        self.way = np.exp(2j * np.pi * self.chance.random(len(self.names)))
        self.pace = self.chance.uniform(0.5, 1.5, CHARACTERS).tolist()
        self.home, self.speed = self.place[:CHARACTERS].copy(), np.full(len(self.names), 2.0)
        self.feelings = Feelings([Temperament()] * CHARACTERS)
        self.phase = self.chance.uniform(0, 2 * np.pi, CHARACTERS)
        self.tasks: dict[int, Task] = {}
        self.ends, self.now = np.full(CHARACTERS, np.inf), 0.0
        self.begun: Counter[str] = Counter()

    def begin(self, row: int, motion: str) -> Task:
        self.begun[motion] += 1
        self.tasks[row], self.speed[row] = Task(motion), SPEEDS.get(motion, 0.0)
        self.ends[row] = self.now + SECONDS[motion] * self.pace[row]
        return self.tasks[row]

    def advance(self, tick: int) -> tuple[list[int], list[int]]:
        """The rows whose steps have ended, and those who are called."""
        self.now = tick * TICK
        moved = self.place + self.way * self.speed * TICK
        self.place = moved.real % SIDE + 1j * (moved.imag % SIDE)
        self.feelings.levels[:, EMOTIONS.index("sadness")] = 0.27 + 0.25 * np.sin(self.phase + self.now / 10)
        ended = np.flatnonzero(self.ends <= self.now).tolist()
        for row in ended:
            self.tasks[row].status, self.ends[row] = Status.SUCCESS, np.inf
        return ended, self.chance.integers(CHARACTERS, size=CALLS).tolist()

    def distance(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.abs(self.place[rows] - self.place[targets])

    def is_guest(self, _row: int) -> bool:
        return False


def our_tree() -> Node:
    def branch(test: Question | None, *motions: str) -> Node:
        guard = (Condition(tree="T", name="If", test=test),) if test else ()
        steps = (Step(tree="T", name=motion, motion=motion) for motion in motions)
        return Sequence(tree="T", name=motions[0], children=(*guard, *steps))

    choice = Selector(tree="T", name="Choose", reactive=True, children=(
        branch(Near(target=Tag("nearest", "collection", DOGS), distance=DANGER), "run", "cower"),
        branch(Heard(subject="call"), "wave", "nod"),
        branch(Feels(feeling="sadness", compare=">", value=SAD), "sit", "stand_up"),
        branch(None, "walk", "idle")))
    return Repeat(tree="T", name="For ever", children=(choice,))


@dataclass
class Body:
    square: Square
    row: int

    def begin(self, step: Step, _following: Step | None) -> Task:
        return self.square.begin(self.row, step.motion)


def ours(square: Square) -> Iterator[float]:
    """Yields the seconds that each tick took."""
    tree = our_tree()
    assert len(nodes_of(tree)) == NODES
    minds = Minds(square, square.feelings, [Body(square, row) for row in range(CHARACTERS)])
    runners = [Runner(tree, minds, row, random.Random(row)) for row in range(CHARACTERS)]
    steps = {node.motion: node for node in nodes_of(tree) if isinstance(node, Step)}
    alarm = np.zeros(CHARACTERS)
    for tick in range(TICKS):
        ended, called = square.advance(tick)
        start = time.process_time()
        alarm[[runner.owner for runner in minds.sense(tick, square.now)] + ended] = 0
        for row in called:
            minds.post.send(Message("call", square.now, (row + 1) % CHARACTERS, row))
        for row in ended:
            minds.announce(row, steps[square.tasks[row].motion], True)
        for row in np.flatnonzero(alarm <= square.now).tolist():
            runners[row].tick(square.now)
            alarm[row] = runners[row].wake_at
        yield time.process_time() - start


class Check(py_trees.behaviour.Behaviour):
    def __init__(self, holds: Callable[[], bool]) -> None:
        super().__init__("If")
        self.holds = holds

    def update(self) -> py_trees.common.Status:
        return py_trees.common.Status.SUCCESS if self.holds() else py_trees.common.Status.FAILURE


class Act(py_trees.behaviour.Behaviour):
    def __init__(self, begin: Callable[[str], Task], motion: str) -> None:
        super().__init__(motion)
        self.begin = begin

    def initialise(self) -> None:
        self.task = self.begin(self.name)

    def update(self) -> py_trees.common.Status:
        return py_trees.common.Status.RUNNING if self.task.status is Status.RUNNING else py_trees.common.Status.SUCCESS


def theirs(square: Square) -> Iterator[float]:
    near, calls, sad = [False] * CHARACTERS, [0] * CHARACTERS, [False] * CHARACTERS

    def take_call(row: int) -> bool:
        had, calls[row] = calls[row], max(calls[row] - 1, 0)
        return had > 0

    def tree(row: int) -> py_trees.behaviour.Behaviour:
        def branch(holds: Callable[[], bool] | None, *motions: str) -> py_trees.behaviour.Behaviour:
            acts = [Act(partial(square.begin, row), motion) for motion in motions]
            return py_trees.composites.Sequence(motions[0], True, [Check(holds), *acts] if holds else acts)

        return py_trees.decorators.Repeat("For ever", py_trees.composites.Selector("Choose", False, [
            branch(lambda: near[row], "run", "cower"), branch(lambda: take_call(row), "wave", "nod"),
            branch(lambda: sad[row], "sit", "stand_up"), branch(None, "walk", "idle")]), -1)

    trees = [tree(row) for row in range(CHARACTERS)]
    assert len(list(trees[0].iterate())) == NODES
    gc.freeze()  # or whichever side the collector interrupts would pay for looking through these trees
    for tick in range(TICKS):
        _, called = square.advance(tick)
        near[:] = (np.abs(square.place[:CHARACTERS, None] - square.place[CHARACTERS:]).min(axis=1) <= DANGER).tolist()
        sad[:] = (square.feelings.column("sadness") > SAD).tolist()
        start = time.process_time()
        for root in trees:
            root.tick_once()
        yield time.process_time() - start
        for row in called:
            calls[row] += 1


def main() -> int:
    squares = Square(), Square()
    sides, own, peer = (theirs(squares[1]), ours(squares[0])), 0.0, 0.0
    for _ in range(TICKS // TURN):  # in turns, so that a busy machine slows both alike
        peer, own = (spent + sum(islice(side, TURN)) for spent, side in zip((peer, own), sides, strict=True))
    own_steps, peer_steps = (square.begun for square in squares)
    print(f"{CHARACTERS:,} characters, {TICKS} ticks, {NODES} nodes")
    for name, seconds, steps in (("Personae", own, own_steps), ("py_trees", peer, peer_steps)):
        print(f"{name}: {seconds / TICKS * 1000:.2f} ms a tick, {CHARACTERS * TICKS / seconds:,.0f} decisions/s; "
              f"{steps.total():,} steps begun: " + ", ".join(f"{steps[motion]} {motion}" for motion in SECONDS))
    alike = all(abs(own_steps[motion] - peer_steps[motion]) <= 0.05 * peer_steps[motion] for motion in SECONDS)
    print(f"ratio: {peer / own:.1f} (at least {LEAST_RATIO}); each motion's count within 5 %: {alike}")
    return int(peer / own < LEAST_RATIO or not alike)


if __name__ == "__main__":
    sys.exit(main())
