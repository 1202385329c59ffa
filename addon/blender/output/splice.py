"""Bake From Frame: new keys after the old ones, which go on evaluating as they did."""

import math
from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...body.easing import smoothstep
from ...body.keys.channel import Channel
from ...body.keys.thinning import Keys, thin
from ..data_paths import data_path
from . import keys
from .keys import Columns
from .pose_values import owner_of, value_of

FADE_FRAMES = 8
EVERY_COLUMN = (*keys.POINTS, *keys.ENUMS, "back", "amplitude", "period")


def splice(action: bpy.types.Action, rig: bpy.types.Object, channels: Sequence[Channel], first_frame: int,
           seam: int) -> None:
    """Replace what `action` does to the channels after the frame `seam`. Its other curves stay whole."""
    curves, heads, tails = [], [], []
    for channel in channels:
        present = np.atleast_1d(value_of(rig, channel.bone, channel.path, channel.custom))
        path = data_path(channel.bone, channel.path, channel.custom)
        curves.append([keys.hold(action, channel.bone or keys.OBJECT_GROUP, path, index, first_frame, float(value))
                       for index, value in enumerate(present)])
        heads.append([_head(curve, seam) for curve in curves[-1]])
        reached = np.array([head["co"][-1, 1] for head in heads[-1]], float)
        values = channel.values[min(seam - first_frame, len(channel.values) - 1):]
        values = _nearest_spelling(values, reached, channel.path, owner_of(rig, channel.bone).rotation_mode)
        tails.append(replace(channel, values=_faded(values, reached, len(channel.values) == 1)))
    for parts in zip(curves, heads, thin(tails, seam), strict=True):
        for curve, head, tail in zip(*parts, strict=True):
            if len(tail.points) == 1 and curve.keyframe_points[-1].co.x <= seam:
                continue  # it holds that value already
            curve.keyframe_points.clear()
            keys.write_columns(curve, _joined(head, tail))


def _head(curve: bpy.types.FCurve, seam: int) -> Columns:
    """The curve's keys up to a last one at `seam`, with the shape that they had."""
    columns = keys.read_columns(curve, EVERY_COLUMN)
    frames = columns["co"][:, 0]
    count = int(np.searchsorted(frames, seam, side="right"))
    if count and frames[count - 1] == seam:
        return {name: column[:count] for name, column in columns.items()}
    if 0 < count < len(frames) and columns["interpolation"][count - 1] == keys.BEZIER:
        head = {name: column[:count + 1] for name, column in columns.items()}
        _cut_last_span(head, seam)
        return head

    # Only a Bezier span can be cut. Of any other, or beyond the keys, keep samples.
    straight = count in (0, len(frames)) or columns["interpolation"][count - 1] in (keys.CONSTANT, keys.LINEAR)
    at = np.arange(seam if straight else math.floor(frames[count - 1]) + 1, seam + 1)
    head = {name: column[[*range(count), *[max(count - 1, 0)] * len(at)]] for name, column in columns.items()}
    head["co"][count:] = np.column_stack([at, _samples(curve, at)])
    head["handle_left"][count:], head["handle_right"][count:] = head["co"][count:] - (0.3, 0), head["co"][count:]
    if not straight or count == len(frames):
        head["interpolation"][count - 1:] = keys.LINEAR
    return head


def _samples(curve: bpy.types.FCurve, frames: np.ndarray) -> list[float]:
    """Of the keys alone: the modifiers stay on the curve, and would count twice."""
    working = [modifier for modifier in curve.modifiers if not modifier.mute]
    for modifier in working:
        modifier.mute = True
    samples = [curve.evaluate(frame) for frame in frames.tolist()]
    for modifier in working:
        modifier.mute = False
    return samples


def _cut_last_span(head: Columns, seam: int) -> None:
    """Slide the last key back along its span to `seam`, by de Casteljau's construction."""
    a, b, c, d = (head[name][row].astype(float)
                  for name, row in (("co", -2), ("handle_right", -2), ("handle_left", -1), ("co", -1)))
    width = d[0] - a[0]
    b = a + (b - a) * width / max(width, abs(b[0] - a[0]))  # as Blender shortens a handle that passes the next key
    c = d + (c - d) * width / max(width, abs(c[0] - d[0]))
    x0, x1, x2, x3 = (float(point[0]) for point in (a, b, c, d))
    t = 0.5
    for halvings in range(2, 32):
        x = (1 - t) ** 3 * x0 + 3 * t * (1 - t) * ((1 - t) * x1 + t * x2) + t ** 3 * x3
        t += math.copysign(0.5 ** halvings, seam - x)
    ab, bc, cd = a + t * (b - a), b + t * (c - b), c + t * (d - c)
    abc, bcd = ab + t * (bc - ab), bc + t * (cd - bc)
    head["handle_right"][-2], head["handle_left"][-1] = ab, abc
    head["co"][-1] = seam, abc[1] + t * (bcd[1] - abc[1])
    for side in ("handle_left_type", "handle_right_type"):
        if head[side][-2] != keys.ALIGNED:
            head[side][-2] = keys.FREE  # an automatic handle would undo the cut


def _nearest_spelling(values: np.ndarray, reached: np.ndarray, path: str, order: str) -> np.ndarray:
    """The same rotations, in the numbers that start nearest to `reached`."""
    path = path.removeprefix("delta_")
    if path == "rotation_quaternion":
        spellings = [values, -values]
    elif path == "rotation_axis_angle":
        spellings = [each + _whole_turns(reached - each[0]) * (1, 0, 0, 0) for each in (values, -values)]
    elif path == "rotation_euler":
        flipped = np.pi + values * [-1 if axis == order[1] else 1 for axis in "XYZ"]
        spellings = [each + _whole_turns(reached - each[0]) for each in (values, flipped)]
    else:
        return values
    return min(spellings, key=lambda each: np.linalg.norm(each[0] - reached))


def _whole_turns(angle: np.ndarray) -> np.ndarray:
    return np.round(angle / math.tau) * math.tau


def _faded(values: np.ndarray, reached: np.ndarray, still: bool) -> np.ndarray:
    """`values`, starting from `reached` and easing to their own."""
    faded = np.repeat(values, FADE_FRAMES + 1, axis=0) if still else values.astype(float)
    t = np.arange(min(FADE_FRAMES, len(faded)))[:, None] / FADE_FRAMES
    faded[:len(t)] += (reached - faded[0]) * (1 - smoothstep(t))
    return faded


def _joined(head: Columns, tail: Keys) -> Columns:
    """The last key of `head` is the first of `tail`, and takes a handle from each."""
    new, last = keys.columns_of(tail), len(head["co"]) - 1
    joined = {}
    for name, column in head.items():
        joined[name] = np.concatenate([column[:last], new.get(name, np.zeros(len(tail.points), column.dtype))])
    for name in ("co", "handle_left"):
        joined[name][last] = head[name][last]
    joined["handle_left_type"][last] = joined["handle_right_type"][last] = keys.FREE
    return joined
