"""Keys into and out of F-curves, in bulk."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...body.keys.channel import Channel
from ...body.keys.thinning import Keys, thin
from .. import compat
from ..data_paths import data_path

# Values of Blender's enums. Only bytes are copied without a call for each key.
FREE, ALIGNED = 0, 3
CONSTANT, LINEAR, BEZIER = 0, 1, 2
_ALIGNED, _BEZIER = bytes([ALIGNED]), bytes([BEZIER])
NEW_CURVE = False, "CONSTANT", 0  # not muted, its extrapolation, and no modifiers

Columns = dict[str, np.ndarray]  # by property of Keyframe, a row for each key

POINTS = ("co", "handle_left", "handle_right")
ENUMS = ("interpolation", "easing", "type", "handle_left_type", "handle_right_type")
OBJECT_GROUP = "Baked Transforms"
SHAPE = (*POINTS, "interpolation")


def is_setting(curve: bpy.types.FCurve) -> bool:
    """Keyed by the animator for a bake to read, and so no edit of one."""
    return curve.data_path.startswith("personae.")


def write_channels(
    action: bpy.types.Action, channels: Sequence[Channel], first_frame: int, object_group: str = OBJECT_GROUP
) -> str:
    """Adds curves to an action. Returns their fingerprint, which is as slow to read back as it was to write."""
    total = 0
    holder = compat.curve_holder(action)
    groups = {
        bone: holder.groups.new(bone or object_group) for bone in dict.fromkeys(channel.bone for channel in channels)
    }
    for channel, components in zip(channels, thin(channels, first_frame), strict=True):
        path = data_path(channel.bone, channel.path, channel.custom)
        for index, keys in enumerate(components):
            curve = holder.fcurves.new(path, index=index)
            curve.group = groups[channel.bone]
            write_keys(curve, keys)
            total += _checksum((index, *NEW_CURVE), (*keys, _BEZIER * len(keys.points)))
    return f"{total:x}"


def hold(action: bpy.types.Action, group: str, path: str, index: int, frame: int, value: float) -> bpy.types.FCurve:
    """The action's curve for that property; one that is missing is made with a single key."""
    holder = compat.curve_holder(action)
    curve = holder.fcurves.find(path, index=index)
    if curve is None:
        curve = holder.fcurves.new(path, index=index)
        curve.group = holder.groups.get(group) or holder.groups.new(group)
    if not curve.keyframe_points:
        curve.keyframe_points.insert(frame, value)
    return curve


def write_keys(curve: bpy.types.FCurve, keys: Keys) -> None:
    """Fill an empty curve. `FCurve.update` is not called: the handles are final, and it costs more than all else."""
    points, aligned = curve.keyframe_points, _ALIGNED * len(keys.points)
    points.add(len(aligned))  # as Bezier keys
    points.foreach_set("co", keys.points.ravel())
    points.foreach_set("handle_left", keys.left.ravel())
    points.foreach_set("handle_right", keys.right.ravel())
    points.foreach_set("handle_left_type", aligned)
    points.foreach_set("handle_right_type", aligned)


def columns_of(keys: Keys) -> Columns:
    aligned = np.full(len(keys.points), ALIGNED, np.uint8)
    return {"co": keys.points, "handle_left": keys.left, "handle_right": keys.right,
            "interpolation": np.full(len(keys.points), BEZIER, np.uint8),
            "handle_left_type": aligned, "handle_right_type": aligned}


def write_columns(curve: bpy.types.FCurve, columns: Columns) -> None:
    """Fill an empty curve with keys of any kind, whose handles are final."""
    points = curve.keyframe_points
    points.add(len(columns["co"]))
    for name, column in columns.items():
        points.foreach_set(name, column.ravel())


def read_columns(curve: bpy.types.FCurve, names: Sequence[str]) -> Columns:
    points = curve.keyframe_points
    count = len(points)
    columns = {}
    for name in names:
        column = np.empty((count, 2) if name in POINTS else count, np.uint8 if name in ENUMS else np.float32)
        points.foreach_get(name, column.ravel())
        columns[name] = column
    return columns


def fingerprint(action: bpy.types.Action) -> str:
    """Changes when the animator changes what the action does; not with selection, curve order or names."""
    return f"{sum(digest(curve) for curve in compat.curves(action) if not is_setting(curve)):x}"


def digest(curve: bpy.types.FCurve) -> int:
    settings = curve.array_index, curve.mute, curve.extrapolation, len(curve.modifiers)
    return _checksum(settings, read_columns(curve, SHAPE).values())


def _checksum(settings: tuple, columns: Iterable[Any]) -> int:
    total = _settings_checksum(settings)
    for column in columns:
        total = zlib.crc32(column, total)
    return total


@cache
def _settings_checksum(settings: tuple) -> int:
    return zlib.crc32(" ".join(map(str, settings)).encode())
