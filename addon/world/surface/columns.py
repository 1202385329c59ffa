"""Cuts a set, seen from above, into triangular columns, in each of which the same faces lie over each other."""

import numpy as np

from ...body.plane import cross, dot, flat
from ...body.rays import triangulate
from ...errors import Refusal
from ..arrays import NEXT, Buckets, fingerprint
from .grid import Grid
from .mesh import Mesh, twins

STEP, HEADROOM = 0.3, 1.7
UPRIGHT = 0.1  # a face with less of its normal upward is a fence: a line from above
EPSILON = 2e-4
MOST_LEVELS = 12
MOST_EDGES = 600_000


class Columns:
    def __init__(self, triangles: np.ndarray, tags: np.ndarray, level: float, margin: float) -> None:
        """The columns reach `margin` beyond the set. `level` is the height of the open ground."""
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        sizes = np.linalg.norm(normals, axis=1)
        lying, fence = np.abs(normals[:, 2]) > UPRIGHT * sizes, np.abs(normals[:, 2]) <= UPRIGHT * sizes
        faces = np.where(normals[lying, 2, None, None] < 0, triangles[lying, ::-1], triangles[lying])
        slope = -flat(normals[lying]) / normals[lying, 2]
        fences = triangles[fence]

        feet = np.stack([flat(fences), flat(fences)[:, NEXT]], axis=-1).reshape(-1, 2)
        levels = _levels(faces, slope, sizes[lying], level)
        frame = _frame(flat(triangles).ravel(), margin)
        segments, segment = _distinct(np.concatenate([feet, _outlines(faces, slope, tags[lying]),
                                                      _contours(faces, levels), frame]))
        if len(segments) > MOST_EDGES:
            raise Refusal(f"The set has over {MOST_EDGES:,} edges to find a way among. Put what is walked on and "
                          "round, or simple stand-ins, in a collection and choose that as Ground")
        points, cut, pieces = triangulate(segments, EPSILON)
        self.faces, self.mesh = cut, Mesh(points[cut], twins(cut))

        # Where the faces cross the middle of each column. A face's height at p is base + dot(slope, p).
        self.column, face = Grid(flat(faces)).containing(self.mesh.centres)
        self.slope, self.tag = slope[face], tags[lying][face]
        self.base = faces[face, 0, 2] - dot(self.slope, flat(faces[face, 0]))
        self.height = self.base + dot(self.slope, self.mesh.centres[self.column])
        self._hits = Buckets(self.column, len(cut))

        piece, foot = Buckets(segment[:len(feet)], len(segments) + 1).find(pieces[:, 2])
        self._stand_fences(fences[foot // 3], points, pieces[piece, :2])

    def _stand_fences(self, fences: np.ndarray, points: np.ndarray, ends: np.ndarray) -> None:
        """Files each fence under the edge between its two `ends`, which index `points`."""
        cut = self.faces
        keys = np.minimum(cut, cut[:, NEXT]) * len(points) + np.maximum(cut, cut[:, NEXT])
        known, self._line = np.unique(keys.ravel(), return_inverse=True)
        lines = np.searchsorted(known, ends.min(axis=1) * len(points) + ends.max(axis=1))
        self._fences = Buckets(lines, len(known) + 1)
        self._bottom, self._top = _section(fences, points[ends].mean(axis=1))

    def obstructed(self, columns: np.ndarray, floor: np.ndarray) -> np.ndarray:
        """Whether something in each column is in the way of one who stands at the height `floor`."""
        rows, hits = self._hits.find(columns)
        above = self.height[hits] - floor[rows]
        return np.bincount(rows[(above > STEP) & (above < HEADROOM)], minlength=len(columns)) > 0

    def fenced(self, edges: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
        """Whether a fence on each edge is in the way between floors at these two heights."""
        rows, fences = self._fences.find(self._line[edges])
        blocks = (self._top[fences] > lower[rows] + STEP + 1e-3) & (self._bottom[fences] < upper[rows] + HEADROOM)
        return np.bincount(rows[blocks], minlength=len(edges)) > 0


def _outlines(faces: np.ndarray, slope: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """The faces' edges, but for those in the middle of one plane of one place."""
    corner = fingerprint(*np.rint(np.moveaxis(faces, -1, 0) * 1e4))
    plane = fingerprint(np.rint(slope.real * 5e3), np.rint(slope.imag * 5e3), tags)
    keys = fingerprint(np.minimum(corner, corner[:, NEXT]), np.maximum(corner, corner[:, NEXT]), plane[:, None])
    _, first, edge = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    unmatched = np.bincount(edge, np.where(corner < corner[:, NEXT], 1, -1).ravel(), len(first)) != 0
    return np.stack([flat(faces), flat(faces)[:, NEXT]], axis=-1).reshape(-1, 2)[first[unmatched]]


def _levels(faces: np.ndarray, slope: np.ndarray, sizes: np.ndarray, level: float) -> np.ndarray:
    """The heights at which a sloping face meets one of the main floors, stops being a step, and clears the head."""
    is_level = np.abs(slope) < 1e-3
    heights, which = np.unique(np.round(faces[is_level, 0, 2], 2), return_inverse=True)
    largest = np.argsort(-np.bincount(which, sizes[is_level], len(heights)))[:MOST_LEVELS]
    main = np.r_[round(level, 2), heights[largest]]
    return np.unique(main[:, None] + (0, STEP - 0.02, HEADROOM))


def _contours(faces: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Lines across the faces that rise by more than a step, at each of the levels."""
    faces = faces[np.ptp(faces[..., 2], axis=1) > STEP]
    faces = np.take_along_axis(faces, np.argsort(faces[..., 2], axis=1)[..., None], axis=1)
    face, level = np.nonzero((faces[:, :1, 2] < levels - 0.01) & (faces[:, 2:, 2] > levels + 0.01))
    (low, middle, high), height = np.moveaxis(faces[face], 1, 0), levels[level]

    def crossing(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return flat(a) + flat(b - a) * (height - a[:, 2]) / (b[:, 2] - a[:, 2])

    return np.c_[crossing(low, high), crossing(middle, np.where((height < middle[:, 2])[:, None], low, high))]


def _frame(places: np.ndarray, margin: float) -> np.ndarray:
    places = places if len(places) else np.zeros(1, complex)
    left, right = places.real.min() - margin, places.real.max() + margin
    near, far = places.imag.min() - margin, places.imag.max() + margin
    corners = np.array([left + 1j * near, right + 1j * near, right + 1j * far, left + 1j * far])
    return np.c_[corners, np.roll(corners, -1)]


def _distinct(segments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each segment once, and which of those each was. One with no length gets the index past the last."""
    ends = np.sort(fingerprint(np.rint(segments.real / EPSILON), np.rint(segments.imag / EPSILON)), axis=1)
    long = np.flatnonzero(np.abs(segments[:, 1] - segments[:, 0]) > 2 * EPSILON)
    _, first, which = np.unique(fingerprint(*ends[long].T), return_index=True, return_inverse=True)
    index = np.full(len(segments), len(first))
    index[long] = which
    return segments[long[first]], index


def _section(fences: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bottom and top of each upright triangle at a place along it."""
    corners, heights = flat(fences), fences[..., 2]
    normal = flat(np.cross(fences[:, 1] - fences[:, 0], fences[:, 2] - fences[:, 0]))
    along = cross((normal / np.maximum(np.abs(normal), 1e-30))[:, None], corners - places[:, None])
    along -= np.clip(0, along.min(axis=1), along.max(axis=1))[:, None]
    run = along - along[:, NEXT]
    crossed = along * along[:, NEXT] <= 0
    at = heights + (heights[:, NEXT] - heights) * along / np.where(run == 0, 1, run)
    return np.where(crossed, at, np.inf).min(axis=1), np.where(crossed, at, -np.inf).max(axis=1)
