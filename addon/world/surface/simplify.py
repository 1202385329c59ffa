"""Takes out of a detailed set what is too fine to matter to a walker, by merging corners that are close."""

import numpy as np

from ..arrays import NEXT, fingerprint

BUDGET = 12_000  # triangles; a set with fewer is left as it is
FINE = 0.04, 0.08, 0.16  # the sizes of detail that go, in turn
COARSE = 0.32, 0.64, 1.28, 2.56  # these only from open, gently rolling ground
GENTLE = 0.85  # the least upward share of its normal
POLE = 0.4  # a sliver this long is kept, though it has no width left


def simplify(triangles: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(triangles) <= BUDGET:
        return triangles, tags
    corners = triangles.reshape(-1, 3)
    _, first, faces = np.unique(fingerprint(*np.rint(corners.T * 1e4)), return_index=True, return_inverse=True)
    points, faces = corners[first], faces.reshape(-1, 3)
    for size in FINE + COARSE:
        if len(faces) > BUDGET:
            faces, tags = _merge(points, faces, tags, size)
    return points[faces], tags


def _merge(points: np.ndarray, faces: np.ndarray, tags: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    edges = points[faces[:, NEXT]] - points[faces]
    normal = np.cross(edges[:, 0], edges[:, 1])
    area, longest = np.linalg.norm(normal, axis=1), np.sqrt(np.einsum("ijk,ijk->ij", edges, edges).max(axis=1))
    pinned = np.zeros(len(points), bool)
    pinned[faces[area > 2 * size * longest]] = True
    if size in COARSE:
        pinned[faces[(np.abs(normal[:, 2]) < GENTLE * area) | (longest > 4 * size)]] = True
        sides = fingerprint(np.minimum(faces, faces[:, NEXT]), np.maximum(faces, faces[:, NEXT]), tags[:, None])
        _, side, uses = np.unique(sides.ravel(), return_inverse=True, return_counts=True)
        pinned[faces.ravel()[uses[side] == 1]] = True  # the rim, and the borders of places

    free = np.flatnonzero((np.bincount(faces.ravel(), minlength=len(points)) > 0) & ~pinned)
    squares = np.floor(points[free] / (size, size, min(size, 1.0)) + 0.37)
    _, first, cluster = np.unique(fingerprint(*squares.T), return_index=True, return_inverse=True)
    leader = np.arange(len(points))
    leader[free] = free[first][cluster]
    merged = leader[faces]
    whole = (merged != merged[:, NEXT]).all(axis=1)
    upright = np.abs(edges[..., 2]).max(axis=1) > POLE
    kept = np.flatnonzero(whole | ((longest > POLE) & (size in FINE or upright)))
    kept = kept[np.unique(fingerprint(*np.sort(merged[kept]).T, tags[kept]), return_index=True)[1]]
    return np.where(whole[:, None], merged, faces)[kept], tags[kept]
