"""Ray casts and triangulation. The only use of mathutils outside addon/blender."""

import numpy as np

DOWN, UP = (0.0, 0.0, -1.0), (0.0, 0.0, 1.0)


class Surface:
    """Triangles (n, 3, 3) in the world that rays can hit."""

    def __init__(self, triangles: np.ndarray) -> None:
        from mathutils.bvhtree import BVHTree  # comes with Blender, and is not needed without a surface

        # The tree holds 32-bit floats, which are too coarse far from its origin.
        origin = triangles[:, 0].mean(axis=0)
        self._x, self._y, self._z = origin.tolist()
        corners = (triangles - origin).reshape(-1, 3)
        faces = np.arange(len(corners)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(corners.tolist(), faces.tolist(), all_triangles=True)

    def below(self, x: float, y: float, z: float, depth: float) -> float | None:
        """The height of the first triangle under a point, within `depth`. From inside a solid there is none."""
        # A ray that runs exactly along an edge can slip between its two triangles, so a miss is tried again beside it.
        for aside in (0.0, depth * 1e-4):
            start = x - self._x + aside, y - self._y + aside / 3, z - self._z
            _, normal, _, distance = self._tree.ray_cast(start, DOWN, depth)
            if distance is not None:
                # A face seen from behind is a floor with flipped normals, unless the one above is seen from behind too.
                above = self._tree.ray_cast(start, UP)[1] if normal.z < 0 else None
                return None if above is not None and above.z > 0 else z - distance
        return None

    def cast(self, origin: np.ndarray, direction: np.ndarray, length: float) -> tuple[float, np.ndarray] | None:
        """The distance to the first triangle along a ray, and its normal on the side that the ray comes from."""
        start = np.subtract(origin, (self._x, self._y, self._z))
        for aside in (0.0, 1e-5):
            _, normal, _, distance = self._tree.ray_cast(
                start + np.multiply(aside, (3, 1, 2)), direction, min(length, 1e9)
            )
            if distance is not None:
                return distance, np.array(normal) * (-1 if np.dot(normal, direction) > 0 else 1)
        return None


def triangulate(segments: np.ndarray, epsilon: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The constrained Delaunay triangulation of segments (n, 2), complex, which may cross and overlap.

    Gives its points, its anticlockwise triangles (m, 3), and a row (point, point, segment) for each piece of a segment.
    """
    from mathutils.geometry import delaunay_2d_cdt

    points, ends = np.unique(segments, return_inverse=True)
    origin = complex(round(np.median(points.real) / 64), round(np.median(points.imag) / 64)) * 64  # 32-bit floats again
    flat = np.c_[(points - origin).real, (points - origin).imag].tolist()
    made, edges, faces, _, sources, _ = delaunay_2d_cdt(flat, ends.reshape(-1, 2).tolist(), [], 0, epsilon, True)
    pieces = [(*edge, source) for edge, found in zip(edges, sources, strict=True) for source in found]
    return (np.array([complex(*point) for point in made]) + origin, np.array(faces, int).reshape(-1, 3),
            np.array(pieces, int).reshape(-1, 3))
