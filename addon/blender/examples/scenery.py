"""What examples dress their sets with. Lengths are metres."""

import cmath
import math
from collections.abc import Sequence

import bpy

from ..materials import Color, plain_material
from ..objects import add_object
from .blocks import Lump, add_lumps
from .look import LAWN, LEAVES

Spot = tuple[float, float]
_TILE = 0.5
_SHRUB = ((0, 0, 0.36, 0.5), (0.5, -0.1, 0.2, 0.34), (-0.46, -0.14, 0.15, 0.28))  # balls: x, y, z, radius
_GROUND_COLORS = {"Light Tile": (0.8, 0.62, 0.42), "Dark Tile": (0.68, 0.5, 0.33), "Lawn": LAWN}
_BLOSSOMS = ((0.95, 0.3, 0.4), (0.95, 0.75, 0.12), (0.95, 0.92, 0.88))


def add_tiles(collection: bpy.types.Collection, name: str, corner: Spot, columns: int, rows: int,
              lawn: float = 0.0) -> bpy.types.Object:
    """A chequered floor, against which a sliding foot would show. A `lawn` round it reaches so far from the origin."""
    xs, ys = ([start + _TILE * nth for nth in range(count + 1)]
              for start, count in zip(corner, (columns, rows), strict=True))
    if lawn:
        xs, ys = [-lawn, *xs, lawn], [-lawn, *ys, lawn]
    cells = [(column, row) for row in range(len(ys) - 1) for column in range(len(xs) - 1)]
    firsts = [row * len(xs) + column for column, row in cells]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(
        [(x, y, 0) for y in ys for x in xs], [], [(at, at + 1, at + len(xs) + 1, at + len(xs)) for at in firsts])
    mesh.polygons.foreach_set(
        "material_index", [(column + row) % 2 if not lawn or (0 < column <= columns and 0 < row <= rows) else 2
                           for column, row in cells])
    for label, color in _GROUND_COLORS.items():
        mesh.materials.append(plain_material(label, color, 0.9))
    return add_object(collection, name, mesh)


def add_paving(collection: bpy.types.Collection, corner: Spot, columns: int, rows: int) -> None:
    """Tiles in a lawn that reaches the horizon."""
    add_tiles(collection, "Ground", corner, columns, rows, lawn=200)


def add_shrubs(collection: bpy.types.Collection, spots: Sequence[Spot]) -> None:
    """Every other one is in flower."""
    balls: list[Lump] = []
    blossoms: list[Lump] = []
    for index, spot in enumerate(spots):
        size = 1 + 0.25 * math.sin(2 * index)
        for x, y, z, radius in _SHRUB:
            at = complex(*spot) + complex(x, y) * cmath.rect(size, 2.4 * index)
            balls.append(((at.real, at.imag, z * size), (radius * size,) * 3, LEAVES[index % 3]))
            for nth in range(0 if index % 2 else round(40 * radius)):
                up = (nth + 0.5) / (40 * radius)
                out = at + cmath.rect(radius * size * math.sqrt(max(1 - up**2, 0)), 2.4 * nth)
                middle = out.real, out.imag, (z + radius * up) * size
                blossoms.append((middle, (0.035,) * 3, _BLOSSOMS[index // 2 % 3]))
    add_lumps(collection, "Shrubs", balls, detail=3)
    flowers = add_lumps(collection, "Blossoms", blossoms, detail=1)
    flowers.personae.place.is_dressing, flowers.display.show_shadows = True, False


def add_mark(collection: bpy.types.Collection, name: str, spot: Spot, color: Color) -> bpy.types.Object:
    """An empty to go to, with a painted ring that moves with it. The ring is a curve, so it is not ground."""
    mark = add_object(collection, name)
    mark.location, mark.empty_display_size = (*spot, 0), 0.4
    outline = bpy.data.curves.new(f"{name} Ring", "CURVE")
    outline.dimensions, outline.fill_mode = "2D", "FRONT"
    for radius in (0.5, 0.4):
        circle = outline.splines.new("POLY")
        circle.use_cyclic_u = True
        circle.points.add(47)
        for index, point in enumerate(circle.points):
            angle = math.tau * index / len(circle.points)
            point.co = (radius * math.cos(angle), radius * math.sin(angle), 0, 1)
    outline.materials.append(plain_material(name, color, 0.9))
    ring = add_object(collection, f"{name} Ring", outline)
    ring.parent, ring.location.z, ring.hide_select = mark, 0.002, True
    return mark
