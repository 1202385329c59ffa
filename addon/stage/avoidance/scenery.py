"""The walls of the set, as bodies of each size find them: what a person steps over is a wall to a doll."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...world.avoidance.walls import Walls, segments_of
from ...world.places.walkable import Walkable
from ...world.surface.walls import DROP, SOLID

if TYPE_CHECKING:
    from ..director import Director


@dataclass(frozen=True, eq=False)
class Layout:
    walkable: Walkable
    size: float
    solids: Walls
    walls: Walls  # with the drops


class Scenery:
    def __init__(self, director: "Director") -> None:
        stage, metre = director.stage, 1 / director.stage.metres_per_unit
        self._triangles = stage.ground
        self._sizes = [metre * 2.0 ** round(math.log2(role.scale.size / metre)) for role in stage.roles]
        # Where there is no floor, each goes on at the level that it starts on.
        self._levels = [
            None if director.ground.find(complex(place), height, size) is not None else round(height, 2)
            for place, height, size in zip(director.movers.place, director.slopes.heights, self._sizes, strict=True)]
        self._layouts: dict[tuple[float, float | None], Layout | None] = {}
        self.is_bare = not len(stage.ground) or np.ptp(stage.ground[..., 2]) < 1e-6

    def of(self, row: int) -> Layout | None:
        """None where there is nothing to go round."""
        size, level = key = self._sizes[row], self._levels[row]
        if key not in self._layouts:
            self._layouts[key] = None if self.is_bare else _lay_out(Walkable(self._triangles, size, level or 0.0), size)
        return self._layouts[key]


def _lay_out(walkable: Walkable, size: float) -> Layout | None:
    if walkable.is_plain:
        return None
    walls = walkable.walls()
    solids, both = (segments_of(walls)[np.isin(walls.kind, kinds)] for kinds in (SOLID, (SOLID, DROP)))
    return Layout(walkable, size, Walls(solids, size), Walls(both, size)) if len(both) else None
