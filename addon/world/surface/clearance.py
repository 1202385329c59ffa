"""Where the middle of a mover can be: its floors, less a band along every wall.

These cells have corners only on their rim, however the floor under them is cut up, which keeps lines of sight cheap.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...body.plane import dot, flat, raised
from ...body.rays import triangulate
from ..arrays import Buckets, least, spans
from .columns import EPSILON
from .floors import ABOVE, Floors
from .grid import Grid, anticlockwise
from .mesh import ASIDE, NONE, Mesh, mutual, twins
from .walls import Walls

ARC = np.pi / 4  # a corner is rounded in turns of at most this, which stay outside the circle
INSIDE = 1e-3  # how far within the rim a point on it is put


@dataclass(frozen=True, eq=False)
class Spots:
    """Points on the clear floor."""

    place: np.ndarray
    height: np.ndarray
    cell: np.ndarray  # of the Clearance, or NONE
    floor: np.ndarray  # the cell of the Floors

    def __len__(self) -> int:
        return len(self.place)

    def __getitem__(self, rows: np.ndarray | slice) -> "Spots":
        return Spots(self.place[rows], self.height[rows], self.cell[rows], self.floor[rows])

    def __setitem__(self, rows: np.ndarray, other: "Spots") -> None:
        for name, column in vars(self).items():
            column[rows] = getattr(other, name)

    def __add__(self, other: "Spots") -> "Spots":
        return Spots(*(np.r_[column, getattr(other, name)] for name, column in vars(self).items()))

    @property
    def points(self) -> np.ndarray:
        return raised(self.place, self.height)


@dataclass(frozen=True, eq=False)
class Clearance(Mesh):
    floors: Floors
    floor: np.ndarray  # the cell of `floors` under each cell's centre

    def spots(self, cells: np.ndarray, places: np.ndarray) -> Spots:
        floor = self.floors.reach(self.floor[cells], self.centres[cells], places)[0]
        return Spots(places, self.floors.height(floor, places), cells, floor)

    def find(self, points: np.ndarray) -> Spots:
        """Each point (n, 3) on the floor under it. Its cell is NONE where that is not clear."""
        places, floor = flat(points) + ASIDE, self.floors.locate(points)
        found = Spots(places, np.where(floor == NONE, points[:, 2], self.floors.height(floor, places)),
                      np.full(len(points), NONE), floor)
        rows, cells = self.grid.containing(places)
        same = np.abs(self.spots(cells, places[rows]).height - found.height[rows]) < ABOVE
        found.cell[rows[same]] = cells[same]
        return found

    @cached_property
    def shore(self) -> tuple[np.ndarray, np.ndarray, Spots, Spots]:
        """The rim's edges, the one after each, and their starts and ends."""
        edges, after = self.rim()
        start, end = self.ends(edges)
        return edges, after, self.spots(edges // 3, start), self.spots(edges // 3, end)

    def nearest(self, points: np.ndarray, islands: np.ndarray | None = None) -> Spots:
        """The clear spot nearest to each point, on any island or on one of these. There must be one."""
        _, _, start, end = self.shore
        if islands is not None:
            wanted = np.isin(self.islands[start.cell], islands)
            start, end = start[wanted], end[wanted]
        way, places = end.place - start.place, flat(points) + ASIDE
        scaled = way / np.maximum(np.abs(way) ** 2, 1e-30)
        cells, found = np.zeros(len(points), int), np.zeros(len(points), complex)
        for row, (place, height) in enumerate(zip(places, points[:, 2], strict=True)):
            share = np.clip(dot(place - start.place, scaled), 0, 1)
            at, above = start.place + share * way, start.height + share * (end.height - start.height) - height
            best = (np.abs(at - place) ** 2 + above**2).argmin()
            cells[row], found[row] = start.cell[best], at[best]
        inward = self.centres[cells] - found
        found += inward * np.minimum(INSIDE / np.maximum(np.abs(inward), 1e-30), 0.5)

        rows, under = self.grid.containing(places)
        if islands is not None:
            wanted = np.isin(self.islands[under], islands)
            rows, under = rows[wanted], under[wanted]
        spots, rows = self.spots(np.r_[cells, under], np.r_[found, places[rows]]), np.r_[np.arange(len(points)), rows]
        return spots[least(rows, np.linalg.norm(spots.points - points[rows], axis=1))]

    def snap(self, points: np.ndarray) -> Spots:
        spots = self.find(points)
        astray = np.flatnonzero(spots.cell == NONE)
        if len(astray):
            spots[astray] = self.nearest(points[astray])
        return spots


def find_clearance(floors: Floors, usable: np.ndarray, walls: Walls, radius: float) -> Clearance:
    if not len(walls.start):
        return Clearance(np.zeros((0, 3), complex), np.zeros((0, 3), int), floors, np.zeros(0, int))
    outline, band, wall = _bands(walls, radius)
    points, faces, _ = triangulate(outline[np.abs(outline[:, 1] - outline[:, 0]) > 0], EPSILON)
    mesh = Mesh(points[faces], twins(faces))
    column, floor = floors.grid.containing(mesh.centres + ASIDE)
    column, floor = column[usable[floor]], floor[usable[floor]]
    height = floors.height(floor, mesh.centres[column])
    rows, bands = Grid(anticlockwise(band)).containing(mesh.centres[column])
    beside = (height[rows] > walls.low[wall[bands]] - ABOVE) & (height[rows] < walls.high[wall[bands]] + ABOVE)
    clear = np.bincount(rows[beside], minlength=len(column)) == 0
    column, floor = column[clear], floor[clear]

    # Two cells are joined where the floor leads from the centre of each to the same height on their common edge.
    middles, beyond = mesh.middles[column].ravel(), mesh.twin[column].ravel()
    under = floors.reach(np.repeat(floor, 3), np.repeat(mesh.centres[column] + ASIDE, 3), middles)[0]
    height = floors.height(under, middles)
    rows, others = Buckets(column, len(faces) + 1).find(beyond // 3)
    others = 3 * others + beyond[rows] % 3
    island = floors.islands[under]
    joined = (np.abs(height[others] - height[rows]) < ABOVE) & (island[others] == island[rows])
    twin = np.full(len(middles), NONE)
    twin[rows[joined]] = others[joined]
    return Clearance(mesh.corners[column], mutual(twin), floors, floor)


def _bands(walls: Walls, radius: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The segments that bound the bands on their open side, the triangles that fill them, and each triangle's wall."""
    after, length = walls.after, np.abs(walls.end - walls.start)
    normal = 1j * radius * (walls.end - walls.start) / np.maximum(length, 1e-30)
    turn = np.angle(normal[after] * normal.conj())
    turn[turn > np.pi - 1e-3] = -np.pi  # the end of a wall with no thickness
    mitred = (turn < 0) | (radius * np.tan(turn / 2) < np.minimum(length, length[after]) / 2)
    count = np.where(turn < 0, np.ceil(-turn / ARC - 0.01).clip(1), 1).astype(int)
    each = np.where(mitred, turn / count, 0)

    corner, index = spans(0, count)
    arc = walls.end[corner] + (normal / np.cos(each / 2))[corner] * np.exp(1j * each[corner] * (index + 0.5))
    outer_end, outer_start = arc[index == 0], np.zeros(len(count), complex)
    outer_start[after] = np.where(mitred, arc[index == count[corner] - 1], walls.end + normal[after])
    later = np.flatnonzero(index > 0)
    outline = np.c_[np.r_[outer_start, arc[later - 1]], np.r_[outer_end, arc[later]]]
    band = np.r_[np.c_[walls.start, walls.end, outer_end], np.c_[walls.start, outer_end, outer_start],
                 np.c_[walls.end[corner[later]], arc[later - 1], arc[later]]]
    return outline, band, np.r_[np.arange(len(count)), np.arange(len(count)), corner[later]]
