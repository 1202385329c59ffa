"""The pose values that a bake's keys overwrite. Blender leaves a property where its last key put it."""

import json
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..rigs.renames import renamed

Property = tuple[str, str, bool]  # bone, path, custom: as in a Channel
Values = dict[Property, Any]
BONE_TRANSFORMS = {"location": 3, "rotation_quaternion": 4, "rotation_euler": 3, "rotation_axis_angle": 4, "scale": 3}


def owner_of(obj: bpy.types.Object, bone: str) -> Any:
    return obj.pose.bones.get(bone) if bone else obj


def value_of(rig: bpy.types.Object, bone: str, path: str, custom: bool) -> Any:
    """A number or a list of numbers; None where the bone or the property is gone."""
    owner = owner_of(rig, bone)
    if owner is None:
        return None
    value = owner.get(path) if custom else getattr(owner, path)
    return list(value) if hasattr(value, "__len__") else value


def read(rig: bpy.types.Object, properties: Iterable[Property]) -> Values:
    return {each: value_of(rig, *each) for each in properties}


def write(rig: bpy.types.Object, values: Values) -> None:
    for (bone, path, custom), value in values.items():
        if value is None or value_of(rig, bone, path, custom) in (None, value):
            continue
        if custom:
            owner_of(rig, bone)[path] = value
        else:
            setattr(owner_of(rig, bone), path, value)
    rig.update_tag(refresh={"OBJECT", "DATA", "TIME"})


@contextmanager
def kept(obj: bpy.types.Object) -> Iterator[None]:
    """All its bones are put back as they are now."""
    bones = obj.pose.bones if obj.pose else ()
    columns = {path: array("f", bytes(4 * width * len(bones))) for path, width in BONE_TRANSFORMS.items() if bones}
    for path, values in columns.items():
        obj.pose.bones.foreach_get(path, values)
    try:
        yield
    finally:
        for path, values in columns.items():
            obj.pose.bones.foreach_set(path, values)


def recall(rig: bpy.types.Object) -> Values:
    names = renamed(rig)
    return {(names.get(bone, bone), path, custom): value
            for bone, path, custom, value in json.loads(rig.personae.bake.overwritten)}


def remember(rig: bpy.types.Object, values: Values) -> None:
    rig.personae.bake.overwritten = json.dumps([[*each, value] for each, value in values.items()])
