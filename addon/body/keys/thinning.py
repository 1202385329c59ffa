"""Few Bezier keys in place of one a frame. Keys take their values and slopes from the samples."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import some
from .channel import Channel
from .spans import BLOCK, choose_frames

LIVELY = 0.75  # the share of frames that can't be skipped, past which thinning would save about a tenth
MARGIN = 0.9  # the rest of the tolerance is for Blender's single precision
SNAP = 2.0**26  # adding it rounds to 1.5e-8, and so drops the noise in which two runs of numpy 1 can differ


class Keys(NamedTuple):
    """The keys of one curve. Each array is (keys, 2): frame and value, in single precision as Blender stores them."""

    points: np.ndarray
    left: np.ndarray
    right: np.ndarray


def thin(channels: Sequence[Channel], first_frame: int) -> list[list[Keys]]:
    """For each channel, the keys of each component. A still component gets one key; the others share their frames."""
    by_length: dict[int, list[Channel]] = {}
    for channel in channels:
        by_length.setdefault(len(channel.values), []).append(channel)
    curves = {length: iter(_thin_together(alike, first_frame)) for length, alike in by_length.items()}
    return [list(islice(curves[len(channel.values)], channel.values.shape[1])) for channel in channels]


def _thin_together(channels: Sequence[Channel], first_frame: int) -> list[Keys]:
    """The curves of channels that are equally long. A curve's owner is the number of its channel."""
    owners = np.repeat(np.arange(len(channels)), [channel.values.shape[1] for channel in channels])
    values = np.empty((len(owners), len(channels[0].values)))
    np.concatenate([channel.values.T for channel in channels], out=values)
    values += SNAP
    values -= SNAP
    tolerances = MARGIN * np.array([channel.tolerance for channel in channels])[owners]
    first = values[:, 0]
    moves = np.maximum(values.max(axis=1) - first, first - values.min(axis=1)) > tolerances
    still = iter(_single_keys(first[~moves], first_frame))
    moving = iter(_thinned(values[moves], tolerances[moves], owners[moves], first_frame) if some(moves) else ())
    return [next(moving if each else still) for each in moves.tolist()]


def _single_keys(values: np.ndarray, frame: int) -> list[Keys]:
    keys = np.empty((3, len(values), 1, 2), np.float32)
    keys[..., 0, 0], keys[..., 0, 1] = [[frame], [frame - 1], [frame + 1]], values
    return list(map(Keys, *keys))


def _thinned(values: np.ndarray, tolerances: np.ndarray, owners: np.ndarray, first_frame: int) -> list[Keys]:
    slopes = _slopes(values, tolerances)
    chosen, smooth = np.ones(values.shape, bool), ~_too_lively(values, tolerances, owners)
    if some(smooth):
        chosen[smooth] = choose_frames(values[smooth], slopes[smooth], tolerances[smooth], owners[smooth])
    return _keys_at(chosen, values, slopes, first_frame)


def _too_lively(values: np.ndarray, tolerances: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Which curves belong to a channel that needs nearly every frame, as a walker's legs do."""
    if values.shape[1] < BLOCK:
        return np.zeros(len(values), bool)
    a, b, c, d, e = (values[:, first:values.shape[1] - 4 + first:7] for first in range(5))
    # A cubic that skips one frame misses it by a 24th of the fourth difference.
    needed = np.abs(a + e - 4 * (b + d) + 6 * c) > 24 * tolerances[:, None]
    _, starts, owner_of = np.unique(owners, return_index=True, return_inverse=True)
    return (np.logical_or.reduceat(needed, starts).mean(axis=1) > LIVELY)[owner_of]


def _slopes(values: np.ndarray, tolerances: np.ndarray) -> np.ndarray:
    """Change a frame, for (curves, frames). It is zero beside a hold, so that a planted foot stays put."""
    steps = np.empty((len(values), values.shape[1] - 1), np.float32)
    np.subtract(values[:, 1:], values[:, :-1], out=steps)
    slopes = np.empty(values.shape, np.float32)
    slopes[:, 0], slopes[:, 1:-1], slopes[:, -1] = steps[:, 0], (steps[:, 1:] + steps[:, :-1]) * 0.5, steps[:, -1]
    slopes[:, 2:-2] += (2 * slopes[:, 2:-2] - slopes[:, 1:-3] - slopes[:, 3:-1]) / 6  # to fourth order
    level = np.abs(steps, out=steps) < (tolerances[:, None] * 1e-3).astype(np.float32)
    held = level[:, 1:] & level[:, :-1]
    slopes[:, :-2][held] = slopes[:, 2:][held] = 0
    return slopes


def _keys_at(chosen: np.ndarray, values: np.ndarray, slopes: np.ndarray, first_frame: int) -> list[Keys]:
    curves, frames = chosen.shape
    where = np.flatnonzero(chosen)
    bounds = np.searchsorted(where, frames * np.arange(curves + 1))
    frame = np.tile(np.arange(first_frame, first_frame + frames, dtype=np.float32), curves).take(where)
    value, slope = values.take(where).astype(np.float32), slopes.take(where)
    reach = np.ones(len(where) + 1, np.float32)
    np.subtract(where[1:], where[:-1], out=reach[1:-1])
    reach /= 3
    points, left, right = np.empty((3, len(where), 2), np.float32)
    points[:, 0], points[:, 1] = frame, value
    for handle, at in ((left, frame - reach[:-1]), (right, frame + reach[1:])):
        handle[:, 0], handle[:, 1] = at, value + slope * (at - frame)  # from the rounded frame, so the slope stays true
    return [Keys(points[a:b], left[a:b], right[a:b]) for a, b in pairwise(bounds.tolist())]
