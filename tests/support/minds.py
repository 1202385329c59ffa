"""Short ways to write plain trees, and a cast without bodies that acts them."""

import itertools
import random

import numpy as np
from support.plain import Plain

from personae.addon.mind.feelings import Temperament
from personae.addon.mind.feelings.state import Feelings
from personae.addon.mind.minds import Minds
from personae.addon.mind.running.runner import Runner
from personae.addon.mind.tags import Tag
from personae.addon.mind.tree import Condition, Status, Step

RATE = 10  # ticks a second
_keys = itertools.count()


def node(kind, *children, **fields):
    fields = {"tree": "T", "name": kind.__name__, "key": str(next(_keys)), **fields}
    return kind(**fields, **({"children": children} if children else {}))


def do(name, seconds=1.0, motion="walk", target=None, **fields):
    aim = {"tags": (("target", target),)} if isinstance(target, Tag) else {"target": target}
    return node(Step, name=name, motion=motion, seconds=seconds, **aim, **fields)


def when(test, value=0.0, **fields):
    return node(Condition, test=test, value=value, **fields)


class Task:
    def __init__(self, cast, row, step):
        self.row, self.step, self.began, self.status = row, step, cast.minds.now, Status.RUNNING

    def cancel(self):
        assert self.status is Status.RUNNING
        self.status = Status.FAILURE


class Body:
    def __init__(self, cast, row):
        self.cast, self.row = cast, row

    def begin(self, step, _following):
        self.cast.tasks.append(Task(self.cast, self.row, step))
        return self.cast.tasks[-1]


class Troupe:
    """Steps last their `seconds`, and one named "fails" fails. Runners are ticked no more often than they must be."""

    def __init__(self, *trees, seconds=10, each_tick=None, temperaments=None, places=None, seed=0, **things):
        self.world, self.tasks, self.ticks = Plain(places or np.zeros(len(trees)), **things), [], 0
        feelings = Feelings(temperaments or [Temperament()] * len(trees))
        self.minds = Minds(self.world, feelings, [Body(self, row) for row in range(len(trees))])
        self.runners = [Runner(tree, self.minds, row, random.Random(f"{seed}/{row}")) for row, tree in enumerate(trees)]
        for tick in range(seconds * RATE):
            now = tick / RATE
            if each_tick:
                each_tick(self, now)
            self.minds.sense(tick, now)
            ended = [task for task in self.tasks
                     if task.status is Status.RUNNING and now >= task.began + task.step.seconds - 1e-6]
            for task in ended:
                task.status = Status.FAILURE if task.step.name == "fails" else Status.SUCCESS
            for runner in self.runners:
                if ended or now >= runner.wake_at:
                    self.ticks += 1
                    runner.tick(now)

    def starts(self, row=0):
        return " ".join(f"{task.step.name}{f'>{task.step.target}' if task.step.target else ''}@{task.began:g}"
                        for task in self.tasks if task.row == row)

    def story(self, row=0):
        return [(entry.text, entry.why) for entry in self.minds.story.entries[row]]
