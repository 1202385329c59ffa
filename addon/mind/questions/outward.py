"""Questions about what is round a character."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..surroundings import NOBODY
from ..tags import Tag, find, is_kind, nearest, pool
from .question import Question

if TYPE_CHECKING:
    from ..minds import Minds

LOOKED_AT = 8  # of several, sight tries so many of the nearest


@dataclass(frozen=True, kw_only=True)
class Near(Question):
    is_about_places = True
    distance: float

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects, world = find(minds, self.of, rows), minds.world
        if is_kind(self.target, "home"):
            near = np.abs(world.place[subjects] - world.home[rows]) <= self.distance
            return np.where(near & (subjects != NOBODY), rows, NOBODY)
        targets = find(minds, self.target, subjects if is_kind(self.target, "nearest") else rows)
        return np.where((world.distance(subjects, targets) <= self.distance) & (subjects != NOBODY), targets, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        name = self._name(minds, row, NOBODY if found == row else found)
        return f"{self._subject(minds, row)} {_is(found)} near {name}"


@dataclass(frozen=True, kw_only=True)
class Inside(Question):
    is_about_places = True

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects = find(minds, self.of, rows)
        targets = find(minds, self.target, subjects if is_kind(self.target, "nearest") else rows)
        return np.where(minds.world.is_inside(subjects, targets) & (subjects != NOBODY), targets, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._subject(minds, row)} {_is(found)} inside {self._name(minds, row, found)}"


@dataclass(frozen=True, kw_only=True)
class Sees(Question):
    """Of the nearest of several, it finds the nearest that is in sight."""

    is_about_places = True
    distance: float
    cone: float  # radians, from one side to the other

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        world = minds.world
        if isinstance(self.target, Tag) and self.target.kind == "nearest":
            targets = nearest(minds, rows, pool(minds, self.target), LOOKED_AT)
        else:
            targets = find(minds, self.target, rows)[:, None]
        offset = (world.place[targets] - world.place[rows, None]) * np.exp(-1j * world.facing[rows, None])
        in_cone = (offset.real >= np.abs(offset) * math.cos(self.cone / 2) - 1e-9) & (targets != NOBODY)
        in_cone &= (world.distance(rows[:, None], targets) <= self.distance) & (targets != rows[:, None])
        found = np.full(len(rows), NOBODY)
        for index, rank in np.argwhere(in_cone).tolist():
            if found[index] == NOBODY and world.is_in_view(rows[index], targets[index, rank]):
                found[index] = targets[index, rank]
        return found

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._name(minds, row, found)} {_is(found)} in sight"


@dataclass(frozen=True, kw_only=True)
class Is(Question):
    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        subjects, target = find(minds, self.of, rows), self.target
        if isinstance(target, Tag) and target.kind == "random":  # any of them
            return np.where(np.isin(subjects, pool(minds, target)), subjects, NOBODY)
        return np.where(subjects == find(minds, target, rows), subjects, NOBODY)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        return f"{self._subject(minds, row)} {_is(found)} {self.target}"


@dataclass(frozen=True, kw_only=True)
class Holds(Question):
    """The target, or without one anything."""

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        holders, wanted = find(minds, self.of, rows).tolist(), find(minds, self.target, rows).tolist()
        return np.array([
            next((thing for thing in minds.world.held(holder) if self.target is None or thing == target), NOBODY)
            for holder, target in zip(holders, wanted, strict=True)], int)

    def words(self, minds: "Minds", row: int, found: int) -> str:
        name = "anything" if self.target is None and found == NOBODY else self._name(minds, row, found)
        return f"{self._subject(minds, row)} {_is(found)} holding {name}"


def _is(found: int) -> str:
    return "is not" if found == NOBODY else "is"
