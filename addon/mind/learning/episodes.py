"""Many varied episodes at once, in which the troupe's first member tries to meet its wishes."""

from dataclasses import dataclass

import numpy as np

from ...errors import Refusal
from .arena import polar
from .goal import BEAT
from .model import advance
from .troupe import State, Team, Troupe, holds, must_reach, score
from .wishes import View

MOSTLY = 0.6  # the share of the time for which a wish to hide or to keep with the group must hold
HEAD_START = 2.5  # metres from success or failure, at the least
AS_IN_THE_SCENE = 0.15  # the share of episodes that start near the scene's own marks
WANDER = 0.5  # radians a beat, of those who move without a goal


@dataclass(frozen=True, eq=False)
class Lesson:
    troupe: Troupe  # the learner is first
    marks: State  # the scene's first frame


def judge(views: list[View], kept: np.ndarray, is_late: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each is over, and whether it is won. `kept` is the share of the time that its "mostly" wishes held."""
    broken, reached = ~holds(views, "never"), holds(views, "reach")
    return broken | reached | is_late, ~broken & (reached if must_reach(views) else is_late) & (kept >= MOSTLY)


def starts(lesson: Lesson, count: int, rng: np.random.Generator) -> State:
    """Characters and loose points are put anywhere that they can get to, and those who share a goal together."""
    troupe, marks, arena = lesson.troupe, lesson.marks.place[:, 0], lesson.troupe.arena
    tries = 8 * count
    place = np.repeat(lesson.marks.place, tries, axis=1)
    fixed = {wish.place for goal in troupe.goals if goal for wish in goal.wishes}
    as_in_scene = rng.random(tries) < AS_IN_THE_SCENE
    middles: dict[object, np.ndarray] = {}
    for row, name in enumerate(troupe.names):
        if name in fixed or (troupe.girth[row] and not troupe.roams[row]):
            continue
        middle = middles.setdefault(troupe.goals[row] or row, arena.spots(marks[row], tries, rng))
        middle, bearing = np.where(as_in_scene, marks[row], middle), rng.uniform(-np.pi, np.pi, tries)
        place[row] = middle + polar(bearing) * np.minimum(rng.uniform(0.3, 1.8, tries),
                                                          arena.free(arena.cells(middle), bearing))
    state = State(place, rng.uniform(-np.pi, np.pi, place.shape).astype(np.float32), np.zeros(place.shape, np.float32))
    views = Team(troupe, troupe.goals[0], np.array([0]), state).views(state)
    for view in views:
        view.distance += HEAD_START * (view.role in ("reach", "never"))
    fair = np.flatnonzero(holds(views, "never") & ~holds(views, "reach"))
    if not len(fair):
        raise Refusal(f'"{troupe.names[0]}" has met or broken its wishes wherever it starts. '
                      "Give it more room, or give the wishes shorter distances")
    return state.take(np.resize(fair, count))


class Episodes:
    """One that ends is replaced by a fresh one."""

    def __init__(self, lesson: Lesson, count: int, rng: np.random.Generator) -> None:
        self._lesson, self._rng, troupe = lesson, rng, lesson.troupe
        self.state = starts(lesson, count, rng)
        self.team = Team(troupe, troupe.goals[0], np.array([0]), self.state)
        self._others = troupe.teams(self.state, without=0)
        self._beats, self._kept = np.zeros((2, count))
        self._spare, self._used = self.state, count
        self.score = score(self.team.views(self.state))[0]

    def step(self, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns which are over, and which won. Then `renew` or `drop` those that are over."""
        troupe, state = self._lesson.troupe, self.state
        bearing = state.heading + WANDER * self._rng.standard_normal(state.heading.shape, np.float32)
        speed = np.repeat(troupe.roams[:, None].astype(np.float32), len(moves), axis=1)
        bearing[:1], speed[:1] = self.team.course(state, moves[None])
        for team in self._others:
            bearing[team.rows], speed[team.rows] = team.habit(state)
        self.state = advance(troupe, state, bearing, speed)
        views = self.team.views(self.state)
        self._beats += 1
        self._kept += holds(views, "mostly")[0]
        self.score = score(views)[0]
        over, won = judge(views, self._kept / self._beats, self._beats * BEAT >= self.team.goal.limit - 1e-6)
        return over[0], won[0]

    def renew(self, over: np.ndarray) -> None:
        if not (count := int(over.sum())):
            return
        if self._used + count > self._spare.place.shape[1]:
            self._spare, self._used = starts(self._lesson, 2 * len(over), self._rng), 0
        fresh = self._spare.take(self._used + np.arange(count))
        self._used += count
        self.state = self.state.copy()
        for name in ("place", "heading", "speed"):
            getattr(self.state, name)[:, over] = getattr(fresh, name)
        self._beats[over], self._kept[over] = 0, 0
        self.score = self.score.copy()
        self.score[over] = score(self.team.views(fresh))[0]

    def drop(self, over: np.ndarray) -> None:
        on = np.flatnonzero(~over)
        self.state, self._beats, self._kept = self.state.take(on), self._beats[on], self._kept[on]
