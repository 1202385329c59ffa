import math
import random

import pytest
from support.plain import Plain

from personae.addon.mind.feelings import Temperament
from personae.addon.mind.feelings.state import Feelings
from personae.addon.mind.minds import Minds
from personae.addon.mind.running.runner import Runner
from personae.addon.mind.tree import Condition, Parallel, Repeat, Selector, Sequence, Status, Step, Wait

RATE = 10  # ticks a second


def step(name, seconds=1.0, motion="walk", **fields):
    return Step(tree="T", name=name, motion=motion, seconds=seconds, **fields)


def wait(seconds=0.0, **fields):
    return Wait(tree="T", name="wait", seconds=seconds, **fields)


def condition(test, value, **fields):
    return Condition(tree="T", name=test, test=test, value=value, **fields)


def branch(kind):
    return lambda *children, **fields: kind(tree="T", name=kind.__name__, children=children, **fields)


sequence, selector, repeat, parallel = map(branch, (Sequence, Selector, Repeat, Parallel))
YES, NO = condition("chance", 1.0), condition("chance", 0.0)
A, B, C = step("A"), step("B"), step("C")
FAILS = step("fails")
GLANCE = step("glance", 0.0, "face")


class Act:
    def __init__(self, take, step, following):
        self.take, self.step, self.following = take, step, following
        self.began, self.cancelled = take.now, None
        self.status = Status.RUNNING
        self.advance()

    def advance(self):
        seconds = 3 if self.step is GLANCE else self.step.seconds
        if self.status is Status.RUNNING and self.take.now >= self.began + seconds - 1e-9:
            self.status = Status.FAILURE if self.step is FAILS else Status.SUCCESS
            return True
        return False

    def cancel(self):
        assert self.status is Status.RUNNING
        self.status, self.cancelled = Status.FAILURE, self.take.now


class Take:
    """An actor whose steps last their `seconds`, with a director that ticks no more often than it must."""

    def __init__(self, root, seconds=10, seed=0, eager=False):
        self.acts, self.ticks, self.ended, self.now = [], 0, None, 0.0
        self.runner = Runner(root, Minds(Plain([0], Door=3), Feelings([Temperament()]), [self]), 0, random.Random(seed))
        for tick in range(seconds * RATE):
            self.now = tick / RATE
            changes = [act.advance() for act in self.acts]
            if eager or any(changes) or self.now >= self.runner.wake_at:
                self.ticks += 1
                self.status = self.runner.tick(self.now)
                if self.status is not Status.RUNNING:
                    self.ended = self.now
                    break

    def begin(self, step, following):
        self.acts.append(Act(self, step, following))
        return self.acts[-1]

    @property
    def starts(self):
        return " ".join(f"{act.step.name}@{act.began:g}" for act in self.acts)

    @property
    def cancels(self):
        return " ".join(f"{act.step.name}@{act.cancelled:g}" for act in self.acts if act.cancelled is not None)


@pytest.mark.parametrize(("root", "starts", "cancels", "status", "ended"), [
    (sequence(), "", "", "success", 0),
    (sequence(A, B, A), "A@0 B@1 A@2", "", "success", 3),
    (sequence(A, wait(0.5), B), "A@0 B@1.5", "", "success", 2.5),
    (sequence(FAILS, B), "fails@0", "", "failure", 1),
    (sequence(A, NO, B), "A@0", "", "failure", 1),
    (repeat(A, B, times=2), "A@0 B@1 A@2 B@3", "", "success", 4),
    (repeat(step("A", 4)), "A@0 A@4 A@8", "", "running", None),
    (repeat(A, condition("before", 2.5)), "A@0 A@1 A@2", "", "failure", 3),
    (selector(A, B), "A@0", "", "success", 1),
    (selector(sequence(NO, A), sequence(YES, NO, B), sequence(YES, C), A), "C@0", "", "success", 1),
    (selector(selector(sequence(NO, A)), parallel(B, NO), C), "C@0", "", "success", 1),
    (selector(sequence(NO, A)), "", "", "failure", 0),
    (selector(FAILS, B), "fails@0", "", "failure", 1),
    (selector(sequence(wait(), NO), B), "", "", "failure", 0),
    (selector(FAILS, sequence(NO, A), B, C, fall_back=True), "fails@0 B@1", "", "success", 2),
    (sequence(parallel(A, step("B", 2)), C), "A@0 B@0 C@2", "", "success", 3),
    (sequence(parallel(step("B", 2), A, until="first"), C), "B@0 A@0 C@1", "B@1", "success", 2),
    (sequence(parallel(A, GLANCE), C), "A@0 glance@0 C@1", "glance@1", "success", 2),
    (parallel(step("A", 5), GLANCE, until="first"), "A@0 glance@0", "", "success", 5),
    (parallel(step("stop", 1, "stop"), GLANCE), "stop@0 glance@0", "", "success", 3),
    (parallel(A, YES, until="first"), "A@0", "", "success", 1),
    (parallel(repeat(step("B", 2)), FAILS), "B@0 fails@0", "B@1", "failure", 1),
    # pins
    (sequence(A, step("B", start=3.0)), "A@0 B@3", "", "success", 4),
    (sequence(step("A", 9), step("B", start=3.0)), "A@0 B@3", "A@3", "success", 4),
    (sequence(step("A", 9), B, step("C", start=3.0)), "A@0 C@3", "A@3", "success", 4),
    (sequence(step("A", 9), sequence(B, parallel(step("C", start=3.0)))), "A@0 C@3", "A@3", "success", 4),
    (sequence(step("A", 9), NO, step("C", start=3.0)), "A@0", "A@3", "failure", 3),
    (sequence(step("A", 4), selector(sequence(YES, step("B", start=3.0)))), "A@0 B@4", "", "success", 5),
    (sequence(repeat(step("A", 2)), step("B", start=3.0)), "A@0 A@2 B@3", "A@3", "success", 4),
    (sequence(wait(9), step("B", start=0.7)), "B@0.7", "", "success", 1.7),
    (sequence(A, step("B", start=-1.0)), "B@0", "", "success", 1),
    (sequence(step("A", start=2.0), step("B", start=1.0)), "A@2 B@3", "", "success", 4),
    (repeat(A, step("B", start=2.0), times=2), "A@0 B@2 A@3 B@4", "", "success", 5),
    (sequence(*[sequence(A, step("B", start=2.0))] * 2), "A@0 B@2 A@3 B@4", "", "success", 5),
    (sequence(wait(9, end=2.0), A), "A@2", "", "success", 3),
    (sequence(step("A", 9), wait(1, start=2.0), B), "A@0 B@3", "A@2", "success", 4),
])
def test_what_starts_when(root, starts, cancels, status, ended):
    take = Take(root)
    assert (take.starts, take.cancels, take.status.value, take.ended) == (starts, cancels, status, ended)


