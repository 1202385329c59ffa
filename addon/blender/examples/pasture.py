"""Fences, sheep and shipped brains, for the examples that learn. Lengths are metres."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ..mannequin import add_dog
from ..materials import Color, plain_material
from ..objects import add_object
from .blocks import Block, add_blocks
from .scenery import Spot

BRAINS = Path(__file__).parents[3] / "presets" / "brains"
_BETWEEN_POSTS = 1.6
_WOOL, _FACE = (0.86, 0.83, 0.74), (0.05, 0.045, 0.04)
_WOOLLY = ("hips", "spine", "chest", "upper_chest", "neck", "tail")
_TUFTS = 70


def add_fence(collection: bpy.types.Collection, name: str, corners: Sequence[Spot], color: Color) -> None:
    for start, end in pairwise(corners):
        length = math.dist(start, end)
        posts: list[Block] = [((x, 0, 0.45), (0.11, 0.11, 0.9), color)
                              for x in np.linspace(0, length, math.ceil(length / _BETWEEN_POSTS) + 1)]
        rails: list[Block] = [((length / 2, 0, z), (length, 0.05, 0.1), color) for z in (0.22, 0.48, 0.74)]
        side = add_blocks(collection, name, (*start, 0), posts + rails)
        side.rotation_euler.z = math.atan2(end[1] - start[1], end[0] - start[0])


def add_flock(context: bpy.types.Context, spots: Sequence[Spot]) -> list[bpy.types.Object]:
    """Dog mannequins in fleeces. They differ only in size, so one fleece is made, and copied."""
    heights = [0.64 + 0.04 * math.sin(2 * index) for index in range(len(spots))]
    rigs = [add_dog(context, f"Sheep {index + 1}", (*spot, 0), height, collar=_FACE, fur=_FACE, markings=_FACE)
            for index, (spot, height) in enumerate(zip(spots, heights, strict=True))]
    skin = rigs[0].children[0]
    shape = _fleece(skin, heights[0])
    for rig, height in zip(rigs, heights, strict=True):
        fleece = add_object(skin.users_collection[0], f"{rig.name} Fleece", bpy.data.meshes.new(f"{rig.name} Fleece"))
        for group in skin.vertex_groups:
            fleece.vertex_groups.new(name=group.name)
        shape.to_mesh(fleece.data)
        fleece.data.transform(Matrix.Scale(height / heights[0], 4))
        fleece.data.shade_smooth()
        fleece.data.materials.append(plain_material("Wool", _WOOL, 1.0))
        fleece.display.show_shadows = False  # the body casts one, at a tenth of the cost
        fleece.parent = fleece.modifiers.new("Armature", "ARMATURE").object = rig
    shape.free()
    return rigs


def _fleece(skin: bpy.types.Object, height: float) -> bmesh.types.BMesh:
    """Each tuft rides on the bone beneath it."""
    shape = bmesh.new()
    names, weights = [group.name for group in skin.vertex_groups], shape.verts.layers.deform.new()
    owners = np.array([max(vertex.groups, key=lambda each: each.weight).group for vertex in skin.data.vertices])
    points = np.array([vertex.co for vertex in skin.data.vertices])
    woolly = np.array([name.startswith(_WOOLLY) for name in names])[owners]
    woolly |= np.array([name.startswith(("thigh", "upper_arm", "shoulder")) for name in names])[owners]
    room = np.where(woolly & (points[:, 2] > 0.55 * height), np.inf, 0)
    for _ in range(_TUFTS):
        at = int(room.argmax())
        room = np.minimum(room, np.linalg.norm(points - points[at], axis=1))
        radius = height * (0.06 if names[owners[at]].startswith("tail") else 0.15)
        ball = bmesh.ops.create_icosphere(shape, subdivisions=2, radius=radius, matrix=Matrix.Translation(points[at]))
        for vertex in ball["verts"]:
            vertex[weights][int(owners[at])] = 1.0
    return shape


def shipped_brain(name: str) -> str:
    """`tools/brains.py` trains them."""
    return (BRAINS / f"{name}.json").read_text(encoding="utf-8")
