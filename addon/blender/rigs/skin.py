"""Reads the meshes that an armature moves, at rest."""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ...body.rig.measure import Skin
from ..geometry import transformed
from .cache import Cache

_owners: Cache[np.ndarray] = Cache(32)


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh. Reading weights is slow, so that waits until `key` proves to be new."""

    mesh: bpy.types.Mesh
    points: np.ndarray
    matrix: np.ndarray  # to armature space
    groups: tuple[str, ...]  # the bone of each vertex group, or "" for a group that is none
    parent_bone: str  # for a mesh that hangs from a bone
    weights_key: Hashable

    @property
    def key(self) -> Hashable:
        placing = (self.matrix.round(4) + 0.0).tobytes()
        return zlib.crc32(self.points.data), placing, self.parent_bone, self.weights_key


def read_parts(rig: bpy.types.Object, deforming: frozenset[str]) -> list[Part]:
    parts = []
    for obj in bpy.data.objects:
        parent = obj.parent
        # An armature is nearly always its skin's parent, and that is far quicker to ask than the modifiers.
        if (parent != rig and parent is not None and parent.type == "ARMATURE") or obj.type != "MESH":
            continue
        skinned = any(modifier.type == "ARMATURE" and modifier.object == rig for modifier in obj.modifiers)
        parenting = obj.parent_type if parent == rig else None
        if (skinned or parenting in ("BONE", "ARMATURE")) and obj.users and not obj.hide_render:
            bone = obj.parent_bone if parenting == "BONE" and obj.parent_bone in rig.data.bones else ""
            parts.append(_part(rig, obj, bone, deforming if skinned or parenting == "ARMATURE" else frozenset()))
    return parts


def skin_of(parts: list[Part]) -> Skin:
    shares: dict[str, list[np.ndarray]] = {}
    for part in parts:
        points = transformed(part.points, part.matrix)
        if any(part.groups):
            owners = _owners.get(part.weights_key, partial(_heaviest_groups, part))
            for group in np.unique(owners[owners >= 0]):
                shares.setdefault(part.groups[group], []).append(points[owners == group])
        elif part.parent_bone:
            shares.setdefault(part.parent_bone, []).append(points)
    return {bone: np.concatenate(share) for bone, share in shares.items()}


def _part(rig: bpy.types.Object, obj: bpy.types.Object, parent_bone: str, deforming: frozenset[str]) -> Part:
    mesh = obj.data
    if mesh.is_editmode:
        points, sample = _points_and_sample(mesh)
    else:
        # Reading a mesh parts it from its evaluated copy, which doubles its memory. So a passing copy is read.
        points, sample = _points_and_sample(obj.to_mesh())
        obj.to_mesh_clear()
    if obj.parent != rig:
        matrix = rig.matrix_world.inverted_safe() @ obj.matrix_world
    else:
        matrix = obj.matrix_parent_inverse @ obj.matrix_basis
        if parent_bone:
            bone = rig.data.bones[parent_bone]
            matrix = matrix if bone.use_relative_parent else (
                bone.matrix_local @ Matrix.Translation((0, bone.length, 0)) @ matrix)
    groups = tuple(name if name in deforming else "" for name in obj.vertex_groups.keys())  # noqa: SIM118
    return Part(mesh, points, np.array(matrix), groups, parent_bone, (len(points), len(mesh.loops), groups, sample))


def _points_and_sample(mesh: bpy.types.Mesh) -> tuple[np.ndarray, Hashable]:
    """Copies of a mesh, and other builds of it, have the same weights: a sample tells them from the rest."""
    vertices = mesh.vertices
    points = np.empty((len(vertices), 3), np.float32)
    if mesh.is_editmode:  # its attributes are out of reach
        vertices.foreach_get("co", points.ravel())
    elif len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    return points, tuple((entry.group, entry.weight) for index in range(0, len(vertices), len(vertices) // 24 + 1)
                         for entry in vertices[index].groups)


def _heaviest_groups(part: Part) -> np.ndarray:
    """For each vertex, the vertex group of the bone that moves it most, or -1."""
    bones = {index for index, name in enumerate(part.groups) if name}
    owners = []
    for vertex in part.mesh.vertices:
        owner, most = -1, 0.0
        for entry in vertex.groups:
            if (weight := entry.weight) > most and (group := entry.group) in bones:
                owner, most = group, weight
        owners.append(owner)
    return np.array(owners, int)
