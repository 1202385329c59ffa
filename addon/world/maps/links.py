"""Maps leave out the last few metres to a park, a stop or the next sidewalk. These are the paths that join them."""

import numpy as np

from ...body.plane import unit, xy
from ..arrays import sampled
from ..surface.mesh import NONE
from .bridges import height_on
from .patch import DRIVEN, WALKED, Group, Patch
from .paving import Layer
from .shapes import rectangle
from .ways import PATH, Line

LONGEST = 80.0
APART = 3.0  # of the points on an island's rim that are tried
ROAD_COST = 3.0  # on top of its width, so that roads are crossed seldom, and straight
SHORE = 1.0  # a path reaches so far into each island


def link_islands(ground: Layer, bridges: Layer | None, lines: list[Line]) -> list[Patch]:
    """The shortest that join all that can be joined (Kruskal), round buildings, water, tracks and motorways."""
    from scipy.cluster.hierarchy import DisjointSet
    from scipy.spatial import Delaunay

    points, island = _rims(ground)
    if len(np.unique(island)) < 2:
        return []
    joined = DisjointSet(island.tolist())
    if bridges:
        rim, bridge = _rims(bridges)
        feet = np.flatnonzero(height_on(lines, rim) < 0.05)
        landings: dict[int, int] = {}
        for foot in feet:
            if np.abs(points - rim[foot]).min() < APART:
                landing = int(island[np.abs(points - rim[foot]).argmin()])
                joined.merge(landings.setdefault(bridge[foot], landing), landing)

    corners = Delaunay(xy(points), qhull_options="QJ").simplices
    pairs = np.unique(np.sort(np.r_[corners[:, :2], corners[:, 1:], corners[:, ::2]]), axis=0)
    pairs = pairs[(island[pairs[:, 0]] != island[pairs[:, 1]]) & (np.abs(np.diff(points[pairs]))[:, 0] < LONGEST)]
    start, end = points[pairs].T
    length = np.abs(end - start)
    pair, passed = sampled(start, end, 1.0)
    top = ground.top_at(passed)
    is_open = np.bincount(pair, ground.which("is_barrier")[top], len(pairs)) == 0
    cost = length + ROAD_COST * np.bincount(pair, ground.which("coat", DRIVEN)[top], len(pairs))
    group = Group("Added Paths", "street")
    return [Patch(WALKED, "path", group, [rectangle((start[at] + end[at]) / 2, unit(end - start)[at] or 1,
                                                    length[at] + 2 * SHORE, PATH)], rank=-100)
            for at in np.argsort(cost, kind="stable") if is_open[at] and joined.merge(*island[pairs[at]].tolist())]


def _rims(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    """Points round the islands, and the island of each."""
    mesh, islands = layer.mesh, layer.islands()
    edges = np.flatnonzero((islands != NONE)[:, None] & ((mesh.twin == NONE) | (islands[mesh.across] == NONE)))
    edge, points = sampled(*mesh.ends(edges), APART)
    return points, islands[edges // 3][edge]
