"""Paint on the roads, and the edges of steps: rings (n, 4) on the ground."""

import numpy as np

from .crossings import WIDTH, Crossing
from .paving import Layer
from .shapes import offset, point_along, rectangle
from .streets import Streets
from .ways import Line

DASH, DASHES_APART, LINE = 2.2, 5.5, 0.14
STRIPE = 0.5
TREAD = 0.4


def stripes(crossings: list[Crossing]) -> np.ndarray:
    found = []
    for each in crossings:
        count = int(each.length // (2 * STRIPE)) * each.is_marked
        found += [rectangle(each.middle + each.across * 2 * STRIPE * (at - (count - 1) / 2), each.along, WIDTH - 0.3,
                            STRIPE) for at in range(count)]
    return np.array(found, complex).reshape(-1, 4)


def lane_lines(streets: Streets, ground: Layer) -> np.ndarray:
    """They stop short of junctions and crosswalks."""
    rings = np.array([dash for road in streets.roads if not road.is_minor for lane in range(1, sum(road.lanes))
                      for dash in _dashes(offset(road.points, streets.divide(road, lane)), DASHES_APART, DASH, LINE)],
                     complex).reshape(-1, 4)
    top = ground.top_at(rings.ravel())
    return rings[ground.which("kind", "road")[top].reshape(-1, 4).all(axis=1)]


def treads(lines: list[Line]) -> np.ndarray:
    return np.array([edge for line in lines if line.kind == "stairs" and not line.heights.any()
                     for edge in _dashes(line.points, TREAD, 0.06, line.width)], complex).reshape(-1, 4)


def _dashes(line: np.ndarray, apart: float, length: float, width: float) -> list[np.ndarray]:
    return [rectangle(*point_along(line, distance), length, width)
            for distance in np.arange(apart / 2, np.abs(np.diff(line)).sum(), apart)]
