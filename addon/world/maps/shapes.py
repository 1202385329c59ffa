"""Lines and rings on the ground."""

from itertools import pairwise

import numpy as np

from ...body.plane import cross, nearest_to_zero, unit

Box = tuple[complex, complex]  # the least and the greatest corner


def area(ring: np.ndarray) -> float:
    """Positive if it goes round anticlockwise."""
    return float(cross(ring - ring[0], np.roll(ring, -1) - ring[0]).sum() / 2)


def turned(ring: np.ndarray, sign: int = 1) -> np.ndarray:
    return ring if area(ring) * sign > 0 else ring[::-1]


def rectangle(centre: complex, along: complex, length: float, width: float) -> np.ndarray:
    return centre + along * (length * np.array((-1, 1, 1, -1)) + 1j * width * np.array((-1, -1, 1, 1))) / 2


def hull(points: np.ndarray) -> np.ndarray:
    ordered, ring = np.unique(points).tolist(), []
    for side in ordered, ordered[::-1]:
        chain: list[complex] = []
        for point in side:
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (point - chain[-2])).imag <= 1e-6:
                chain.pop()
            chain.append(point)
        ring += chain[:-1]
    return np.array(ring or ordered)


def offset(line: np.ndarray, left: float) -> np.ndarray:
    """The line moved to its left, with mitred corners."""
    along = unit(np.diff(line))
    before, after = np.r_[along[0], along], np.r_[along, along[-1]]
    if line[0] == line[-1]:
        before[0], after[-1] = along[-1], along[0]
    return line + 1j * left * unit(before + after) / np.maximum(np.abs(before + after) / 2, 0.6)


def strip(line: np.ndarray, right: float, left: float) -> list[np.ndarray]:
    """A ring for each segment, between two offsets to the left."""
    one, other = offset(line, right), offset(line, left)
    return [hull(quad) for quad in np.c_[one[:-1], one[1:], other[1:], other[:-1]]]


def point_along(line: np.ndarray, distance: float) -> tuple[complex, complex]:
    """The point so far along a line, and the way that it runs there."""
    ends = np.cumsum(np.abs(np.diff(line)))
    at = min(int(np.searchsorted(ends, distance)), len(ends) - 1)
    along = unit(line[at + 1] - line[at])
    return line[at + 1] - along * (ends[at] - distance), complex(along)


def corners_of(line: np.ndarray, pinned: np.ndarray, tolerance: float) -> np.ndarray:
    """Which points keep the line within `tolerance` (Douglas and Peucker), besides its ends and the `pinned`."""
    kept = pinned.copy()
    kept[[0, -1]] = True
    waiting = list(pairwise(np.flatnonzero(kept)))
    while waiting:
        first, last = waiting.pop()
        if last - first > 1:
            between, start, end = line[first + 1:last], line[first], line[last]
            off = np.abs(nearest_to_zero(start - between, end - start))
            if off.max() > tolerance:
                kept[far := first + 1 + off.argmax()] = True
                waiting += [(first, far), (far, last)]
    return kept


def inside(box: Box, places: np.ndarray | complex) -> np.ndarray:
    low, high = np.subtract(places, box[0]), np.subtract(box[1], places)
    return (low.real >= 0) & (low.imag >= 0) & (high.real >= 0) & (high.imag >= 0)


def clip_segment(box: Box, start: complex, end: complex) -> tuple[float, float]:
    """The shares of the way at which it enters and leaves. It misses the box unless the first is less."""
    enters, leaves, way = 0.0, 1.0, end - start
    for room, speed in (((start - box[0]).real, -way.real), ((start - box[0]).imag, -way.imag),
                        ((box[1] - start).real, way.real), ((box[1] - start).imag, way.imag)):
        if speed > 0:
            leaves = min(leaves, room / speed)
        elif speed < 0:
            enters = max(enters, room / speed)
        elif room < 0:
            return 1.0, 0.0
    return enters, leaves


def clip_ring(box: Box, ring: np.ndarray) -> np.ndarray:
    if inside(box, ring).all():
        return ring
    for corner, inward in (box[0], 1), (box[0], 1j), (box[1], -1), (box[1], -1j):
        depth = ((ring - corner) / inward).real
        crosses = depth * np.roll(depth, -1) < 0
        share = depth / np.where(crosses, depth - np.roll(depth, -1), 1)
        ring = np.c_[ring, ring + share * (np.roll(ring, -1) - ring)][np.c_[depth >= 0, crosses]]
    return ring
