"""The floors of a set: every face that is level enough and has room above it, joined to those within a step.

Which way a face points is never asked, since real models get that wrong. The floor inside a box is just an island.
"""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from ...body.plane import cross, dot, flat
from ...progress import Work, finish
from ..arrays import NEXT, Buckets, least
from .columns import HEADROOM, STEP, Columns
from .mesh import ASIDE, NONE, Mesh, mutual
from .simplify import simplify

# Tags other than a place's index. Being negative, they index the last three entries of a table: see `by_place`.
UNTAGGED, OPEN, OBSTACLE = -1, -2, -3  # a plain face; no face, but level open ground; never to be walked on or through
STEEPEST = 1.2  # rise over run
GAP = 0.12  # the widest crack that is stepped over
OVERLAP = 0.1  # faces this close over each other are one floor
MARGIN = 5000.0  # of open ground round the set
ABOVE = 0.6  # a point belongs to a floor up to this far above it
REMEMBERED = 2  # sets: adding a crowd or traffic, the overlay and each bake all ask for the same one


@dataclass(frozen=True, eq=False)
class Floors(Mesh):
    base: np.ndarray
    slope: np.ndarray
    tag: np.ndarray
    solid: np.ndarray  # (n, 3): what ends the floor at this edge is in the way, and no drop

    def height(self, cells: np.ndarray, places: np.ndarray) -> np.ndarray:
        return self.base[cells] + dot(self.slope[cells], places)

    def by_place(self, values: list, elsewhere: object) -> np.ndarray:
        """For each cell, the one of `values` that is its place's."""
        return np.array([*values, elsewhere, elsewhere, elsewhere])[self.tag]

    def rises(self) -> np.ndarray:
        """(n, 3): the height of the step at each joined edge."""
        own = self.height(np.arange(len(self.tag))[:, None], self.middles)
        return np.abs(self.height(self.across, self.middles) - own)

    def locate(self, points: np.ndarray) -> np.ndarray:
        """The cell under each point (n, 3), or else the lowest over it, or else NONE."""
        places = flat(points) + ASIDE
        rows, cells = self.grid.containing(places)
        drop = points[rows, 2] + ABOVE - self.height(cells, places[rows])
        best = least(rows, np.where(drop >= 0, drop, 1e6 - drop))
        found = np.full(len(points), NONE)
        found[rows[best]] = cells[best]
        return found

    def cut(self, edges: np.ndarray) -> "Floors":
        """The same cells, no longer joined at these edges (n, 3)."""
        return replace(self, twin=mutual(np.where(edges, NONE, self.twin)))


_recent: dict[bytes, Floors] = {}


def find_floors(triangles: np.ndarray, tags: np.ndarray, level: float) -> Floors:
    return finish(finding_floors(triangles, tags, level))


def finding_floors(triangles: np.ndarray, tags: np.ndarray, level: float) -> Work[Floors]:
    """Yields the share done."""
    key = hashlib.sha256(np.r_[triangles.ravel(), tags, level].tobytes()).digest()
    _recent[key] = floors = _recent.pop(key, None) or (yield from _work_out(triangles, tags, level))
    if len(_recent) > REMEMBERED:
        del _recent[next(iter(_recent))]
    return floors


def _work_out(triangles: np.ndarray, tags: np.ndarray, level: float) -> Work[Floors]:
    triangles, tags = simplify(triangles, tags)
    yield 0.1
    lifted = triangles[tags == OBSTACLE] + (0, 0, 2 * STEP)  # so that a flat one is in the way too
    columns = Columns(np.concatenate([triangles, lifted]), np.r_[tags, np.full(len(lifted), OBSTACLE)], level, MARGIN)
    yield 0.7
    cells = _stand(columns, level)
    for share in 0.75, 0.85:  # twice, for where cracks cross
        yield share
        cells = _fill_cracks(columns, *cells)
    return _join(columns, *cells)


Cells = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # column, base, slope and tag


