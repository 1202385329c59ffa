"""The walls of the set, as bodies of each size find them: what a person steps over is a wall to a doll."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import flat, nearest_to_zero
from ...world.avoidance.walls import WallGrid, segments_of
from ...world.surface.walls import BORDER, DROP, SOLID
from ...world.walkable import Walkable
from ..places.system import Places

if TYPE_CHECKING:
    from ..actor import Actor
    from ..director import Director

HEAVY = 10_000  # triangles, from which the walls are not worked out until someone comes near a steep face
STEEP = 0.8  # the upward share of a normal
# Reference metres.
BERTH, TILE, HEAD = 0.7, 3.0, 2.0


@dataclass(frozen=True, eq=False)
class Layout:
    walkable: Walkable
    size: float
    solids: WallGrid
    walls: WallGrid  # with the drops, and the borders of places that are not for pedestrians


class Scenery:
    def __init__(self, director: "Director") -> None:
        stage, metre = director.stage, 1 / director.stage.metres_per_unit
        self._triangles, self._ground = stage.ground, director.ground
        self._open_tiles: dict[tuple, bool] = {}
        self._sizes = [metre * 2.0 ** round(math.log2(role.scale.size / metre)) for role in stage.roles]
        # Where there is no floor, each goes on at the level that it starts on.
        self._levels = [
            None if director.ground.find(complex(place), height, size) is not None else round(height, 2)
            for place, height, size in zip(director.movers.place, director.slopes.heights, self._sizes, strict=True)]
        self._layouts: dict[tuple[float, float | None, str], Layout | None] = {}
        self._movers = [role.mover for role in stage.roles]
        self._places = director.system(Places)
        self.is_bare = not self._places and (not len(stage.ground) or np.ptp(stage.ground[..., 2]) < 1e-6)

    def of(self, row: int) -> Layout | None:
        """None where there is nothing to go round."""
        size, level, mover = key = self._sizes[row], self._levels[row], self._movers[row]
        if key not in self._layouts:
            walkable = (self._places.walkable.resized(size) if self._places
                        else Walkable(self._triangles, size, level or 0.0))
            self._layouts[key] = None if self.is_bare else _lay_out(walkable, size, mover)
        return self._layouts[key]

    def along(self, actor: "Actor", places: np.ndarray, heights: np.ndarray) -> Layout | None:
        """As `of`, and also None where a straight way plainly lies in the open."""
        is_heavy = len(self._triangles) > HEAVY and not self._places
        if is_heavy and not self._is_steep_near(places, heights, BERTH * actor.size, actor.size):
            # From chest height, the ground must be the same: no table top, and no hole.
            tops = [self._ground.find(place, height + 0.9 * actor.size, 1.2 * actor.size)
                    for place, height in zip(places.tolist(), heights.tolist(), strict=True)]
            if np.abs(np.array(tops, float) - heights).max() < 0.01 * actor.size:
                return None
        return self.of(actor.row)

    def around(self, actor: "Actor") -> Layout | None:
        """As `of`, and also None where the character plainly stands in the open."""
        if len(self._triangles) <= HEAVY:
            return self.of(actor.row)
        tile = TILE * actor.size
        x, y, z = (round(each / tile) for each in (actor.place.real, actor.place.imag, actor.floor))
        key = x, y, z, tile
        if key not in self._open_tiles:
            self._open_tiles[key] = not self._is_steep_near(
                np.array([complex(x, y) * tile]), (z + np.array([-0.5, 0.5])) * tile, 1.1 * tile, actor.size)
        return None if self._open_tiles[key] else self.of(actor.row)

    def _is_steep_near(self, places: np.ndarray, heights: np.ndarray, within: float, size: float) -> bool:
        centre, radius, low, high = self._steep
        apart = np.abs(nearest_to_zero(places[0] - centre, places[-1] - places[0])) - radius
        is_level_with = (high > heights.min() - 0.3 * size) & (low < heights.max() + HEAD * size)
        return bool((is_level_with & (apart < within)).any())

    @cached_property
    def _steep(self) -> tuple[np.ndarray, ...]:
        """The circle round each steep triangle, and its least and greatest height."""
        corners = self._triangles
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        corners = corners[np.abs(normals[:, 2]) < STEEP * np.linalg.norm(normals, axis=1)]
        places = flat(corners)
        centre = places.mean(axis=1)
        return centre, np.abs(places - centre[:, None]).max(axis=1), *np.sort(corners[..., 2], axis=1).T[::2]


def _lay_out(walkable: Walkable, size: float, mover: str) -> Layout | None:
    if walkable.is_plain:
        return None
    walls = walkable.walls(mover)
    solids, both = (segments_of(walls)[np.isin(walls.kind, kinds)] for kinds in (SOLID, (SOLID, DROP, BORDER)))
    if not (len(both) or walkable.is_tagged):
        return None
    return Layout(walkable, size, WallGrid(solids, size), WallGrid(both, size))
