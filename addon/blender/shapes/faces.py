"""The shape keys by which a character's meshes make faces."""

from collections.abc import Iterable, Mapping

import bpy
import numpy as np
from bpy.types import Object

from ...motion.face.names import match, translate
from ..cast import armature_of

Face = dict[Object, dict[str, str]]  # for each mesh, the name of its shape key by ARKit or VRM 1.0 name


def shaped_meshes(objects: Iterable[Object] | None = None) -> dict[Object, list[Object]]:
    """By armature, the meshes that have shape keys. Of objects that share a mesh, each armature lists one."""
    found: dict[Object, dict[bpy.types.Mesh, Object]] = {}
    for obj in bpy.data.objects if objects is None else objects:
        if obj.type == "MESH" and obj.users and obj.data.shape_keys and (rig := armature_of(obj)):
            found.setdefault(rig, {}).setdefault(obj.data, obj)
    return {rig: list(meshes.values()) for rig, meshes in found.items()}


def face_of(rig: Object, meshes: Iterable[Object] | None = None) -> Face:
    """`meshes` spares a cast the search through all objects for each rig."""
    meshes = shaped_meshes().get(rig, []) if meshes is None else meshes
    matched = {mesh: match(tuple(mesh.data.shape_keys.key_blocks.keys()[1:]))
               for mesh in meshes if mesh.data.shape_keys.use_relative}
    return {mesh: shapes for mesh, shapes in matched.items() if shapes}


def face_curves(face: Face, weights: Mapping[str, np.ndarray]) -> dict[Object, dict[str, np.ndarray]]:
    """What `draft_shapes` takes for each mesh, from weights under ARKit or VRM names in any spelling."""
    return keyed_by_mesh(face, translate(weights, {shape for shapes in face.values() for shape in shapes}))


def keyed_by_mesh(face: Face, shown: Mapping[str, np.ndarray]) -> dict[Object, dict[str, np.ndarray]]:
    curves = {mesh: {name: shown[shape] for shape, name in shapes.items() if shape in shown}
              for mesh, shapes in face.items()}
    return {mesh: each for mesh, each in curves.items() if each}
