"""Digests of shapes, read in bulk."""

import zlib
from typing import Any

import numpy as np
from bpy.types import Key, Object


def geometry_digest(obj: Object) -> object:
    """Of an armature, a mesh, or anything else that has a shape, without its modifiers."""
    data = obj.data
    if obj.type == "ARMATURE":
        return data.bones.keys(), _column(data.bones, "matrix_local", 16), _column(data.bones, "length")
    if obj.type == "MESH":
        return _column(data.vertices, "co", 3), len(data.loops), _shape_values(data.shape_keys)
    if obj.type == "META":
        return _column(data.elements, "co", 3), _column(data.elements, "radius")
    splines = [(spline.use_cyclic_u, _column(spline.points, "co", 4),
                [_column(spline.bezier_points, name, 3) for name in ("co", "handle_left", "handle_right")])
               for spline in data.splines]
    return splines, data.bevel_depth, data.extrude, getattr(data, "body", "")


def _shape_values(key: Key | None) -> object:
    return key and not key.animation_data and _column(key.key_blocks, "value")


def _column(rows: Any, name: str, width: int = 1) -> int:
    values = np.empty(width * len(rows), np.float32)
    rows.foreach_get(name, values)
    return zlib.crc32(values.data)
