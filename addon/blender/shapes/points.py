"""Where a mesh's vertices are, before its modifiers."""

import numpy as np
from bpy.types import Object, ShapeKey

from ..data_paths import value_path
from ..geometry import coordinates
from .tracks import animated_paths


def basis_of(mesh: Object) -> np.ndarray:
    key = mesh.data.shape_keys
    return coordinates(key.reference_key.points if key else mesh.data.vertices)


def build_of(mesh: Object, without: set[str]) -> np.ndarray:
    """With the shape keys that hold a steady value: character makers set a body's height and girth by those."""
    points, key = basis_of(mesh), mesh.data.shape_keys
    if key and key.use_relative:
        animated = animated_paths(key)
        for block in key.key_blocks[1:]:
            if block.value and not (block.mute or block.name in without or value_path(block.name) in animated):
                offsets = coordinates(block.points) - coordinates(block.relative_key.points)
                points += block.value * _mask(mesh, block) * offsets
    return points


def _mask(mesh: Object, block: ShapeKey) -> np.ndarray | float:
    if (group := mesh.vertex_groups.find(block.vertex_group)) < 0:
        return 1.0
    return np.array([[sum(each.weight for each in vertex.groups if each.group == group)]
                     for vertex in mesh.data.vertices])
