"""Filters of one signal with a sample for each frame."""

import math

import numpy as np

from ...body.easing import smoothstep


def blurred(values: np.ndarray, frames: float) -> np.ndarray:
    """A Gaussian blur, whose standard deviation is so many frames."""
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, frames, mode="nearest", radius=math.ceil(3 * frames))


def enveloped(values: np.ndarray, rate: float) -> np.ndarray:
    """A smooth curve over their peaks."""
    from scipy.ndimage import maximum_filter1d

    return blurred(maximum_filter1d(values, 2 * round(0.07 * rate) + 1, mode="nearest"), 0.04 * rate)


def bridged(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Eased from each known value to the next."""
    rows = np.flatnonzero(known)
    if not len(rows):
        return np.zeros_like(values)
    index = np.interp(np.arange(len(values)), rows, np.arange(len(rows)))
    return np.interp(np.floor(index) + smoothstep(index % 1), np.arange(len(rows)), values[rows])


def stretches(flags: np.ndarray) -> list[list[int]]:
    """The first index and the end of each stretch that is true."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
