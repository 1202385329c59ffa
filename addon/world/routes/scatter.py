"""Random points on the floor."""

from collections.abc import Sequence

import numpy as np

from ...body.plane import flat, raised
from ...errors import Refusal
from ..surface.floors import OPEN, Floors
from ..surface.mesh import NONE
from .terrain import Terrain

MOST_TRIES = 12
AROUND = 10.0  # with no floor at all, points lie within this of the origin


def scatter(terrain: Terrain, radius: float, count: int, rng: np.random.Generator,
            places: Sequence[int] | None) -> np.ndarray:
    """In metres. Each of the floor's cells is drawn by its area, and what falls too near a wall is drawn again."""
    floors, clear = terrain.floors, terrain.clearance(radius)
    wanted = terrain.usable & (True if places is None else np.isin(floors.tag, places))
    bare = places is None and bool((floors.tag[wanted] == OPEN).any())
    if len(clear.twin) and not (floors.tag[wanted] >= 0).any():  # not the tops and insides of things
        wanted &= floors.islands == floors.islands[clear.floor[_main(clear.islands, clear.areas)]]
    wanted &= ~inside_things(terrain.whole)
    cells, found = np.flatnonzero(wanted), np.zeros((0, 3))
    for attempt in range(MOST_TRIES if len(cells) and len(clear.twin) else 0):
        if len(found) >= count:
            break
        draws = min(2 * count + 8 << attempt, 500_000)
        drawn = rng.choice(cells, draws, p=floors.areas[cells] / floors.areas[cells].sum())
        at = (floors.corners[drawn] * rng.dirichlet((1, 1, 1), draws)).sum(axis=1)
        if bare:
            at = flat(rng.uniform(-AROUND, AROUND, (draws, 2)))
        spots = clear.find(raised(at, floors.height(drawn, at)))
        found = np.r_[found, spots.points[(spots.cell != NONE) & wanted[spots.floor]]]
    if len(found) < count:
        raise Refusal(f"There is no room there for {terrain.mover.plural}. Choose a wider place that they may use")
    return found[:count]


def inside_things(floors: Floors) -> np.ndarray:
    """The cells of a place that are walled in all round, as under a kiosk, where more of it lies elsewhere."""
    island = floors.islands
    has_way_out = np.bincount(island, ((floors.twin == NONE) & ~floors.solid).any(axis=1)) > 0
    area, largest = np.bincount(island, floors.areas)[island], np.zeros(floors.tag.max(initial=0) + 4)
    np.maximum.at(largest, floors.tag, area)
    return (floors.tag >= 0) & ~has_way_out[island] & (area < largest[floors.tag])


def _main(islands: np.ndarray, areas: np.ndarray) -> int:
    """A cell of the largest island."""
    return int((islands == np.bincount(islands, areas).argmax()).argmax())
