"""Tries a way of choosing moves on fresh episodes."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...progress import Work
from .brain import Brain, Verdict
from .episodes import Episodes, Lesson
from .goal import BEAT
from .planner import Planner

EPISODES = 100
TRAINING, WATCHING, JUDGING = range(3)  # streams of chance, so that no episode of a verdict was trained on

Chooser = Callable[[Episodes], np.ndarray]


@dataclass(eq=False)
class Progress:
    """Kept up to date while it learns."""

    doing: str = ""
    curve: list[float] = field(default_factory=list)
    points: int = 1  # that the curve will have


def by_brain(brain: Brain) -> Chooser:
    return lambda episodes: brain.priorities(episodes.team.inputs(episodes.state)[0]).argmax(axis=1)


def trial(lesson: Lesson, chooser: Chooser, count: int, seed: tuple[int, int], share: tuple[float, float],
          ) -> Work[float]:
    """Returns the share won. Yields from the first `share` of some longer work to the second."""
    episodes, wins = Episodes(lesson, count, np.random.default_rng(seed)), 0
    beats = int(lesson.troupe.goals[0].limit / BEAT) + 1
    for beat in range(beats):
        over, won = episodes.step(chooser(episodes))
        wins += int(won.sum())
        if over.all():
            break
        episodes.drop(over)
        yield share[0] + (share[1] - share[0]) * beat / beats
    return wins / count


def verdict(lesson: Lesson, brain: Brain, seed: int, start: float, count: int = EPISODES,
            ) -> Work[Verdict]:
    planner, rng = Planner(lesson.troupe, lesson.marks), np.random.default_rng(seed)
    moves, fresh = len(planner.team.goal.moves), (seed, JUDGING)
    learned = yield from trial(lesson, by_brain(brain), count, fresh, (start, start))
    random = yield from trial(lesson, lambda now: rng.integers(moves, size=now.state.place.shape[1]), count, fresh,
                              (start, start))
    planned = yield from trial(lesson, lambda now: planner.priorities(now.state).argmax(axis=1), count, fresh,
                               (start, 1.0))
    return Verdict(count, learned, planned, random)
