"""The meshes that are a rig's skin and clothes, at rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import Modifier, Object, Scene
from mathutils import Matrix

from ...body.rays import Surface
from ...body.rig.bones import Bones
from ...errors import Refusal
from ...muscle.skin import Skin, Weights
from ..geometry import transformed, triangle_corners
from ..shapes.output import check_keyable
from ..shapes.points import build_of
from . import shape_keys

# Before the armature, these copy the mesh to other bones or make another one, and a shape key would go astray.
REMAKING = {"MIRROR", "ARRAY", "SCREW", "REMESH", "SKIN", "DECIMATE"}


@dataclass(frozen=True, eq=False)
class Layer:
    mesh: Object
    points: np.ndarray  # (vertices, 3) in the armature's space
    matrix: np.ndarray  # from its own space to that
    weights: Weights


def attached(scene: Scene, rig: Object) -> list[Object]:
    shapes = {bone.custom_shape for bone in rig.pose.bones}
    return sorted((obj for obj in scene.objects if obj.type == "MESH" and obj not in shapes and (
        _armature(obj, rig) or (obj.parent == rig and obj.parent_type in ("BONE", "ARMATURE")))),
        key=lambda obj: obj.name_full)


def read_layers(scene: Scene, rig: Object, bones: Bones, segments: dict[str, str]) -> tuple[list[Layer], list[Object]]:
    """And the meshes that lack weights. One that hangs from a bone is skin only on a limb that has no other: a robot's
    arm is, and a knight's shield is not."""
    layers, rigid, bare, seen = [], [], [], set()
    for obj in attached(scene, rig):
        if obj.mode == "EDIT":
            raise Refusal(f'"{obj.name}" is in Edit Mode. Leave that first')
        if obj.data in seen or not len(obj.data.vertices):
            continue
        seen.add(obj.data)
        matrix = rig.matrix_world.inverted_safe() @ obj.matrix_world
        if obj.parent == rig and obj.parent_type == "BONE" and obj.parent_bone in bones:
            posed = rig.pose.bones[obj.parent_bone]
            matrix = posed.bone.matrix_local @ posed.matrix.inverted_safe() @ matrix
            if not _armature(obj, rig):
                rigid.append((obj, matrix))
                continue
        weights = _weights(obj, bones)
        if len(weights[0]):
            layers.append(_layer(obj, matrix, weights))
        else:
            bare.append(obj)
    names = list(bones.parents)
    covered = {segments[names[bone]] for layer in layers
               for bone in np.unique(layer.weights[1][layer.weights[2] > 0.5])}
    for obj, matrix in rigid:
        if segments[obj.parent_bone] not in covered and not bare:
            count = len(obj.data.vertices)
            layers.append(_layer(obj, matrix, (
                np.arange(count), np.full(count, bones.index[obj.parent_bone]), np.ones(count))))
    return layers, bare


def is_current(layer: Layer) -> bool:
    return np.array_equal(_layer(layer.mesh, layer.matrix, layer.weights).points, layer.points)


def skin_of(layers: Sequence[Layer], rig: Object) -> Skin:
    starts = np.cumsum([0, *(len(layer.points) for layer in layers[:-1])])
    vertex, bone, weight = map(np.concatenate, zip(*(
        (layer.weights[0] + start, *layer.weights[1:]) for layer, start in zip(layers, starts, strict=True)),
        strict=True))
    quaternions = [getattr(_armature(layer.mesh, rig), "use_deform_preserve_volume", False) for layer in layers]
    return Skin(np.concatenate([layer.points for layer in layers]), (vertex, bone, weight),
                np.repeat(quaternions, [len(layer.points) for layer in layers]))


def surface_of(layers: Sequence[Layer]) -> Surface | None:
    parts = [layer.points[triangle_corners(layer.mesh.data)] for layer in layers]
    return Surface(np.concatenate(parts)) if any(map(len, parts)) else None


def check_layer(layer: Layer, rig: Object) -> None:
    """Refuses a mesh that can't take the shape keys."""
    obj = layer.mesh
    shape_keys.check_local(obj)
    check_keyable(obj)
    if obj.data.shape_keys and not obj.data.shape_keys.use_relative:
        raise Refusal(f'"{obj.name}" has absolute shape keys, which can\'t be added up. Turn on Relative under them')
    if abs(np.linalg.det(layer.matrix[:3, :3])) < 1e-30:
        raise Refusal(f'"{obj.name}" has a scale of zero. Give it a size')
    if armature := _armature(obj, rig):
        for modifier in obj.modifiers[:obj.modifiers.find(armature.name)]:
            if modifier.type in REMAKING and (modifier.show_viewport or modifier.show_render):
                first = "Press the X beside Bake Muscles. " * shape_keys.has_keys(obj)
                raise Refusal(f'"{obj.name}" is remade by its modifier "{modifier.name}" before the armature moves '
                              f"it, so muscles can't shape it. {first}Apply that modifier, and bake again")


def _armature(obj: Object, rig: Object) -> Modifier | None:
    return next((each for each in obj.modifiers if each.type == "ARMATURE" and each.object == rig), None)


def _layer(obj: Object, matrix: Matrix | np.ndarray, weights: Weights) -> Layer:
    build, to_rig = build_of(obj, shape_keys.names_on(obj)), np.array(matrix)
    return Layer(obj, transformed(build, to_rig), to_rig, weights)


def _weights(obj: Object, bones: Bones) -> Weights:
    known = {group.index: bones.index[group.name] for group in obj.vertex_groups if group.name in bones.deforming}
    rows = np.array([(vertex.index, known[entry.group], entry.weight) for vertex in obj.data.vertices
                     for entry in vertex.groups if entry.group in known]).reshape(-1, 3)
    vertex, bone, weight = rows[rows[:, 2] > 0].T
    vertex = vertex.astype(int)
    return vertex, bone.astype(int), weight / np.bincount(vertex, weight)[vertex]
