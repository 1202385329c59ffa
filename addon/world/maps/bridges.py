"""A map has no heights. So a bridge over a road is raised to clear it, and the ways that lead to it become ramps."""

from itertools import pairwise

import numpy as np

from ...body.plane import cross, nearest_share, nearest_to_zero
from .district import DETAIL
from .lines import Segments
from .shapes import corners_of
from .values import says
from .ways import Line

DECK = 5.2
PIECE = 5.0  # ramps begin and end at points this far apart
REACH = 100.0
SLOPES = {"stairs": 0.45, "road": 0.1}
GENTLE = 0.12


def raise_bridges(lines: list[Line]) -> None:
    """Gives every line its heights."""
    overpasses = _overpasses(lines)
    heights: dict[str, float] = {}
    if overpasses:
        middles = np.array([middle for middle, *_ in overpasses])[:, None]
        for line in lines:
            if np.abs(nearest_to_zero(line.points[:-1] - middles, np.diff(line.points))).min() < REACH:
                _divide(line)
        heights = _heights_of_nodes(lines, overpasses)
    for line in lines:
        line.heights = np.array([heights.get(key, 0.0) for key in line.nodes])
        slopes = np.diff(line.heights) / np.abs(np.diff(line.points))
        pinned = np.r_[True, np.abs(np.diff(slopes)) > 1e-3, True]
        kept = np.flatnonzero(corners_of(line.points, pinned, DETAIL if line.is_road else 0.01))
        line.nodes = [line.nodes[at] for at in kept]
        line.points, line.heights = line.points[kept], line.heights[kept]


def height_on(lines: list[Line], places: np.ndarray) -> np.ndarray:
    """That of the nearest point of a bridge or a ramp."""
    pieces = [(line, at) for line in lines for at in np.flatnonzero(line.heights[:-1] + line.heights[1:])]
    if not pieces:
        return np.zeros(len(places))
    start, end = np.array([line.points[at:at + 2] for line, at in pieces]).T
    low, high = np.array([line.heights[at:at + 2] for line, at in pieces]).T
    halves = np.array([line.width / 2 for line, _ in pieces])
    found = np.zeros(len(places))
    for row, place in enumerate(places):
        share = nearest_share(start - place, end - start)
        best = (np.abs(start + share * (end - start) - place) - 0.1 * halves).argmin()
        found[row] = low[best] + share[best] * (high[best] - low[best])
    return found


def _overpasses(lines: list[Line]) -> list[tuple[complex, Line, Line, float]]:
    """Where a bridge passes over a road, those two, and how far along the bridge the road reaches."""
    bridges = [line for line in lines if says(line.tags, "bridge")]
    if not bridges:
        return []
    under, found = Segments([line for line in lines if line.is_road and not says(line.tags, "bridge")]), []
    for bridge in bridges:
        for start, end in pairwise(bridge.points):
            way, other = end - start, under.end - under.start
            turn = np.where(cross(way, other) == 0, np.inf, cross(way, other))
            own, theirs = cross(under.start - start, other) / turn, cross(under.start - start, way) / turn
            for at in np.flatnonzero((own > 0) & (own <= 1) & (theirs >= 0) & (theirs <= 1)):
                road, sine = under.lines[at], abs(cross(way / abs(way), under.along[at]))
                if not set(road.nodes) & set(bridge.nodes):
                    found.append((start + own[at] * way, bridge, road, road.width / 2 / max(sine, 0.4)))
    return found


def _divide(line: Line) -> None:
    nodes, points = line.nodes[:1], [line.points[0]]
    for key, start, end in zip(line.nodes[1:], line.points, line.points[1:], strict=False):
        count = int(np.ceil(abs(end - start) / (PIECE / 3 if line.kind == "stairs" else PIECE)))
        nodes += [f"{nodes[-1]} {key} {at}" for at in range(1, count)] + [key]
        points += [*np.linspace(start, end, count + 1)[1:-1], end]
    line.nodes, line.points = nodes, np.array(points)


def _heights_of_nodes(lines: list[Line], overpasses: list[tuple[complex, Line, Line, float]]) -> dict[str, float]:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    def near(line: Line, place: complex, reach: float) -> list[str]:
        return [key for key, point in zip(line.nodes, line.points, strict=True) if abs(point - place) <= reach]

    tops = {key for middle, bridge, _, reach in overpasses for key in near(bridge, middle, max(reach + 2, PIECE))}
    grounded = {key for middle, bridge, road, _ in overpasses for key in near(road, middle, bridge.width + 2 * PIECE)}
    index = {key: at for at, key in enumerate(dict.fromkeys(key for line in lines for key in line.nodes))}
    drops = {(index[first], index[second]): length * SLOPES.get(line.kind, GENTLE) for line in lines
             for (first, second), length in zip(pairwise(line.nodes), np.abs(np.diff(line.points)), strict=True)
             if first not in grounded and second not in grounded}
    ends = np.array(list(drops), np.int32).reshape(-1, 2).T
    graph = csr_matrix((list(drops.values()), tuple(ends)), shape=(len(index), len(index)))
    heights = DECK - dijkstra(graph, False, sorted(index[key] for key in tops), limit=DECK, min_only=True)
    return {key: heights[at] for key, at in index.items() if heights[at] > 0.05}
