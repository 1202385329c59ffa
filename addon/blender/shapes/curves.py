"""The F-curves of shape keys' values."""

from collections.abc import Mapping

import bpy
import numpy as np

from ...body.channel import Channel
from ...body.thinning import Keys, thin
from .. import compat
from ..output import keys

Curves = Mapping[str, np.ndarray]  # by the name of a shape key, its value at each frame

MOSTLY_STILL = 0.25  # a curve that changes on no more of its frames, as blinks do, is keyed on just those


def value_path(shape: str) -> str:
    return f'key_blocks["{bpy.utils.escape_identifier(shape)}"].value'


def write_curves(action: bpy.types.Action, group: str, curves: Curves, first_frame: int, tolerance: float) -> None:
    written = {name: _at_changes(np.ravel(values), first_frame) for name, values in curves.items()}
    lively = [name for name, each in written.items() if each is None]
    channels = [Channel("", name, np.reshape(curves[name], (-1, 1)), tolerance) for name in lively]
    written |= {name: each for name, (each,) in zip(lively, thin(channels, first_frame), strict=True)}
    holder = compat.curve_holder(action)
    folder = holder.groups.new(group)
    for name, each in written.items():
        assert each is not None
        curve = holder.fcurves.new(value_path(name))
        curve.group = folder
        keys.write_columns(curve, keys.columns_of(each))


def _at_changes(values: np.ndarray, first_frame: int) -> Keys | None:
    """Exact, and many times as quick as thinning."""
    before, after = np.diff(values, prepend=values[0]), np.diff(values, append=values[-1])
    changing = (np.abs(before) > 1e-9) | (np.abs(after) > 1e-9)
    if changing.mean() > MOSTLY_STILL:
        return None
    changing[0] = True
    rows = np.flatnonzero(changing)
    slopes = np.where(before * after > 0, np.sign(after) * np.minimum(np.abs(before), np.abs(after)), 0)[rows]
    points, handle = np.c_[rows + first_frame, values[rows]], np.c_[np.ones(len(rows)), slopes] / 3
    return Keys(*(each.astype(np.float32) for each in (points, points - handle, points + handle)))
