"""The tagged set, for the director's other systems and for trees."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import raised
from ...mind.tree import Node
from ...world.places.lures import ClipLure
from ...world.routes.route import Link
from ...world.walkable import Walkable
from ..system import System

if TYPE_CHECKING:
    from ..director import Director

TICKS_BETWEEN_LOOKS = 3


class Places(System):
    """A bake has one only if its scene has places or lures."""

    def __init__(self, walkable: Walkable, lures: Sequence[ClipLure], director: "Director") -> None:
        self.walkable, self.lures, self._director = walkable, lures, director
        # For each kind of link, the node that gets a character from one end to the other.
        self.rides: dict[str, Callable[[Link], Node]] = {}
        self._looked, self._where = -TICKS_BETWEEN_LOOKS, np.zeros(0, int)

    def where(self) -> np.ndarray:
        """The place of each of those; negative if it is in none."""
        if self._director.tick >= self._looked + TICKS_BETWEEN_LOOKS:
            world = self._director.world
            feet = world.feet()
            self._looked, self._where = self._director.tick, self.walkable.place_at(feet)
            # A thing hides the floor that it stands on, so that is looked for round it.
            things = np.flatnonzero((self._where < 0) & (world.half != 0))
            for side in (1, -1, 1j, -1j) if len(things) else ():
                half = world.half[things]
                out = (side.real * half.real + 1j * side.imag * half.imag + 0.2 * side * self.walkable.size)
                beside = raised(world.place[things] + out * np.exp(1j * world.yaw[things]), feet[things, 2])
                self._where[things] = np.where(self._where[things] < 0, self.walkable.place_at(beside),
                                               self._where[things])
        return self._where

    def lures_at(self, row: int) -> list[ClipLure]:
        actor = self._director.actors[row]
        feet = raised(actor.place, actor.floor)
        return [lure for lure in self.lures if lure.clip in actor.role.clips and lure.holds(feet, self.walkable.size)]

    def in_words(self, place: int) -> str:
        """From the outside in, such as "Old Town > Main Street > Sidewalk.001"."""
        places = self.walkable.places
        return " > ".join(places[each].name for each in reversed(self.walkable.lineage(place))) or "no place"
