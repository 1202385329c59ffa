"""Uneven, noisy samples with gaps, read at even times."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...body import rotation
from ...body.easing import smoothstep
from ...world.arrays import spans
from ..raw import RawTrack
from .options import Cleanup

FARTHEST = 1e9  # a greater number is garbage
LEAST_SIZE = 0.1  # of four numbers that are taken for a rotation
GAP = 2.5  # times the usual interval
FASTEST = 500  # samples a second with which a gap is filled
MOST_FILLED = 64  # samples in one gap
MOST_REACH = 64  # samples on each side that smoothing weighs
RESUME = 0.1  # seconds in which a held pose gives way to the samples after the gap
SIGMAS = 2.5  # in the period that smoothing removes
TOGETHER = 8  # tracks. More outgrow the processor's cache
BOLDER = 3  # the power by which smoothing above the default may move a rotation further than its noise


def valid(track: RawTrack, turns: bool = False) -> RawTrack:
    """In order of time, without lost samples. `turns` are rows of quaternions: they come back as continuous units."""
    times = np.asarray(track.times, float)
    if not len(times):
        return RawTrack(times, np.empty((0, 4)))
    values = np.asarray(track.values, float).reshape(len(times), -1)
    with np.errstate(all="ignore"):
        if turns:
            values = values.reshape(len(times), -1, 4)
            sizes = rotation.length(values)
            good = ((sizes > LEAST_SIZE) & (sizes < FARTHEST)).all(axis=1)
            values = values / sizes[..., None]
        else:
            good = (np.abs(values) < FARTHEST).all(axis=1)
    good &= np.isfinite(times)
    if not good.all():
        times, values = times[good], values[good]
    if not (np.diff(times) > 0).all():
        times, rows = np.unique(times[::-1], return_index=True)  # of samples at one time, the last counts
        values = values[::-1][rows]
    if turns and len(times):
        flips = rotation.dot(values[1:], values[:-1]) < 0
        if flips.any():
            values[1:] *= np.cumprod(1 - 2 * flips, axis=0)[..., None]
        values = values.reshape(len(times), -1)
    return RawTrack(times, values)


def resample(track: RawTrack, times: np.ndarray, cleanup: Cleanup, turns: bool = False) -> np.ndarray | None:
    """(times, width), holding before the first sample and after the last. None if every sample was lost."""
    return _resampled(valid(track, turns), times, cleanup, turns)


def resample_all(tracks: Mapping[str, RawTrack], times: np.ndarray, cleanup: Cleanup, turns: bool
                 ) -> dict[str, np.ndarray]:
    """Those that have a sample. Whole tracks that share their times are read together, which is quicker."""
    sharing: dict[int, list[str]] = {}
    for name, track in tracks.items():
        sharing.setdefault(id(track.times), []).append(name)
    found: dict[str, np.ndarray | None] = {}
    for names in (each[first:first + TOGETHER] for each in sharing.values() for first in range(0, len(each), TOGETHER)):
        clock = tracks[names[0]].times
        joined = valid(RawTrack(clock, np.hstack([tracks[name].values for name in names])), turns)
        if len(joined.times) == len(clock) and (values := _resampled(joined, times, cleanup, turns)) is not None:
            found |= zip(names, np.hsplit(values, len(names)), strict=True)
        else:
            found |= {name: resample(tracks[name], times, cleanup, turns) for name in names}
    return {name: values for name, values in found.items() if values is not None}


def _resampled(track: RawTrack, times: np.ndarray, cleanup: Cleanup, turns: bool) -> np.ndarray | None:
    if not len(track.times):
        return None
    if len(track.times) == 1:
        return np.repeat(track.values, len(times), axis=0)
    interval = max(float(np.median(np.diff(track.times[:2000]))), 1 / FASTEST)
    track = _filled(track, interval, cleanup.longest_gap)
    index = np.interp(times, track.times, np.arange(len(track.times)))
    kernel = _kernel(cleanup.smoothing / SIGMAS / interval)
    if not turns:
        return _read(track.values, index, kernel[None])[:, 0]
    sharp = np.pad([1.0], len(kernel) // 2)
    both = _read(track.values, index, np.array([sharp, kernel - sharp])).reshape(len(times), 2, -1, 4)
    change = _within_noise(both[:, 1], max(cleanup.smoothing / Cleanup.smoothing, 1) ** BOLDER)
    return rotation.unit(both[:, 0] + change).reshape(len(times), -1)


def _within_noise(change: np.ndarray, boldness: float) -> np.ndarray:
    """What smoothing usually takes from a joint is its noise. Where it would take more, that is quick motion."""
    sizes = np.maximum(rotation.length(change), 1e-12)
    noise = np.median(sizes[::len(sizes) // 2000 + 1], axis=0)
    return change * np.minimum(boldness * noise / sizes, 1)[..., None]


def _filled(track: RawTrack, interval: float, longest: float) -> RawTrack:
    """A short gap is bridged by a curve that keeps the speed at both ends."""
    times, values = track.times, track.values
    gaps = np.flatnonzero(np.diff(times) > GAP * interval)
    if not len(gaps):
        return track
    lengths = times[gaps + 1] - times[gaps]
    counts = np.minimum(np.round(lengths / interval) - 1, MOST_FILLED).astype(int)
    gap, number = spans(1, counts)
    before, span, count = gaps[gap], lengths[gap], counts[gap]
    bridged = span <= longest
    # A hold needs samples only near its end.
    into = np.where(bridged, span * number / (count + 1), span - (count + 1 - number) * interval)
    t = np.where(bridged, into / span, np.clip(1 - (span - into) / np.minimum(RESUME, span), 0, 1))[:, None]

    def slope(first: np.ndarray, last: np.ndarray) -> np.ndarray:
        first, last = np.maximum(first, 0), np.minimum(last, len(times) - 1)
        seconds = np.maximum(times[last] - times[first], interval)
        return (values[last] - values[first]) * (bridged * span / seconds)[:, None]

    made = values[before] + smoothstep(t) * (values[before + 1] - values[before])
    made += t * (1 - t) * ((1 - t) * slope(before - 2, before) - t * slope(before + 1, before + 3))
    return RawTrack(np.insert(times, before + 1, times[before] + into), np.insert(values, before + 1, made, axis=0))


def _kernel(sigma: float) -> np.ndarray:
    """Weights that fit a parabola under a bell. A plain blur would flatten the peaks of the motion."""
    if sigma < 0.4:
        return np.ones(1)
    reach = min(int(np.ceil(3 * sigma)), MOST_REACH)
    squares = np.arange(-reach, reach + 1.0) ** 2
    bell = np.exp(-0.5 * squares / min(sigma, MOST_REACH / 3) ** 2)
    weights = bell * (bell @ squares**2 - squares * (bell @ squares))
    return weights / weights.sum()


def _read(values: np.ndarray, index: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    """(index, kernels, width) at fractional rows along Catmull-Rom splines. Only rows that are read are filtered."""
    rows = index.astype(int)
    t, reach = index - rows, kernels.shape[1] // 2
    spline = 0.5 * np.stack(
        [t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1)], axis=1)
    shifted = np.zeros((4, len(kernels), 2 * reach + 4))
    for shift in range(4):
        shifted[shift, :, shift:shift + 2 * reach + 1] = kernels
    weights = (spline @ shifted.reshape(4, -1)).reshape(len(rows), len(kernels), -1)
    padded = np.pad(values, ((reach + 1, reach + 2), (0, 0)), "reflect", reflect_type="odd")
    windows = sliding_window_view(padded, 2 * reach + 4, axis=0).transpose(0, 2, 1)
    step = max(1_000_000 // windows[0].size, 1)
    return np.concatenate([weights[first:first + step] @ windows[rows[first:first + step]]
                           for first in range(0, len(rows), step)])
