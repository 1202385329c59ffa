"""Plain models of vehicles and smart objects, made of blocks. Lengths are metres, and x is forward."""

import math
from collections.abc import Sequence

import bmesh
import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ..materials import Color, plain_material
from ..objects import add_object
from .marks import mark

Triple = tuple[float, float, float]
DARK, GLASS, STEEL, WHITE = (0.02, 0.02, 0.025), (0.06, 0.11, 0.16), (0.42, 0.45, 0.48), (0.85, 0.85, 0.8)
LIGHTS = {"red": (1, 0.03, 0.02), "amber": (1, 0.5, 0.02), "green": (0.03, 0.9, 0.2)}


class Blocks:
    def __init__(self) -> None:
        self._shape, self._colors = bmesh.new(), []  # type: ignore[var-annotated]

    def box(self, middle: Triple, size: Triple, color: Color, pitch: float = 0.0, taper: float = 1.0) -> "Blocks":
        """`pitch` raises its x end, and `taper` shortens its top."""
        points = bmesh.ops.create_cube(self._shape, size=1)["verts"]
        for point in points:
            point.co.x *= taper if point.co.z > 0 else 1
            point.co = Matrix.LocRotScale(middle, Matrix.Rotation(-pitch, 3, "Y"), size) @ point.co
        return self._paint(points, color)

    def bar(self, start: Triple, end: Triple, width: float, depth: float, color: Color) -> "Blocks":
        """Between two points with the same y."""
        run, rise = end[0] - start[0], end[2] - start[2]
        return self.box((start[0] + run / 2, start[1], start[2] + rise / 2), (math.hypot(run, rise), width, depth),
                        color, math.atan2(rise, run))

    def disc(self, middle: Triple, radius: float, width: float, color: Color, turn_about: str = "X") -> "Blocks":
        matrix = Matrix.Translation(middle) @ Matrix.Rotation(math.pi / 2, 4, turn_about)
        return self._paint(bmesh.ops.create_cone(self._shape, cap_ends=True, segments=16, radius1=radius,
                                                 radius2=radius, depth=width, matrix=matrix)["verts"], color)

    def add(self, collection: Collection, name: str, at: Sequence[float] = (0, 0, 0), heading: float = 0.0,
            parent: Object | None = None, metre: float = 1.0) -> Object:
        mesh = bpy.data.meshes.new(name)
        bmesh.ops.scale(self._shape, vec=(metre,) * 3, verts=self._shape.verts)
        self._shape.to_mesh(mesh)
        self._shape.free()
        for color in self._colors:
            label = "Paint " + "".join(f"{round(255 * each):02X}" for each in color)
            mesh.materials.append(bpy.data.materials.get(label) or plain_material(label, color, 0.5))
        obj = add_object(collection, name, mesh)
        obj.parent, obj.location, obj.rotation_euler.z = parent, [metre * each for each in at], heading
        return obj

    def _paint(self, points: list, color: Color) -> "Blocks":
        self._colors += [tuple(color)] * (tuple(color) not in self._colors)
        for face in {face for point in points for face in point.link_faces}:
            face.material_index = self._colors.index(tuple(color))
        return self


def car(color: Color) -> Blocks:
    blocks = Blocks().box((0, 0, 0.55), (4.2, 1.72, 0.6), color, taper=0.96)
    blocks.box((-0.25, 0, 1.1), (2.7, 1.56, 0.5), GLASS, taper=0.62).box((-0.25, 0, 1.37), (1.7, 1.58, 0.05), color)
    for side in (-1, 1):
        blocks.box((2.05, 0.6 * side, 0.68), (0.06, 0.34, 0.13), WHITE)
        blocks.box((-2.05, 0.6 * side, 0.68), (0.06, 0.34, 0.11), (0.6, 0.02, 0.02))
        blocks.box((-0.25, 0.77 * side, 1.1), (0.1, 0.05, 0.5), color)
        _wheels(blocks, (-1.3, 1.3), 0.77 * side, 0.32)
    return blocks


def bus(color: Color) -> Blocks:
    """Its windows are open, so that passengers are seen. It has a doorway in the middle of each side."""
    blocks = Blocks().box((0, 0, 0.25), (9, 2.4, 0.1), STEEL).box((0, 0, 2.7), (9, 2.4, 0.3), WHITE, taper=0.97)
    for side in (-1, 1):
        blocks.box((4.45 * side, 0, 0.75), (0.1, 2.4, 0.9), color)
        blocks.box((4.45 * side, 0, 1.88), (0.06, 2.3, 1.36), GLASS)
        blocks.box((4.5, 0.85 * side, 0.65), (0.04, 0.35, 0.16), WHITE)
        for end in (-1, 1):
            blocks.box((2.55 * end, 1.16 * side, 0.75), (3.7, 0.08, 0.9), color)
            for x in (0.75, 2, 3.2, 4.42):
                blocks.box((x * end, 1.16 * side, 1.88), (0.1, 0.08, 1.36), DARK)
        _wheels(blocks, (-2.6, 2.8), 1.12 * side, 0.45)
    return blocks


def bicycle(color: Color) -> Blocks:
    """With a plain figure on it, which does not pedal."""
    blocks, trousers = Blocks(), (0.05, 0.07, 0.12)
    for x in (-0.52, 0.52):
        blocks.disc((x, 0, 0.34), 0.34, 0.04, DARK).disc((x, 0, 0.34), 0.29, 0.045, STEEL)
    blocks.bar((-0.52, 0, 0.34), (-0.2, 0, 0.92), 0.06, 0.04, color)
    blocks.bar((0.52, 0, 0.34), (0.36, 0, 1.05), 0.06, 0.04, color)
    blocks.bar((-0.1, 0, 0.3), (0.4, 0, 0.85), 0.06, 0.04, color).box((0.36, 0, 1.05), (0.04, 0.55, 0.04), DARK)
    blocks.bar((-0.24, 0, 0.95), (0, 0, 1.48), 0.36, 0.22, color).disc((0.07, 0, 1.62), 0.11, 0.17, (0.78, 0.44, 0.27))
    for side, knee, foot in ((1, 0.85, 0.42), (-1, 0.62, 0.18)):
        y = 0.13 * side
        blocks.bar((-0.22, y, 0.98), (0.14, y, knee), 0.12, 0.13, trousers)
        blocks.bar((0.14, y, knee), (-0.08, y, foot), 0.1, 0.1, trousers)
        blocks.bar((0, 1.7 * y, 1.42), (0.36, 1.7 * y, 1.07), 0.07, 0.07, color)
    return blocks


def _wheels(blocks: Blocks, places: tuple[float, float], y: float, radius: float) -> None:
    for x in places:
        blocks.disc((x, y, radius), radius, 0.22, DARK).disc((x, y, radius), 0.55 * radius, 0.24, STEEL)


def add_part(blocks: Blocks, parent: Object, name: str, at: Triple, metre: float = 1.0, kind: str = "PART") -> Object:
    return mark(blocks.add(parent.users_collection[0], f"{parent.name} {name}", at, parent=parent, metre=metre), kind)
