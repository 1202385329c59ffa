"""Triangular cells, joined where one can walk from one to the next. Cells of different storeys lie over each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...body.plane import cross
from ..arrays import NEXT, components
from .grid import Grid

NONE = -1
ASIDE = 1.3e-7 + 0.7e-7j  # users' points lie exactly on edges and corners; these don't


@dataclass(frozen=True, eq=False)
class Mesh:
    corners: np.ndarray  # (n, 3) complex, anticlockwise
    twin: np.ndarray  # (n, 3): for each edge, 3 * cell + edge of its other side, or NONE

    @cached_property
    def across(self) -> np.ndarray:
        return self.twin // 3  # NONE stays NONE

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.corners)

    @cached_property
    def centres(self) -> np.ndarray:
        return self.corners.mean(axis=1)

    @cached_property
    def middles(self) -> np.ndarray:
        return (self.corners + self.corners[:, NEXT]) / 2

    @cached_property
    def areas(self) -> np.ndarray:
        return np.abs(cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0])) / 2

    @cached_property
    def islands(self) -> np.ndarray:
        cells, sides = np.nonzero(self.twin != NONE)
        return components(len(self.twin), cells, self.across[cells, sides])

    def ends(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.corners[edges // 3, edges % 3], self.corners[edges // 3, (edges + 1) % 3]

    def rim(self, among: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The edges with no other side, of all cells or those `among`, and for each the index of the one after it."""
        twin = self.twin.ravel()
        edges = np.flatnonzero((self.twin == NONE) & np.reshape(among, (-1, 1)))
        after = edges - edges % 3 + (edges + 1) % 3
        turning = np.flatnonzero(twin[after] != NONE)
        while len(turning):  # round the corner at the edge's end
            other = twin[after[turning]]
            after[turning] = other - other % 3 + (other + 1) % 3
            turning = turning[twin[after[turning]] != NONE]
        return edges, np.searchsorted(edges, after)

    def trace(self, cells: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """Follows straight lines from `starts`, which are in `cells`, until they end or meet the rim.

        Gives, a cell at a time, the lines still going, their cells, and the shares of the way at which they enter and
        leave them.
        """
        rows, entered = np.arange(len(cells)), np.zeros(len(cells))
        ways = ends - starts
        for _ in range(len(self.twin)):
            if not len(rows):
                return
            corners, way = self.corners[cells] - starts[rows, None], ways[rows]
            left = cross(way[:, None], corners) > 0
            exits = ~left & left[:, NEXT]
            side, each = exits.argmax(axis=1), np.arange(len(rows))
            first = corners[each, side]
            edge = corners[each, (side + 1) % 3] - first
            share = cross(first, edge) / np.maximum(cross(way, edge), 1e-300)
            share = np.where(way == 0, 1, np.where(exits[each, side], np.clip(share, entered, 1), entered))
            yield rows, cells, entered, share
            cells = self.across[cells, side]
            going = (share < 1) & (cells != NONE) & exits[each, side]
            rows, cells, entered = rows[going], cells[going], share[going]

    def reach(self, cells: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The last cell of each line, and whether the line got to its end."""
        last, arrived = cells.copy(), np.zeros(len(cells), bool)
        for rows, passed, _, share in self.trace(cells, starts, ends):
            last[rows], arrived[rows] = passed, share >= 1
        return last, arrived


def twins(faces: np.ndarray) -> np.ndarray:
    """`Mesh.twin` for the faces (n, 3) of one flat triangulation."""
    count = faces.max(initial=0) + 1
    own, other = (faces * count + faces[:, NEXT]).ravel(), (faces[:, NEXT] * count + faces).ravel()
    order = np.argsort(own)
    found = order[np.minimum(np.searchsorted(own[order], other), len(own) - 1)]
    return np.where(own[found] == other, found, NONE).reshape(-1, 3)


def mutual(twin: np.ndarray) -> np.ndarray:
    """Only the joins on which both sides agree."""
    flat = twin.ravel()
    return np.where((flat != NONE) & (flat[flat] == np.arange(len(flat))), flat, NONE).reshape(-1, 3)
