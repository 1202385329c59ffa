"""What characters remember: numbers, and things by their rows. Each key is an array, so a crowd is asked at once."""

import numpy as np

from .surroundings import NOBODY

SHARED = -1  # the row of what all know

# Things that are remembered without being told to. No typed key starts with a space.
ASKER, SUBJECT, NOTICED = " asker", " subject", " noticed"


class Memory:
    def __init__(self, count: int) -> None:
        self._numbers: dict[str, np.ndarray] = {}
        self._things: dict[str, np.ndarray] = {}
        self._no_numbers, self._no_things = np.zeros(count + 1), np.full(count + 1, NOBODY)
        self.shared_changes = 0

    def numbers(self, key: str) -> np.ndarray:
        """By row. What was never set is zero. Not to be written to."""
        return self._numbers.get(key, self._no_numbers)

    def things(self, key: str) -> np.ndarray:
        return self._things.get(key, self._no_things)

    def get(self, row: int, key: str) -> float:
        return float(self.numbers(key)[row])

    def set(self, row: int, key: str, value: float) -> None:
        if key not in self._numbers:
            self._numbers[key] = self._no_numbers.copy()
        self.shared_changes += bool(row == SHARED and self._numbers[key][row] != value)
        self._numbers[key][row] = value

    def set_thing(self, row: int, key: str, thing: int) -> None:
        """The key's number says whether there is one."""
        if key not in self._things:
            self._things[key] = self._no_things.copy()
        self._things[key][row] = thing
        self.set(row, key, thing != NOBODY)
