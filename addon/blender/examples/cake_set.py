"""The garden of the cake example. Lengths are metres."""

import math

import bmesh
import bpy
from mathutils import Matrix

from ..materials import plain_material
from ..objects import add_object
from . import cameras, look, scenery, tableware
from .blocks import Place, add_blocks

SHELVES = (0.0, 1.9)
TOP = 1.66  # within a grown-up's reach, and not a child's
_CAKE_COLORS = {"Sponge": (0.85, 0.55, 0.22), "Icing": (0.95, 0.3, 0.45), "Cream": (0.95, 0.92, 0.85)}
_LAYERS = ((0.11, 0.04, 0), (0.113, 0.016, 2), (0.11, 0.04, 0), (0.116, 0.03, 1))  # radius, height and color
_BOARDS = ((0.42, 0.6, 0.58), (0.37, 0.55, 0.53))
_FLAG_COLORS = {"Red Flag": (0.8, 0.1, 0.1), "Yellow Flag": (0.95, 0.7, 0.1), "Blue Flag": (0.1, 0.35, 0.8)}


def add_garden(scene: bpy.types.Scene, seconds: int) -> bpy.types.Object:
    """Returns the cake."""
    garden = scene.personae.ground = look.open_set(scene, "Garden", seconds)  # the rest is only seen
    look.add_countryside(scene)
    scenery.add_paving(garden, (-5, -3), columns=20, rows=11)
    scenery.add_shrubs(scene.collection, [(x, 3.5) for x in (-6.2, -4.4, -2.3, 2.1, 4.3, 6.1)])
    x, y = SHELVES
    for number, height in enumerate((0.45, 1.05, TOP)):  # sizes differ a little, or their legs would flicker
        tableware.add_table(garden, SHELVES, (0.9 + 0.01 * number, 0.33 + 0.01 * number, height)).name = "Shelf"
    for across in (-0.25, -0.1, 0.24):
        tableware.add_bottle(scene.collection, (x + across, y + 0.05, 1.05))
    _add_bunting(scene.collection)
    add_blocks(scene.collection, "Fence", (0, 4.6, 0), [  # plain, so that the cake stands out against it
        ((0.4 * nth, 0.03 * (nth % 2), 1.05), (0.4, 0.04, 2.1), _BOARDS[nth % 2]) for nth in range(-20, 21)])

    cameras.add_camera(scene, (0, -6.6, 1.5), (0, 0.4, 1.02), 45)
    return _add_cake(scene.collection, (x + 0.2, y - 0.05, TOP))


def _add_cake(collection: bpy.types.Collection, base: Place) -> bpy.types.Object:
    shape, top = bmesh.new(), 0.0

    def paint(made: dict, color: int) -> None:
        for face in {face for vertex in made["verts"] for face in vertex.link_faces}:
            face.material_index = color

    for radius, height, color in _LAYERS:
        paint(bmesh.ops.create_cone(shape, cap_ends=True, segments=32, radius1=radius, radius2=radius, depth=height,
                                    matrix=Matrix.Translation((0, 0, top + height / 2))), color)
        top += height
    for number in range(8):
        place = Matrix.Rotation(math.tau * number / 8, 4, "Z") @ Matrix.Translation((0.085, 0, top))
        paint(bmesh.ops.create_icosphere(shape, subdivisions=2, radius=0.019, matrix=place), 2)
    mesh = bpy.data.meshes.new("Cake")
    shape.to_mesh(mesh)
    shape.free()
    cake = _add_painted(collection, mesh, _CAKE_COLORS)
    cake.location = base
    return cake


def _add_bunting(collection: bpy.types.Collection) -> None:
    def on_string(x: float, drop: float = 0.0) -> tuple[float, float, float]:
        return x, 3.0 + drop, 2.42 + 0.012 * x**2 - drop

    xs = [0.4 * number for number in range(-15, 15)]
    corners = [corner for x in xs for corner in (on_string(x), on_string(x + 0.2, 0.3), on_string(x + 0.4))]
    mesh = bpy.data.meshes.new("Bunting")
    mesh.from_pydata(corners, [], [range(first, first + 3) for first in range(0, len(corners), 3)])
    mesh.polygons.foreach_set("material_index", [number % len(_FLAG_COLORS) for number in range(len(xs))])
    _add_painted(collection, mesh, _FLAG_COLORS)


def _add_painted(collection: bpy.types.Collection, mesh: bpy.types.Mesh, colors: dict) -> bpy.types.Object:
    for name, color in colors.items():
        mesh.materials.append(plain_material(name, color, 0.6))
    return add_object(collection, mesh.name.partition(".")[0], mesh)
