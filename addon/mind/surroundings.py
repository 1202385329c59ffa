"""What minds can know of the world. Rows are the cast's, and then one for each other target. Places are complex."""

import random
from typing import Protocol

import numpy as np

NOBODY = -1  # in place of a row
SAME_MOMENT = 1e-6  # seconds by which two times, such as a pin and a tick, may differ and be one


class Surroundings(Protocol):
    names: list[str]
    rows: dict[str, int]
    home: np.ndarray  # where each character started

    @property
    def place(self) -> np.ndarray: ...

    @property
    def heading(self) -> np.ndarray: ...

    @property
    def facing(self) -> np.ndarray:
        """The heading of each character's eyes."""

    def members(self, among: str) -> np.ndarray:
        """The rows of all "people", or of the props of a kind."""

    def is_free(self, row: int, asker: int) -> bool:
        """A thing that nobody else holds or sits on, or any person."""

    def is_guest(self, row: int) -> bool:
        """Whether it is taking part in a step of someone else's."""

    def distance(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """From the middle of each to the edge of its target."""

    def is_inside(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray: ...

    def is_in_view(self, row: int, target: int) -> bool:
        """Whether nothing stands between."""

    def held(self, row: int) -> list[int]: ...

    def somewhere(self, row: int, radius: float, chance: random.Random) -> complex | None:
        """A place within `radius` of home that it can walk to."""

    def away(self, row: int, threat: int, distance: float) -> complex | None:
        """A place about `distance` off that it can walk to, as far from the threat as may be."""

    def voice(self, row: int) -> str:
        """The motion that it speaks with."""
