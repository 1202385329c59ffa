"""The fewest frames to key, so that the curves between them keep within a tolerance.

With handles at thirds, the curve between two keys is the cubic that their values and slopes fix. So whether a span fits
does not depend on its neighbours, and the fewest keys are a shortest path over the spans that fit. Frames are cut into
blocks, so that all blocks of all channels find their paths at once.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import some

BLOCK = 48
# A span's length in frames, and the step between the frames at which it may start.
SPANS = {2: 1, 3: 1, 4: 1, 5: 1, 6: 2, 8: 2, 12: 4, 16: 8, 24: 12, 48: 48}
RARE = 12  # spans this long seldom fit, so their middles are tried first
_LENGTHS = np.array([1, *SPANS])
_KEY = np.int16(64)  # what a key adds to a path's rank. The bits below it say where the path goes on
_BARRED = np.int16(2 * BLOCK * _KEY)


def choose_frames(values: np.ndarray, slopes: np.ndarray, tolerances: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Where to key, as (curves, frames) of bool. Curves of one owner are neighbours, and get the same frames."""
    frames = values.shape[1]
    blocks = -(-(frames - 1) // BLOCK)
    _, starts, owner_of, counts = np.unique(owners, return_index=True, return_inverse=True, return_counts=True)
    members = starts + np.minimum(np.arange(counts.max())[:, None], counts - 1)  # (most curves to an owner, owners)

    def for_all_curves(holds: np.ndarray) -> np.ndarray:
        """From (n, curves · blocks) to (n, owners, blocks)."""
        return holds.reshape(-1, len(owners), blocks).take(members, axis=1).all(axis=1)

    frame_at = np.arange(BLOCK + 1)[:, None] + BLOCK * np.arange(blocks)
    samples = _in_blocks(values, slopes, tolerances, frame_at)
    allowed = np.zeros((BLOCK, len(_LENGTHS), len(starts), blocks), bool)
    allowed[:, 0] = True
    inside = np.repeat(frame_at[:, None] < frames, len(starts), axis=1)
    for row, (span, step) in enumerate(SPANS.items(), start=1):
        fits = inside[span::step].copy()
        if span < RARE:
            fits &= for_all_curves(_fit(samples, span))
        elif some(fits):
            fits &= for_all_curves(_fit(samples, span, only_middle=True))
            if some(hopeful := fits.any(axis=0)[owner_of].ravel()):
                whole = np.zeros((len(fits), len(hopeful)), bool)
                whole[:, hopeful] = _fit(samples.compress(hopeful, axis=2), span)
                fits &= for_all_curves(whole)
        allowed[:BLOCK - span + 1:step, row] = fits
    keyed = _shortest_paths(allowed.reshape(BLOCK, len(_LENGTHS), -1))
    chosen = np.ones((len(starts), frames), bool)
    chosen[:, :-1] = keyed.reshape(len(starts), -1)[:, :frames - 1]

    # A hold that outlasts its block needs no key at the seam.
    height, slope = samples
    level = for_all_curves((np.abs(height).max(axis=0) < 1e-3) & (slope[0] == 0) & (slope[-1] == 0))[0] & inside[-1]
    chosen[:, BLOCK:BLOCK * blocks:BLOCK] &= ~(level[:, 1:] & level[:, :-1])
    return chosen[owner_of]


def _in_blocks(values: np.ndarray, slopes: np.ndarray, tolerances: np.ndarray, frame_at: np.ndarray) -> np.ndarray:
    """Heights and slopes, as (2, BLOCK + 1, curves · blocks).

    They are in tolerances, and from each block's first value, which single precision can hold.
    """
    samples = np.empty((2, BLOCK + 1, len(values), frame_at.shape[1]), np.float32)
    height, slope = (each.take(frame_at, axis=1, mode="clip").transpose(1, 0, 2) for each in (values, slopes))
    samples[0], samples[1] = height - height[0], slope
    return samples.reshape(2, BLOCK + 1, -1) * np.repeat(1 / tolerances, frame_at.shape[1]).astype(np.float32)


def _fit(samples: np.ndarray, span: int, only_middle: bool = False) -> np.ndarray:
    """Whether the cubic over `span` frames misses none by more than 1, from each frame at which it may start."""
    spans = sliding_window_view(samples, span + 1, axis=1)[:, ::SPANS[span]].transpose(0, 3, 1, 2)
    within = slice(span // 2, span // 2 + 1) if only_middle else slice(1, span)
    inner, ends = spans[0, within], spans[:, ::span].reshape(4, -1)
    misses = np.einsum("fe,en->fn", _hermite(span)[within], ends).reshape(inner.shape)
    misses -= inner
    return (np.abs(misses, out=misses) <= 1).all(axis=0)


@cache
def _hermite(span: int) -> np.ndarray:
    """For each frame of a span, the weights of the heights at its two ends, and then of the slopes there."""
    t = np.arange(span + 1) / span
    rise = t * t * (3 - 2 * t)
    weights = np.column_stack([1 - rise, rise, span * t * (1 - t) ** 2, -span * t * t * (1 - t)])
    return weights.astype(np.float32)


def _shortest_paths(allowed: np.ndarray) -> np.ndarray:
    """The frames (paths, BLOCK) at which the fewest spans that cross a block start, of (BLOCK, lengths, paths)."""
    paths = allowed.shape[-1]
    # The number of keys left and the next frame share one integer, so that one minimum finds both.
    ranks, to_end = np.zeros((2, 2 * BLOCK, paths), np.int16)
    barred, low_bits = ~allowed * _BARRED, np.full(paths, _KEY - 1, np.int16)
    for frame in reversed(range(BLOCK)):
        np.minimum.reduce(ranks.take(frame + _LENGTHS, axis=0) + barred[frame], out=to_end[frame])
        np.add(to_end[frame] | low_bits, 1 + BLOCK - frame, out=ranks[frame])
    at = np.arange(paths) * (BLOCK + 1)  # in (paths, BLOCK + 1), whose last column leads to itself
    following = (at[:, None] + BLOCK - (to_end[:BLOCK + 1] & low_bits).T).ravel()
    keyed = np.zeros(len(following), bool)
    for _ in range(BLOCK):
        keyed[at], at = True, following[at]
    return keyed.reshape(paths, -1)[:, :BLOCK]
