"""Evenly sampled signals. Every filter has a finite reach, so a change in the future never alters the far past."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..body.arrays import some

RATE = 40  # samples a reference second


def _is_silent(values: np.ndarray) -> bool:
    """All zero, as most signals are in most takes: few run, climb or shuffle."""
    return not (values.size and values.item(values.size // 2)) and not some(values != 0)


def _padded(values: np.ndarray, count: int) -> np.ndarray:
    padded = np.empty((*values.shape[:-1], values.shape[-1] + 2 * count), values.dtype)
    padded[..., :count], padded[..., count:-count], padded[..., -count:] = values[..., :1], values, values[..., -1:]
    return padded


@cache
def _bell(seconds: float) -> np.ndarray:
    width = seconds * RATE
    reach = int(np.ceil(3 * width))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    weights -= weights[0]  # a bell that ends at zero leaves no kink
    return weights / weights.sum()


def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    """A Gaussian blur whose standard deviation is `seconds`, of one signal or of each row of several."""
    if _is_silent(values):
        return np.zeros(values.shape, np.result_type(values, float))
    weights = _bell(seconds)
    reach = len(weights) // 2
    padded = _padded(values, reach)
    if values.ndim == 1:
        return np.correlate(padded, weights)
    return np.correlate(padded.ravel(), weights, "same").reshape(padded.shape)[:, reach:-reach]


def widen(values: np.ndarray, seconds: float) -> np.ndarray:
    """The greatest value within `seconds` either way."""
    if _is_silent(values):
        return values.copy()
    reach = round(seconds * RATE)
    widest, span = _padded(values, reach) if reach else values.copy(), 1
    while span <= 2 * reach:  # each pass doubles the span that is covered
        gap = min(span, 2 * reach + 1 - span)
        widest, span = np.maximum(widest[gap:], widest[:-gap]), span + gap
    return widest


def delay(values: np.ndarray, seconds: ArrayLike) -> np.ndarray:
    """The signal as it was `seconds` earlier. A negative delay looks ahead."""
    if _is_silent(values):
        return np.zeros(values.shape, np.result_type(values, float))
    index = np.arange(len(values), dtype=float)
    return np.interp(index - np.asarray(seconds) * RATE, index, values)


def rate(values: np.ndarray) -> np.ndarray:
    change = np.empty(len(values), np.result_type(values, float))
    change[1:-1], change[0], change[-1] = (values[2:] - values[:-2]) / 2, values[1] - values[0], values[-1] - values[-2]
    return change * RATE


def spline_taps(index: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The four samples round each fractional index, and their weights on a Catmull-Rom spline. Both are (4, n)."""
    whole = np.floor(index)
    rows = np.minimum(np.maximum(whole.astype(int) + np.arange(-1, 3)[:, None], 0), count - 1)
    t = index - whole
    weights = 0.5 * np.array(
        [t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1)])
    return rows, weights


class Sampler:
    """Reads signals of `count` samples at fractional indices, along Catmull-Rom splines."""

    def __init__(self, index: np.ndarray, count: int) -> None:
        self._rows, self._weights = spline_taps(index, count)

    def __call__(self, values: Any) -> Any:
        """A constant stays one."""
        if isinstance(values, float):
            return values
        return np.einsum("k...,k...->...", values.take(self._rows), self._weights)
