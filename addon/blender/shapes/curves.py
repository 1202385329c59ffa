"""The F-curves of shape keys' values."""

from collections.abc import Mapping

import bpy
import numpy as np

from ...body.keys.channel import Channel
from ...body.keys.thinning import Keys, thin
from .. import compat
from ..data_paths import value_path
from ..output import keys

Curves = Mapping[str, np.ndarray]  # by the name of a shape key, its value at each frame

MOSTLY_STILL = 0.25  # a curve that changes on no more of its frames, as blinks do, is keyed on just those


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
        keys.write_keys(curve, each)


def _at_changes(values: np.ndarray, first_frame: int) -> Keys | None:
    """Exact, and many times as quick as thinning."""
    steps = np.zeros(len(values) + 1)
    steps[1:-1] = values[1:] - values[:-1]
    changes = np.abs(steps) > 1e-9
    changing = changes[:-1] | changes[1:]
    if np.count_nonzero(changing) > MOSTLY_STILL * len(values):
        return None
    changing[0] = True
    rows = np.flatnonzero(changing)
    before, after = steps[rows], steps[rows + 1]
    slopes = np.where(before * after > 0, np.sign(after) * np.minimum(np.abs(before), np.abs(after)), 0)
    points, handle = np.empty((2, len(rows), 2))
    points[:, 0], points[:, 1], handle[:, 0], handle[:, 1] = rows + first_frame, values[rows], 1 / 3, slopes / 3
    return Keys(*(each.astype(np.float32) for each in (points, points - handle, points + handle)))
