"""Has whole crowds think as one character does, in one batch."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...errors import Refusal
from ...mind.learning.arena import polar
from ...mind.learning.goal import BEAT, Goal
from ...mind.learning.troupe import State, Team, Troupe
from ...world.avoidance.crowd import STEP, Crowd
from ..crowds.system import Crowds
from ..crowds.throng import Throng
from ..system import System
from .lessons import arena_of, goals_of, troupe_of
from .system import NO_ROOM, state_of

if TYPE_CHECKING:
    from ..director import Director

STEPS_TO_A_BEAT = round(BEAT / STEP)


class CrowdGoals(System):
    def __init__(self, models: Mapping[str, str], director: "Director") -> None:
        """`models` has, by the name of a crowd, the character whose first Goal it follows."""
        self._models, self._director = models, director

    def sense(self, tick: int) -> None:
        if tick == 0 and (crowds := self._director.system(Crowds)):
            for errands in crowds.errands:
                if (model := self._models.get(errands.plan.name)) and len(errands.rows):
                    followers = _Followers(self._director, crowds.throng, errands.rows, model,
                                           self._goal(errands.plan.name, model))
                    crowds.throng.brains.append(followers.decide)

    def _goal(self, crowd: str, model: str) -> Goal:
        for who, goal in goals_of(self._director.stage):
            if who == model:
                return goal
        raise Refusal(f'"{crowd}" thinks like "{model}", who acts no Goal in this scene. Give that character one and '
                      "turn off its Lock, or clear Thinks Like in the Learning panel")


class _Followers:
    """They are given the model's body, and rows after those of the director's world."""

    def __init__(self, director: "Director", throng: Throng, rows: np.ndarray, model: str, goal: Goal) -> None:
        self._director, self._throng, self._rows = director, throng, rows
        self._model = director.world.rows[model]
        self._names = tuple(f"\n{row}" for row in rows)  # like no object's
        # Where the model belongs to a group, so do they.
        self._goal: Goal = replace(goal, wishes=tuple(
            replace(wish, subjects=wish.subjects + self._names) if wish.kind == "group" and model in wish.subjects
            else wish for wish in goal.wishes))
        self._troupe: Troupe | None = None
        self._around = [self._model, *(director.world.rows[name] for name in sorted(goal.names))]

    def decide(self, crowd: Crowd) -> None:
        if crowd.steps % STEPS_TO_A_BEAT:
            return
        director, throng, goal, rows = self._director, self._throng, self._goal, self._rows
        cast = state_of(director, throng.walkable.size)
        state = State.of(np.r_[cast.place[:, 0], crowd.place[rows]], np.r_[cast.heading[:, 0], crowd.heading[rows]],
                         np.r_[cast.speed[:, 0], np.abs(crowd.velocity[rows])])
        own = len(cast.place) + np.arange(len(rows))
        if self._troupe is None or not self._troupe.arena.covers(state.place[own, 0]).all():
            self._troupe = self._survey(state.place[np.r_[self._around, own], 0])
        team = Team(self._troupe, goal, own, state)
        if goal.brain:
            chance = np.full(len(rows), goal.chance * director.feelings.level(self._model, "openness"))
            seeds = (director.actors[self._model].seed + rows.astype(np.int64)) * 2**24 + crowd.steps
            bearing, speed = team.course(state, goal.brain.choose(team.inputs(state)[0], chance, seeds)[:, None])
        else:
            bearing, speed = team.impulse(state)
        bearing, free = team.way(state, bearing)
        ends = crowd.place[rows] + (polar(bearing) * np.maximum(free, NO_ROOM))[:, 0]
        steered = throng.steered[rows] & crowd.present[rows]
        goes = steered & (speed[:, 0] > 0)
        throng.halt(rows[steered])
        throng.riding[rows[steered]] = True  # which keeps their errands off them
        crowd.group[rows], crowd.held[rows[steered]] = -1, throng.waiting[rows[steered]]
        crowd.speed[rows[goes]] = speed[goes, 0]
        crowd.send(rows[goes], list(np.c_[ends.real, ends.imag, crowd.height[rows]][goes]))

    def _survey(self, around: np.ndarray) -> Troupe:
        stage, unit = self._director.stage, self._throng.walkable.size
        arena = arena_of(stage, stage.roles[self._model], around, self._director.slopes.heights[self._model], unit)
        cast = troupe_of(stage, arena, unit, ())
        whole = cast.take(np.r_[np.arange(len(cast.names)), np.full(len(self._rows), self._model)])
        return replace(whole, names=np.array([*cast.names, *self._names], object))
