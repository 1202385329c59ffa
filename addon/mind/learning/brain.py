"""What a character has learned: from its inputs, a priority for each move."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .goal import Goal
from .menu import MENU
from .network import activations

FORMS = ("policy", "priority", "neighbours")
NEIGHBOURS = 12
WIDEST_CHANCE = 0.5  # in standard deviations of the priorities


@dataclass(frozen=True)
class Verdict:
    """Shares of the same fresh episodes that each has won."""

    episodes: int
    brain: float
    planner: float
    random: float

    @property
    def words(self) -> str:
        if max(self.brain, self.planner, self.random) < 0.1:
            return "Out of reach, for the planner too. Ease the wishes' distances or the Time Limit"
        if self.brain < self.random - 0.1:
            return "Worse than chance"
        if self.brain < self.random + 0.1:
            return "No better than chance" if self.random < 0.8 else "Too easy to tell: even a random mover succeeds"
        if self.brain >= 0.7:
            return "Learned well" if self.brain >= 0.9 * self.planner else "Learned, but the planner does better"
        return "Often fails. Train for longer" if self.planner >= 0.7 else "Often fails, as does the planner"

    def __str__(self) -> str:
        return (f"{self.words}: it succeeds in {self.brain:.0%} of {self.episodes} fresh episodes, "
                f"the planner in {self.planner:.0%} and a random mover in {self.random:.0%}")


@dataclass(frozen=True, eq=False)
class Brain:
    form: str
    senses: tuple[str, ...]
    options: tuple[str, ...]
    mean: np.ndarray  # of each input
    spread: np.ndarray
    arrays: list[np.ndarray]  # a network's layers, or the examples' normalised inputs and their priorities
    practised: bool = False
    curve: tuple[float, ...] = ()  # the share of episodes won, as it learned
    verdict: Verdict | None = None

    def priorities(self, inputs: np.ndarray) -> np.ndarray:
        """(characters, inputs) to (characters, moves)."""
        inputs = (inputs - self.mean) / self.spread
        if self.form != "neighbours":
            return activations(self.arrays, inputs)[-1]
        distances, found = self._tree.query(inputs, range(1, min(NEIGHBOURS, self._tree.n) + 1))
        weights = 1 / (distances**2 + 1e-9)
        return np.einsum("ek,ekm->em", weights / weights.sum(axis=1, keepdims=True), self.arrays[1][found])

    def choose(self, inputs: np.ndarray, chance: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """A policy takes its best move. The others take a lesser one the oftener, the nearer `chance` is to 1."""
        priorities = self.priorities(inputs)
        if self.form != "policy" and chance.any():
            width = WIDEST_CHANCE * chance[:, None] * priorities.std(axis=1, keepdims=True)
            priorities = priorities - width * np.log(-np.log(_uniform(seeds, priorities.shape[1])))
        return priorities.argmax(axis=1)

    def misfit(self, goal: Goal) -> str:
        """Why it can't serve that goal, if it can't."""
        if self.senses != goal.senses:
            had, has = (", ".join(MENU[kind] for kind in kinds) or "nothing" for kinds in (self.senses, goal.senses))
            return f"The brain's inputs are for the wishes {had}, and the Goal has {has}"
        if self.options != goal.options:
            return f"The brain's moves are {', '.join(self.options)}, and the Goal's are {', '.join(goal.options)}"
        return ""

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import cKDTree

        return cKDTree(self.arrays[0])


def normalisation(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An input that never varied must not be blown up when it does, in another scene."""
    return inputs.mean(axis=0), np.maximum(inputs.std(axis=0), np.float32(0.1))


def _uniform(seeds: np.ndarray, count: int) -> np.ndarray:
    """Each row depends on its own seed alone, whoever else is in the batch. The mixing is SplitMix64's."""
    mixed: np.ndarray = seeds.astype(np.uint64)[:, None] * np.uint64(count) + np.arange(count, dtype=np.uint64)
    for factor, shift in ((0x9E3779B97F4A7C15, 30), (0xBF58476D1CE4E5B9, 27), (0x94D049BB133111EB, 31)):
        mixed *= np.uint64(factor)
        mixed ^= mixed >> np.uint64(shift)
    return ((mixed >> np.uint64(41)).astype(np.float32) + 0.5) / 2**23
