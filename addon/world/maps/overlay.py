"""Cuts overlapping patches into triangles that don't overlap, and finds what lies on each."""

import numpy as np

from ...body.plane import cross
from ...body.rays import triangulate
from ..arrays import NEXT, components, least
from ..surface.grid import Grid, anticlockwise
from ..surface.mesh import ASIDE, NONE, Mesh, twins
from .patch import COATS, Patch

WELD = 0.004  # corners this close are one
STRAIGHT = 0.003


class Cover:
    def __init__(self, patches: list[Patch]) -> None:
        rings = [ring for patch in patches for ring in patch.rings]
        sizes = np.array([len(ring) for ring in rings])
        start, first = np.concatenate(rings), np.repeat(np.cumsum(sizes) - sizes, sizes)
        following = np.arange(len(start)) + 1
        following[np.cumsum(sizes) - 1] -= sizes
        self.edges = np.c_[start, start[following]]
        # Fans from each ring's first corner, counted by the way that they turn, add up to its winding number.
        fans = np.c_[start[first], self.edges]
        turn = cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0])
        wide = np.abs(turn) > 1e-9
        owner = np.repeat([at for at, patch in enumerate(patches) for _ in patch.rings], sizes)
        self._grid, self._sign, self._owner = Grid(anticlockwise(fans[wide])), np.sign(turn[wide]), owner[wide]
        self._coat, self._rank = np.array([each.coat for each in patches]), np.array([each.rank for each in patches])

    def at(self, places: np.ndarray) -> np.ndarray:
        """(places, coats): the index of the patch on top, or NONE."""
        rows, fans = self._grid.containing(places + ASIDE)
        pairs, pair = np.unique(rows * len(self._coat) + self._owner[fans], return_inverse=True)
        rows, patches = np.divmod(pairs[np.bincount(pair, self._sign[fans]) > 0], len(self._coat))
        top = least(rows * len(COATS) + self._coat[patches], -self._rank[patches])
        found = np.full((len(places), len(COATS)), NONE)
        found[rows[top], self._coat[patches[top]]] = patches[top]
        return found


def cut(edges: np.ndarray) -> Mesh:
    points, faces, _ = triangulate(edges[np.abs(edges[:, 1] - edges[:, 0]) > 0], WELD)
    return Mesh(points[faces], twins(faces))


def tidy(mesh: Mesh, owners: np.ndarray) -> tuple[Mesh, np.ndarray]:
    """The same regions, with corners only where their borders bend or meet. NONE owns what is left out."""
    beyond = np.where(mesh.twin == NONE, NONE, owners[mesh.across])
    borders = np.stack([mesh.corners, mesh.corners[:, NEXT]], axis=-1)[owners[:, None] > beyond]
    points, ends = np.unique(borders, return_inverse=True)
    ends = ends.ravel()  # end 2 i + 1 is the other end of border i
    order, count = np.argsort(ends, kind="stable"), np.bincount(ends)
    first = (np.cumsum(count) - count)[count == 2]
    one, other = order[first], order[first + 1]
    back, on = points[ends[one ^ 1]] - points[ends[one]], points[ends[other ^ 1]] - points[ends[one]]
    runs_on = (np.abs(cross(back, on)) < STRAIGHT * np.abs(on - back)) & (np.abs(np.angle(-on * back.conj())) < 0.02)
    run = components(len(borders), one[runs_on] // 2, other[runs_on] // 2)
    tips = np.setdiff1d(np.arange(len(ends)), np.r_[one[runs_on], other[runs_on]])
    tidied = cut(points[ends[tips[np.argsort(run[tips // 2], kind="stable")]]].reshape(-1, 2))
    rows, cells = mesh.grid.containing(tidied.centres + ASIDE)
    found = np.full(len(tidied.twin), NONE)
    found[rows] = owners[cells]
    return tidied, found


def regions(mesh: Mesh, keys: np.ndarray) -> np.ndarray:
    """A label for each cell, shared by those that are joined and have the same key."""
    cells, sides = np.nonzero((mesh.twin != NONE) & (keys[:, None] == keys[mesh.across]))
    return components(len(keys), cells, mesh.across[cells, sides])
