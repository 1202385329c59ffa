"""Plain solids. Lengths are metres."""

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ..materials import Color, plain_material
from ..objects import add_object

Place = tuple[float, float, float]
Block = tuple[Place, Place, Color]  # its middle, its size and its color
Lump = tuple[Place, Place, Color]  # its middle, its radii and its color


def add_blocks(collection: bpy.types.Collection, name: str, at: Place, blocks: Sequence[Block]) -> bpy.types.Object:
    shape, colors = bmesh.new(), list(dict.fromkeys(color for *_, color in blocks))
    for middle, size, color in blocks:
        for vertex in bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(middle, None, size))["verts"]:
            for face in vertex.link_faces:
                face.material_index = colors.index(color)
    return add_shape(collection, name, at, shape, colors)


def add_ball(collection: bpy.types.Collection, name: str, at: Place, radius: float, color: Color) -> bpy.types.Object:
    shape = bmesh.new()
    bmesh.ops.create_icosphere(shape, subdivisions=3, radius=radius)
    ball = add_shape(collection, name, at, shape, [color])
    ball.data.shade_smooth()
    return ball


def add_lumps(collection: bpy.types.Collection, name: str, lumps: Sequence[Lump], detail: int = 2) -> bpy.types.Object:
    """Smooth ellipsoids, as one object at the origin."""
    ball, colors = bmesh.new(), list(dict.fromkeys(color for *_, color in lumps))
    bmesh.ops.create_icosphere(ball, subdivisions=detail, radius=1)
    points = np.array([vertex.co for vertex in ball.verts])
    faces = np.array([[vertex.index for vertex in face.verts] for face in ball.faces])
    ball.clear()
    obj = add_shape(collection, name, (0, 0, 0), ball, colors)
    obj.data.from_pydata(np.concatenate([middle + points * radii for middle, radii, _ in lumps]).tolist(), [],
                         np.concatenate([faces + nth * len(points) for nth in range(len(lumps))]).tolist())
    obj.data.polygons.foreach_set(
        "material_index", np.repeat([colors.index(color) for *_, color in lumps], len(faces)).tolist())
    obj.data.shade_smooth()
    return obj


def add_shape(
    collection: bpy.types.Collection, name: str, at: Place, shape: bmesh.types.BMesh, colors: list[Color],
    roughness: float = 0.7,
) -> bpy.types.Object:
    """It uses up `shape`."""
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    for color in colors:
        mesh.materials.append(plain_material(name, color, roughness))
    obj = add_object(collection, name, mesh)
    obj.location = at
    return obj
