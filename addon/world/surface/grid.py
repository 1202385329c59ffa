"""Finds the triangles that lie over or under points."""

import numpy as np

from ...body.plane import cross
from ..arrays import NEXT, Buckets, spans

MOST_LINES = 400
AT_ONCE = 50_000  # points, to bound the memory
TOUCHING = 1e-9


class Grid:
    """Its lines are closest where the corners are, so a detailed room on a vast floor is as quick as a city."""

    def __init__(self, corners: np.ndarray) -> None:
        """`corners` (n, 3) are complex and go round anticlockwise."""
        self._corners, self._edges = corners, corners[:, NEXT] - corners
        shares = np.linspace(0, 1, min(int(np.sqrt(len(corners))) + 2, MOST_LINES))[1:-1]
        self._xs, self._ys = (np.unique(np.quantile(values, shares)) if len(corners) else np.zeros(0)
                              for values in (corners.real, corners.imag))
        low, high = (np.searchsorted(self._ys, y) for y in (corners.imag.min(axis=1), corners.imag.max(axis=1)))
        triangle, row = spans(low, high - low + 1)
        left, right = self._extent(triangle, row)
        strip, column = spans(left, right - left + 1)
        self._triangle = triangle[strip]
        self._squares = Buckets(row[strip] * (len(self._xs) + 1) + column, (len(self._xs) + 1) * (len(self._ys) + 1))

    def _extent(self, triangle: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last column that each triangle touches in its row."""
        bounds = np.r_[-1e30, self._ys, 1e30]
        start, edge = self._corners[triangle], self._edges[triangle]
        rise = np.where(edge.imag == 0, 1e-30, edge.imag)
        under, over = bounds[row, None] - start.imag, bounds[row + 1, None] - start.imag
        inside = (np.maximum(edge.imag, 0) >= under - TOUCHING) & (np.minimum(edge.imag, 0) <= over + TOUCHING)
        a, b = (start.real + edge.real * np.clip(y / rise, 0, 1) for y in (under, over))
        left = np.where(inside, np.minimum(a, b), np.inf).min(axis=1)
        right = np.where(inside, np.maximum(a, b), -np.inf).max(axis=1)
        return np.searchsorted(self._xs, left - TOUCHING), np.searchsorted(self._xs, right + TOUCHING)

    def containing(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs, in the order of the places: an index into `places`, and a triangle that holds it."""
        found = [np.zeros((2, 0), int)]
        for first in range(0, len(places), AT_ONCE):
            some = places[first:first + AT_ONCE]
            squares = np.searchsorted(self._ys, some.imag) * (len(self._xs) + 1) + np.searchsorted(self._xs, some.real)
            rows, entries = self._squares.find(squares)
            triangles = self._triangle[entries]
            for side in range(3):
                edge = self._edges[triangles, side]
                keep = cross(edge, some[rows] - self._corners[triangles, side]) >= -1e-12
                rows, triangles = rows[keep], triangles[keep]
            found.append(np.array([rows + first, triangles]))
        rows, triangles = np.concatenate(found, axis=1)
        return rows, triangles


def anticlockwise(corners: np.ndarray) -> np.ndarray:
    turned = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) < 0
    return np.where(turned[:, None], corners[:, ::-1], corners)
