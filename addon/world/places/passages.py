"""Where places lead into each other: their entry and exit points."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import raised
from ..arrays import components, fingerprint, least, summed
from ..surface.floors import UNTAGGED, Floors
from ..surface.mesh import NONE

NARROWEST = 0.3  # metres: places that only touch at a corner are no neighbours


@dataclass(frozen=True, eq=False)
class Passage:
    """One unbroken stretch of the border between two places. The first may be UNTAGGED."""

    places: tuple[int, int]
    point: np.ndarray  # in its middle
    width: float


def find_passages(floors: Floors, size: float) -> list[Passage]:
    tag = floors.tag[:, None]
    edges = np.flatnonzero((floors.twin != NONE) & (tag >= UNTAGGED) & (tag < floors.tag[floors.across]))
    if not len(edges):
        return []
    cells, (start, end) = edges // 3, floors.ends(edges)
    first, second = floors.tag[cells], floors.tag[floors.across.ravel()[edges]]
    ends = np.array([start, end])
    joints = fingerprint(np.rint(ends.real * 1e3), np.rint(ends.imag * 1e3), first, second)
    joints = np.unique(joints.ravel(), return_inverse=True)[1].reshape(2, -1)
    stretch = components(joints.max() + 1, *joints)[joints[0]]
    length, way = np.abs(end - start), end - start
    width = np.bincount(stretch, length)
    middle = (summed(stretch, (start + end) / 2 * length) / width)[stretch]
    nearest = start + way * np.clip(((middle - start) / way).real, 0, 1)
    points = raised(nearest, floors.height(cells, nearest)) * size
    return [Passage((int(first[at]), int(second[at])), points[at], float(width[stretch[at]]) * size)
            for at in least(stretch, np.abs(nearest - middle)) if width[stretch[at]] >= NARROWEST]
