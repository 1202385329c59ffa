"""Plain solids, and people among them. Lengths are metres."""

import math
from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..mannequin import Color, add_mannequin, plain_material
from .scenery import add_object

Place = tuple[float, float, float]
Block = tuple[Place, Place, Color]  # its middle, its size and its color


def add_blocks(collection: bpy.types.Collection, name: str, at: Place, blocks: Sequence[Block]) -> bpy.types.Object:
    shape, colors = bmesh.new(), list(dict.fromkeys(color for *_, color in blocks))
    for middle, size, color in blocks:
        for vertex in bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(middle, None, size))["verts"]:
            for face in vertex.link_faces:
                face.material_index = colors.index(color)
    return _add(collection, name, at, shape, colors)


def add_ball(collection: bpy.types.Collection, name: str, at: Place, radius: float, color: Color) -> bpy.types.Object:
    shape = bmesh.new()
    bmesh.ops.create_icosphere(shape, subdivisions=3, radius=radius)
    ball = _add(collection, name, at, shape, [color])
    ball.data.shade_smooth()
    return ball


def add_person(
    context: bpy.types.Context, name: str, x: float, y: float, turned: float, **looks: Any
) -> bpy.types.Object:
    """`turned` is in degrees, from facing the camera."""
    rig = add_mannequin(context, name, (x, y, 0), **looks)
    rig.rotation_euler.z = math.radians(turned)
    return rig


def _add(
    collection: bpy.types.Collection, name: str, at: Place, shape: bmesh.types.BMesh, colors: list[Color]
) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    for color in colors:
        mesh.materials.append(plain_material(name, color, 0.7))
    obj = add_object(collection, name, mesh)
    obj.location = at
    return obj
