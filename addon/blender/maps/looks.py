"""The meshes and colors of a town."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...world.arrays import fingerprint
from ..materials import plain_material

COLORS = {
    "ground": (0.2, 0.24, 0.13), "green": (0.14, 0.26, 0.08), "park": (0.13, 0.29, 0.07), "water": (0.07, 0.22, 0.38),
    "parking": (0.14, 0.14, 0.15), "tracks": (0.15, 0.11, 0.09), "road": (0.06, 0.063, 0.07), "paint": (0.7, 0.7, 0.66),
    "sidewalk": (0.4, 0.38, 0.35), "path": (0.46, 0.37, 0.24), "stairs": (0.42, 0.36, 0.3), "kerb": (0.25, 0.24, 0.23),
    "square": (0.44, 0.35, 0.28), "shared_street": (0.24, 0.2, 0.18), "cycle_path": (0.26, 0.09, 0.07),
    "bus_stop": (0.5, 0.37, 0.11), "sign": (0.9, 0.6, 0.05), "building": (0.3, 0.3, 0.3), "roof": (0.19, 0.15, 0.14),
    "window": (0.08, 0.13, 0.19), "trunk": (0.2, 0.12, 0.07), "leaves": (0.15, 0.34, 0.11), "wood": (0.45, 0.24, 0.1),
    "cream": (0.85, 0.76, 0.58), "brick": (0.6, 0.27, 0.18), "ochre": (0.82, 0.56, 0.25), "chalk": (0.8, 0.8, 0.76),
    "slate": (0.42, 0.54, 0.62), "rose": (0.78, 0.5, 0.42),
}
WALLS = ("cream", "brick", "chalk", "ochre", "slate", "rose")


def material(look: str) -> bpy.types.Material:
    """Maps share their materials, so that one change recolors them all."""
    name = f"Map {look.replace('_', ' ').title()}"
    return bpy.data.materials.get(name) or plain_material(name, COLORS[look], 0.3 if look == "window" else 0.9)


def make_mesh(name: str, parts: Sequence[tuple[np.ndarray, str]]) -> bpy.types.Mesh:
    """Of triangles with their look. Its faces are in their order."""
    corners = np.concatenate([triangles for triangles, _ in parts]).reshape(-1, 3)
    _, first, faces = np.unique(fingerprint(*np.rint(corners.T * 1e5)), return_index=True, return_inverse=True)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners[first].tolist(), [], faces.reshape(-1, 3).tolist())
    looks = list(dict.fromkeys(look for _, look in parts))
    for look in looks:
        mesh.materials.append(material(look))
    mesh.polygons.foreach_set("material_index", np.repeat(
        [looks.index(look) for _, look in parts], [len(triangles) for triangles, _ in parts]).astype(np.int32))
    return mesh
