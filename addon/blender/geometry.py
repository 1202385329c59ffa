"""Meshes as arrays. Triangles are (n, 3, 3)."""

import numpy as np
from bpy.types import Mesh, Object, bpy_prop_collection

from ..world.arrays import fingerprint

NO_TRIANGLES = np.zeros((0, 3, 3))


def coordinates(points: bpy_prop_collection) -> np.ndarray:
    """(vertices, 3), of a mesh's vertices or a shape key's points."""
    found = np.empty((len(points), 3), np.float32)
    points.foreach_get("co", found.ravel())
    return found


def triangle_corners(mesh: Mesh) -> np.ndarray:
    """(n, 3) indices of vertices."""
    corners = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    return corners


def triangles(mesh: Mesh) -> np.ndarray:
    return coordinates(mesh.vertices)[triangle_corners(mesh)]


def triangle_count(mesh: Mesh) -> int:
    """Without working them out."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def transformed(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def placed(shape: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Triangles that still face outward, though a mirror would turn them inside out."""
    return transformed(shape[:, ::-1] if np.linalg.det(matrix) < 0 else shape, matrix)


def is_among(these: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each triangle. The ground is read without its objects' names, so they are known by where they are."""
    def prints(shape: np.ndarray) -> np.ndarray:
        return fingerprint(*np.rint(np.nan_to_num(shape.reshape(-1, 9).T) * 1e4))

    return np.isin(prints(these), prints(others))


def world_of(obj: Object) -> np.ndarray:
    """Blender does not keep the matrix of an object that is disabled in viewports, itself or by its collection."""
    below = np.eye(4)
    while not obj.visible_get():
        below = np.array(obj.matrix_basis) @ below
        if obj.parent is None:
            return below
        obj, below = obj.parent, np.array(obj.matrix_parent_inverse) @ below
    return np.array(obj.matrix_world) @ below