def _stand(columns: Columns, level: float) -> Cells:
    count = len(columns.faces)
    floored = np.bincount(columns.column[columns.height < level + STEP], minlength=count) > 0
    bare = np.flatnonzero(~floored)
    column, height, base, slope, tag = (np.r_[own, np.broadcast_to(value, len(bare))] for own, value in (
        (columns.column, bare), (columns.height, level), (columns.base, level), (columns.slope, 0j), (columns.tag, OPEN)
    ))
    order = np.lexsort((height, column))
    column, height, base, slope, tag = column[order], height[order], base[order], slope[order], tag[order]
    room = np.where(np.diff(column, append=-1) == 0, np.diff(height, append=0), np.inf)

    # Of places that overlap, the smallest is meant: the crosswalk on the road, the bus stop on the sidewalk.
    sizes = np.bincount(tag[tag >= 0], columns.mesh.areas[column[tag >= 0]], tag.max(initial=0) + 1)
    layer = np.cumsum(np.r_[False, room[:-1] > OVERLAP])
    named = tag[least(layer, np.r_[sizes, -1, np.inf, 1e30][tag])][layer]
    floor = (room >= HEADROOM) & (np.abs(slope) <= STEEPEST) & (named != OBSTACLE)
    return column[floor], base[floor], slope[floor], named[floor]


def _fill_cracks(columns: Columns, column: np.ndarray, base: np.ndarray, slope: np.ndarray, tag: np.ndarray) -> Cells:
    """Carries each floor over the slivers beside it that have a floor as high at their far corner."""
    mesh = columns.mesh
    edges = mesh.corners[:, NEXT] - mesh.corners
    narrow = cross(edges, -edges[:, [2, 0, 1]]) <= GAP * np.abs(edges)
    beyond = mesh.twin[column]
    cell, side = np.nonzero((beyond != NONE) & narrow.ravel()[beyond] & (tag != OPEN)[:, None])
    sliver, edge = np.divmod(beyond[cell, side], 3)
    height = base[cell] + dot(slope[cell], mesh.middles[sliver, edge])
    rank = np.minimum(tag, 0)  # a place is better than a plain face, and that than open ground

    def rivals(rows: np.ndarray, others: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        near = np.abs(base[others] + dot(slope[others], places[rows]) - height[rows]) <= STEP
        good = near & (rank[others] >= rank[cell[rows]])
        return np.bincount(rows[good], minlength=len(cell)) > 0, rows[near], others[near]

    taken, rows, present = rivals(*Buckets(column, len(mesh.twin)).find(sliver), mesh.middles[sliver, edge])
    wanted = np.flatnonzero(~taken)
    at, corner = Buckets(columns.faces[column].ravel(), columns.faces.max() + 1).find(
        columns.faces[sliver[wanted], (edge[wanted] + 2) % 3])
    landing = rivals(wanted[at], corner // 3, mesh.corners[sliver, (edge + 2) % 3])[0]
    fills = np.flatnonzero(landing & ~columns.obstructed(sliver, height))
    kept = np.ones(len(column), bool)
    kept[present[np.isin(rows, fills)]] = False
    fills = fills[np.lexsort((height[fills], sliver[fills]))]
    storey = np.cumsum((np.diff(sliver[fills], prepend=-1) != 0) | (np.diff(height[fills], prepend=0) > 2 * STEP))
    fills = fills[least(storey, -rank[cell[fills]])]
    return (np.r_[column[kept], sliver[fills]], np.r_[base[kept], height[fills]],
            np.r_[slope[kept], np.zeros(len(fills))], np.r_[tag[kept], tag[cell[fills]]])


def _join(columns: Columns, column: np.ndarray, base: np.ndarray, slope: np.ndarray, tag: np.ndarray) -> Floors:
    mesh = columns.mesh
    middles, beyond = mesh.middles[column].ravel(), mesh.twin[column].ravel()
    edges = (3 * column[:, None] + np.arange(3)).ravel()
    own = np.repeat(base, 3) + dot(np.repeat(slope, 3), middles)
    rows, others = Buckets(column, len(mesh.twin) + 1).find(beyond // 3)
    other = base[others] + dot(slope[others], middles[rows])
    near = np.flatnonzero(np.abs(other - own[rows]) <= STEP + 1e-3)
    rows, others, other = rows[near], others[near], other[near]
    passes = ~columns.fenced(edges[rows], np.minimum(own[rows], other), np.maximum(own[rows], other))
    twin = np.full(len(edges), NONE)
    twin[rows[passes]] = (3 * others + beyond[rows] % 3)[passes]
    twin = mutual(twin)
    rim = np.flatnonzero((twin.ravel() == NONE) & (beyond != NONE))
    solid = np.zeros(len(edges), bool)
    solid[rim] = columns.fenced(edges[rim], own[rim], own[rim]) | columns.obstructed(beyond[rim] // 3, own[rim])
    return Floors(mesh.corners[column], twin, base, slope, tag, solid.reshape(-1, 3))