@pytest.mark.parametrize(("test", "value", "holds"), [
    ("near", 3.5, True), ("near", 2.5, False), ("before", 1.1, True), ("before", 1.0, False),
    ("after", 1.0, True), ("after", 1.1, False),
])
@pytest.mark.parametrize("invert", [False, True])
def test_conditions(test, value, holds, invert):
    take = Take(sequence(A, condition(test, value, target="Door", invert=invert)))
    assert (take.status is Status.SUCCESS) == (holds != invert)


def test_chance_is_drawn_once_for_each_choice_and_follows_the_seed():
    root = repeat(selector(sequence(condition("chance", 0.3), step("A", 0.1)), step("B", 0.1)))
    take = Take(root, 60)
    assert take.starts.count("A") == pytest.approx(0.3 * 600, abs=3 * math.sqrt(600 * 0.3 * 0.7))
    assert Take(root, 60).starts == take.starts != Take(root, 60, seed=1).starts


@pytest.mark.parametrize(("root", "following"), [
    (sequence(A), None),
    (sequence(A, B), B),
    (sequence(sequence(sequence(A)), sequence(repeat(B, C))), B),
    (repeat(A), A),
    (sequence(repeat(A, times=1), B), B),
    (sequence(selector(A, C), B), B),
    (sequence(A, parallel(GLANCE, B)), B),
    (sequence(parallel(A, GLANCE), B), B),
    (sequence(parallel(A, wait(5), until="first"), B), B),
    (sequence(parallel(A, step("stare", 5, "face")), B), None),
    (sequence(A, parallel(B, NO)), None),
    (sequence(A, wait(1), B), None),
    (sequence(A, YES, B), None),
    (sequence(A, selector(sequence(YES, B), C)), None),
    (sequence(A, step("B", start=5.0)), None),
    (sequence(step("A", end=5.0), on_time := step("B", start=5.0)), on_time),
])
def test_following(root, following):
    assert Take(root).acts[0].following is following


def test_instant_children_get_one_round_a_tick():
    take = Take(repeat(repeat(repeat(step("A", 0.0)), times=10**9)), 2)
    assert len(take.acts) == 2 * RATE


def test_a_tree_sleeps_while_nothing_happens():
    take = Take(sequence(step("A", 3), wait(3), step("B", start=8.0)))
    assert take.ticks == 5  # the start, A's end, the wait's end, the pin, B's end
    assert take.runner.wake_at == math.inf


def test_failure_names_its_node():
    assert Take(sequence(selector(NO, A), FAILS)).runner.failed is FAILS


def random_tree(chance, depth):
    pin = chance.choice([None, None, None, chance.randrange(60) / RATE])
    if depth == 0 or chance.random() < 0.2:
        seconds = chance.randrange(12) / RATE
        return chance.choice([step(f"S{seconds}", seconds, start=pin)] * 4 + [
            wait(seconds, start=pin), FAILS, condition("chance", 0.7)])
    children = [random_tree(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    children += chance.sample(children, chance.randint(0, 1))
    return chance.choice([
        sequence(*children), sequence(*children), repeat(*children, times=chance.choice([None, 2])),
        selector(*children, fall_back=chance.random() < 0.5),
        parallel(*children, until=chance.choice(["all", "first"])),
    ])


def test_random_trees_keep_their_pins_leave_nothing_running_and_never_oversleep():
    for seed in range(300):
        root = random_tree(random.Random(seed), 3)
        take, eager = Take(root, seed=seed), Take(root, seed=seed, eager=True)
        assert (take.starts, take.cancels, take.ended) == (eager.starts, eager.cancels, eager.ended), seed
        assert all(act.step.start is None or act.began >= act.step.start for act in take.acts), seed
        assert take.ended is None or all(act.status is not Status.RUNNING for act in take.acts), seed
