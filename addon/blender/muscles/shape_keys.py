"""Writes the muscles' shape keys onto a mesh, and takes them off. The mesh keeps a record of which are ours."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...errors import Refusal
from ...muscle.formula import Formula
from .. import compat
from ..data_paths import value_path
from ..geometry import coordinates
from ..shapes.output import clear_shapes, draft_shapes, why_unwritable
from ..shapes.points import basis_of

OWNER, RECORD, VERSION = "muscles", "personae_muscles", 1
TOLERANCE = 0.002  # of a key's value


@dataclass(frozen=True, eq=False)
class ShapeKey:
    name: str
    vertices: np.ndarray
    offsets: np.ndarray  # in the armature's space
    values: np.ndarray | Formula  # for each frame, or for a driver


def has_keys(mesh: Object) -> bool:
    return RECORD in mesh.data


def names_on(mesh: Object) -> set[str]:
    _check_version(mesh)
    return set(_record(mesh)["keys"].values())


def check_clearable(mesh: Object) -> None:
    if not has_keys(mesh):
        return
    _check_version(mesh)
    if mesh.mode == "EDIT":
        raise Refusal(f'"{mesh.name}" is in Edit Mode. Leave that first')
    check_local(mesh)
    if reason := why_unwritable(mesh):
        raise Refusal(reason)


def check_local(mesh: Object) -> None:
    """An override can't have shape keys added or taken away."""
    if mesh.library or mesh.data.library or mesh.data.override_library:
        raise Refusal(f'The mesh of "{mesh.name}" is linked from another file, so it can\'t take muscles\' shape keys. '
                      "Select it and use Object > Relations > Make Local > Selected Objects and Data")


def write_keys(mesh: Object, to_rig: np.ndarray, rig: Object, keys: list[ShapeKey], first_frame: int) -> list[str]:
    """In the place of the earlier ones. Returns notes for the animator."""
    basis, record = basis_of(mesh), _record(mesh)
    if mesh.data.shape_keys is None:
        mesh.shape_key_add(name="Basis")
        record["basis"] = True
    blocks, to_mesh = mesh.data.shape_keys.key_blocks, np.linalg.inv(to_rig[:3, :3]).T
    _remove_drivers(mesh, record)
    old, names, sums, curves = record["keys"], {}, {}, {}
    for key in keys:
        block = blocks.get(old.pop(key.name, "")) or mesh.shape_key_add(name=key.name, from_mix=False)
        points = basis.copy()
        points[key.vertices] += key.offsets @ to_mesh
        block.points.foreach_set("co", points.ravel())
        block.value = 0
        names[key.name] = block.name  # the animator may have one of that name
        sums[key.name] = zlib.crc32(points.data)
        if isinstance(key.values, Formula):
            _drive(mesh, block.name, rig, key.values)
        else:
            curves[block.name] = key.values
    notes = draft_shapes(mesh, OWNER, curves, first_frame, tolerance=TOLERANCE).commit() if curves else (
        clear_shapes(mesh, OWNER))
    _remove_blocks(mesh, old)
    record |= {"keys": names, "sums": sums, "driven": [name for name in names.values() if name not in curves]}
    mesh.data[RECORD] = {"version": VERSION, "record": json.dumps(record)}
    mesh.data.update()
    return notes


def clear_keys(mesh: Object) -> list[str]:
    if not has_keys(mesh):
        return []
    record = _record(mesh)
    _remove_drivers(mesh, record)
    notes = clear_shapes(mesh, OWNER)
    if key := mesh.data.shape_keys:
        _remove_blocks(mesh, record["keys"])
        animation = key.animation_data
        if record["basis"] and len(key.key_blocks) == 1:
            compat.clear_shape_keys(mesh)
        elif animation and not (animation.action or animation.nla_tracks or animation.drivers):
            key.animation_data_clear()
    del mesh.data[RECORD]
    return notes


def _check_version(mesh: Object) -> None:
    if has_keys(mesh) and mesh.data[RECORD].get("version", 0) > VERSION:
        raise Refusal(f'The muscles on "{mesh.name}" were baked by a newer Personae. Update the add-on')


def _record(mesh: Object) -> dict:
    """By our name of each key, its name on the mesh and a checksum; which have drivers; and if the basis is ours."""
    record: dict = {"keys": {}, "sums": {}, "driven": [], "basis": False} | (
        json.loads(mesh.data[RECORD]["record"]) if has_keys(mesh) else {})
    blocks = getattr(mesh.data.shape_keys, "key_blocks", [])
    # A shape key can't carry a label, so one that was renamed is known by its points.
    if lost := [name for name in record["sums"] if blocks and record["keys"][name] not in blocks]:
        others = {zlib.crc32(coordinates(block.points).data): block.name
                  for block in blocks[1:] if block.name not in record["keys"].values()}
        for name in lost:
            if renamed := others.pop(record["sums"][name], ""):
                record["driven"] += [renamed] * (record["keys"][name] in record["driven"])
                record["keys"][name] = renamed
    return record


def _remove_blocks(mesh: Object, names: Mapping[str, str]) -> None:
    blocks, active = mesh.data.shape_keys.key_blocks, getattr(mesh.active_shape_key, "name", "")
    for name in names.values():
        if name in blocks:
            mesh.shape_key_remove(blocks[name])
    mesh.active_shape_key_index = max(blocks.find(active), 0)


def _remove_drivers(mesh: Object, record: dict) -> None:
    animation = mesh.data.shape_keys and mesh.data.shape_keys.animation_data
    for name in record["driven"] if animation else ():
        if curve := animation.drivers.find(value_path(name)):
            animation.drivers.remove(curve)


def _drive(mesh: Object, name: str, rig: Object, formula: Formula) -> None:
    """A simple expression, which Blender works out without Python, and a curve from that to the value."""
    curve = mesh.data.shape_keys.key_blocks[name].driver_add("value")
    for letter, (bone, part) in formula.variables.items():
        variable = curve.driver.variables.new()
        variable.name, variable.type = letter, "TRANSFORMS"
        target = variable.targets[0]
        target.id, target.bone_target, target.transform_space = rig, bone, "LOCAL_SPACE"
        target.transform_type, target.rotation_mode = f"ROT_{part}", "QUATERNION"
    curve.driver.expression = formula.expression
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    curve.keyframe_points.clear()
    for length, value in formula.curve:
        curve.keyframe_points.insert(length, value).interpolation = "LINEAR"
    curve.extrapolation = "CONSTANT"
