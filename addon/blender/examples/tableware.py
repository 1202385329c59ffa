"""A table, and things to take from it. Lengths are metres."""

import math
from collections.abc import Sequence
from itertools import pairwise

import bmesh
import bpy
from mathutils import Matrix

from .blocks import Place, add_shape
from .scenery import Spot

Outline = Sequence[tuple[float, float]]  # radius and height, from the bottom up

_BOTTLE = ((0.026, 0), (0.031, 0.006), (0.031, 0.14), (0.025, 0.165), (0.013, 0.185), (0.013, 0.21))
_APPLE = ((0.008, 0.003), (0.018, 0), (0.031, 0.012), (0.039, 0.035), (0.038, 0.055), (0.029, 0.069), (0.015, 0.072),
          (0.004, 0.066))
_SEGMENTS = 20
_ROUGHNESS = 0.5


def add_table(collection: bpy.types.Collection, spot: Spot, size: Place) -> bpy.types.Object:
    width, depth, height = size
    legs = [((x * (width / 2 - 0.06), y * (depth / 2 - 0.06), (height - 0.04) / 2), (0.05, 0.05, height - 0.04))
            for x in (-1, 1) for y in (-1, 1)]
    shape = bmesh.new()
    for centre, sides in [((0, 0, height - 0.02), (width, depth, 0.04)), *legs]:
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.LocRotScale(centre, None, sides))
    return add_shape(collection, "Table", (*spot, 0), shape, [(0.42, 0.24, 0.12)], _ROUGHNESS)


def add_bottle(collection: bpy.types.Collection, base: Place) -> bpy.types.Object:
    return add_shape(collection, "Bottle", base, _turned(_BOTTLE), [(0.1, 0.65, 0.85)], _ROUGHNESS)


def add_apple(collection: bpy.types.Collection, base: Place) -> bpy.types.Object:
    return add_shape(collection, "Apple", base, _turned(_APPLE), [(0.75, 0.06, 0.04)], _ROUGHNESS)


def _turned(outline: Outline) -> bmesh.types.BMesh:
    shape = bmesh.new()
    turns = [Matrix.Rotation(math.tau * index / _SEGMENTS, 3, "Z") for index in range(_SEGMENTS)]
    rings = [[shape.verts.new(turn.col[0] * radius + turn.col[2] * z) for turn in turns] for radius, z in outline]
    for lower, upper in pairwise(rings):
        for index in range(_SEGMENTS):
            shape.faces.new((lower[index - 1], lower[index], upper[index], upper[index - 1])).smooth = True
    shape.faces.new(rings[0][::-1])
    shape.faces.new(rings[-1])
    return shape
