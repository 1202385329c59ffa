"""What all questions have in common."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..memory import NOTICED
from ..surroundings import NOBODY
from ..tags import CHOOSING, Ref, Tag, find_one, is_steady

if TYPE_CHECKING:
    from ..minds import Minds


@dataclass(frozen=True, kw_only=True)
class Question:
    target: Ref | None = None
    of: Ref | None = None  # what it is asked of, in place of the character
    is_about_places: ClassVar[bool] = False  # which no tree changes within a tick

    @cached_property
    def is_steady(self) -> bool:
        """Whether its answer holds all through a tick, so that it need be worked out only once."""
        return self.is_about_places and is_steady(self.target) and is_steady(self.of)

    def ask(self, minds: "Minds", rows: np.ndarray) -> np.ndarray:
        """For each row: the row that it holds of, or NOBODY."""
        raise NotImplementedError

    def ask_one(self, minds: "Minds", row: int) -> int:
        """Common questions answer without arrays, which are slow for one."""
        return int(self.ask(minds, np.array([row]))[0])

    def words(self, minds: "Minds", row: int, found: int) -> str:
        """The answer as a reason, such as "Ball is near"."""
        raise NotImplementedError

    def heed(self, minds: "Minds", row: int, found: int) -> None:
        """The character goes on because it holds."""
        if found != row:
            minds.memory.set_thing(row, NOTICED, found)

    def _name(self, minds: "Minds", row: int, found: int) -> str:
        if found == NOBODY and isinstance(self.target, Tag) and self.target.kind not in CHOOSING:
            found = find_one(minds, self.target, row)
        return str(self.target) if found == NOBODY else minds.world.names[found]

    def _subject(self, minds: "Minds", row: int) -> str:
        found = NOBODY if self.of is None else find_one(minds, self.of, row)
        return str(self.of or "it") if found == NOBODY else minds.world.names[found]
