"""Wakes a runner when the answer to a question that it waits on changes. One look serves all who ask the same."""

from typing import TYPE_CHECKING

import numpy as np

from .questions import Question
from .surroundings import NOBODY

if TYPE_CHECKING:
    from .minds import Minds
    from .running.runner import Runner

UNASKED = -2
Watched = dict[tuple[Question, int], bool]  # a question and the row that it is asked for, with the last answer


class _Watch:
    def __init__(self) -> None:
        self.askers: dict[tuple[Runner, int], int] = {}  # each one's place in the lists
        self.order: list[tuple[Runner, int]] = []
        self.rows, self.answers = np.zeros(8, int), np.zeros(8, bool)

    def put(self, runner: "Runner", row: int, answer: bool) -> None:
        index = self.askers.setdefault((runner, row), len(self.order))
        if index == len(self.order):
            self.order.append((runner, row))
        if index == len(self.rows):
            self.rows, self.answers = np.resize(self.rows, 2 * index), np.resize(self.answers, 2 * index)
        self.rows[index], self.answers[index] = row, answer

    def drop(self, runner: "Runner", row: int) -> None:
        index, last = self.askers.pop((runner, row)), self.order.pop()
        if index < len(self.order):
            self.order[index], self.askers[last] = last, index
            self.rows[index], self.answers[index] = self.rows[len(self.order)], self.answers[len(self.order)]


class Watches:
    def __init__(self) -> None:
        self._watches: dict[Question, _Watch] = {}
        self._found: dict[Question, np.ndarray] = {}  # on this tick, by row, for steady questions

    def answer(self, minds: "Minds", question: Question, row: int) -> int:
        if not question.is_steady:
            return question.ask_one(minds, row)
        found = self._found.get(question)
        if found is None:
            found = self._found[question] = np.full(minds.count, UNASKED)
        if found[row] == UNASKED:
            found[row] = question.ask_one(minds, row)
        return int(found[row])

    def replace(self, runner: "Runner", old: Watched, new: Watched) -> None:
        if old == new:
            return
        for (question, row), answer in new.items():
            if question not in self._watches:
                self._watches[question] = _Watch()
            self._watches[question].put(runner, row, answer)
        for question, row in old.keys() - new.keys():
            watch = self._watches[question]
            watch.drop(runner, row)
            if not watch.order:
                del self._watches[question]

    def changed(self, minds: "Minds") -> list["Runner"]:
        runners, self._found = [], {}
        for question, watch in self._watches.items():
            rows = watch.rows[:len(watch.order)]
            found = question.ask(minds, rows)
            if question.is_steady:
                self._found[question] = np.full(minds.count, UNASKED)
                self._found[question][rows] = found
            differs = (found != NOBODY) != watch.answers[:len(rows)]
            runners += [watch.order[index][0] for index in np.flatnonzero(differs).tolist()]
        return runners
