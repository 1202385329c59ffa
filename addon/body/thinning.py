"""Few Bezier keys in place of one a frame.

With handles at thirds, the curve between two keys is the cubic that their values and slopes fix. Keys take both from
the samples, so whether a span fits does not depend on its neighbours, and the fewest keys are a shortest path over
the spans that fit. Frames are cut into blocks, so that all blocks of all channels find their paths at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .channel import Channel

BLOCK = 48
# A span's length in frames, and the step between the frames at which it may start.
SPANS = {2: 1, 3: 1, 4: 1, 5: 1, 6: 2, 8: 2, 12: 4, 16: 8, 24: 12, 48: 48}
LIVELY = 0.75  # the share of frames that can't be skipped, past which thinning would save about a tenth
MARGIN = 0.9  # the rest of the tolerance is for Blender's single precision


@dataclass(frozen=True, eq=False)
class Keys:
    """The keys of one curve. Each array is (keys, 2): frame and value, in single precision as Blender stores them."""

    points: np.ndarray
    left: np.ndarray
    right: np.ndarray


def thin(channels: Sequence[Channel], first_frame: int) -> list[list[Keys]]:
    """For each channel, the keys of each component. A still component gets one key; the others share their frames."""
    keys: list[list[Keys]] = []
    moving: list[tuple[int, int]] = []
    rows = []
    for number, channel in enumerate(channels):
        components = np.ascontiguousarray(channel.values.T, float)
        moves = np.abs(components - components[:, :1]).max(axis=1) > channel.tolerance * MARGIN
        still = np.empty((3, len(components), 1, 2), np.float32)
        still[..., 0, 0] = [[first_frame], [first_frame - 1], [first_frame + 1]]
        still[..., 0, 1] = components[:, 0]
        keys.append([Keys(still[0, index], still[1, index], still[2, index]) for index in range(len(components))])
        for index in np.flatnonzero(moves):
            moving.append((number, index))
            rows.append(components[index])
    if rows:
        values, owners = np.array(rows), np.array([number for number, _ in moving])
        tolerances = MARGIN * np.array([channels[number].tolerance for number in owners])
        slopes = _slopes(values, tolerances)
        chosen, smooth = np.ones(values.shape, bool), ~_too_lively(values, tolerances, owners)
        if smooth.any():
            chosen[smooth] = _choose_frames(values[smooth], slopes[smooth], tolerances[smooth], owners[smooth])
        for (number, index), curve in zip(moving, _keys_at(chosen, values, slopes, first_frame), strict=True):
            keys[number][index] = curve
    return keys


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
    steps = np.diff(values, axis=1).astype(np.float32)
    slopes = np.empty(values.shape, np.float32)
    slopes[:, 0], slopes[:, 1:-1], slopes[:, -1] = steps[:, 0], (steps[:, 1:] + steps[:, :-1]) / 2, steps[:, -1]
    slopes[:, 2:-2] += (2 * slopes[:, 2:-2] - slopes[:, 1:-3] - slopes[:, 3:-1]) / 6  # to fourth order
    level = np.abs(steps) < (tolerances[:, None] * 1e-3).astype(np.float32)
    held = level[:, 1:] & level[:, :-1]
    slopes[:, :-2][held] = slopes[:, 2:][held] = 0
    return slopes


def _choose_frames(values: np.ndarray, slopes: np.ndarray, tolerances: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Where to key, as (curves, frames) of bool. Curves of one owner are neighbours, and get the same frames."""
    frames = values.shape[1]
    blocks = -(-(frames - 1) // BLOCK)
    _, starts, owner_of = np.unique(owners, return_index=True, return_inverse=True)
    # (BLOCK + 1, blocks, curves), in tolerances from each block's first value, which single precision can hold.
    frame_at = np.arange(BLOCK + 1)[:, None] + BLOCK * np.arange(blocks)
    inside = np.minimum(frame_at, frames - 1)
    height, slope = values.T[inside], slopes.T[inside]
    per_tolerance = (1 / tolerances).astype(np.float32)
    height, slope = (height - height[0]).astype(np.float32) * per_tolerance, slope * per_tolerance

    counts = np.diff(starts, append=len(owners))
    members = starts + np.minimum(np.arange(counts.max())[:, None], counts - 1)  # (most curves to an owner, owners)
    fits = {}
    for span, step in SPANS.items():
        curve_fits = _span_errors(height, slope, span, step) <= 1
        owner_fits = curve_fits[..., members].all(axis=2) & (frame_at[span::step, :, None] < frames)
        fits[span] = owner_fits.reshape(len(owner_fits), -1)
    keyed = _shortest_paths(fits).reshape(BLOCK, blocks, len(starts)).transpose(2, 1, 0).reshape(len(starts), -1)
    chosen = np.ones((len(starts), frames), bool)
    chosen[:, :-1] = keyed[:, :frames - 1]

    # A hold that outlasts its block needs no key at the seam.
    level = ((np.abs(height).max(axis=0) < 1e-3) & (slope[0] == 0) & (slope[-1] == 0))[:, members].all(axis=1).T
    level &= frame_at[-1] < frames
    chosen[:, BLOCK:BLOCK * blocks:BLOCK] &= ~(level[:, 1:] & level[:, :-1])
    return chosen[owner_of]


def _span_errors(height: np.ndarray, slope: np.ndarray, span: int, step: int) -> np.ndarray:
    """The worst miss of the cubic over `span` frames, from every `step`th frame along the first axis."""
    stop = BLOCK - span + 1
    start, rise = height[:stop:step], height[span::step] - height[:stop:step]
    leaving, arriving = span * slope[:stop:step] - rise, span * slope[span::step] - rise
    worst = np.zeros_like(start)
    for offset in range(1, span):
        t = offset / span
        miss = start - height[offset:offset + stop:step]
        miss += t * rise
        miss += t * (1 - t) ** 2 * leaving
        miss -= t * t * (1 - t) * arriving
        np.maximum(worst, np.abs(miss, out=miss), out=worst)
    return worst


def _shortest_paths(fits: dict[int, np.ndarray]) -> np.ndarray:
    """The frames (BLOCK, paths) at which the fewest spans that cross a block start. A span of one always fits."""
    paths = fits[BLOCK].shape[1]
    allowed = np.zeros((BLOCK, 1 + len(SPANS), paths), bool)
    allowed[:, 0] = True
    for row, (span, step) in enumerate(SPANS.items(), start=1):
        allowed[:BLOCK - span + 1:step, row] = fits[span]
    lengths = np.array([1, *SPANS], np.int16)
    # The number of spans left and the next frame share one integer, so that one minimum finds both.
    ranks = np.zeros((2 * BLOCK, paths), np.int16)
    following = np.empty((BLOCK, paths), np.int16)
    barred = ~allowed * np.int16(2 * BLOCK * BLOCK + BLOCK)
    for frame in reversed(range(BLOCK)):
        best = (ranks[frame + lengths] + barred[frame]).min(axis=0)
        left, to_end = np.divmod(best, BLOCK)
        following[frame] = BLOCK - to_end
        ranks[frame] = (left + 1) * BLOCK + (BLOCK - frame) % BLOCK
    keyed = np.zeros((BLOCK, paths), bool)
    upcoming = np.zeros(paths, np.int16)
    for frame in range(BLOCK):
        keyed[frame] = upcoming == frame
        upcoming = np.where(keyed[frame], following[frame], upcoming)
    return keyed


def _keys_at(chosen: np.ndarray, values: np.ndarray, slopes: np.ndarray, first_frame: int) -> list[Keys]:
    where = np.flatnonzero(chosen)
    frame, value, slope = where % chosen.shape[1] + first_frame, values.ravel()[where], slopes.ravel()[where]
    reach = np.diff(where, prepend=-1, append=where[-1] + 1) / 3
    points, left, right = np.empty((3, len(where), 2), np.float32)
    points[:, 0], points[:, 1] = frame, value
    left[:, 0], right[:, 0] = frame - reach[:-1], frame + reach[1:]
    for handle in (left, right):
        handle[:, 1] = value + slope * (handle[:, 0] - frame)  # from the rounded frame, so that the slope stays true
    ends = np.cumsum(chosen.sum(axis=1)).tolist()
    return [Keys(points[a:b], left[a:b], right[a:b]) for a, b in zip([0, *ends], ends, strict=False)]
