"""Evenly sampled signals. Every filter has a finite reach, so a change in the future never alters the far past."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

RATE = 40  # samples a reference second


def smoothstep(value: ArrayLike, start: float = 0.0, end: float = 1.0) -> np.ndarray:
    share = np.clip((np.asarray(value) - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def _padded(values: np.ndarray, count: int) -> np.ndarray:
    return np.concatenate([np.full(count, values[0]), values, np.full(count, values[-1])])


@cache
def _bell(seconds: float) -> np.ndarray:
    width = seconds * RATE
    reach = int(np.ceil(3 * width))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    weights -= weights[0]  # a bell that ends at zero leaves no kink
    return weights / weights.sum()


def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    """A Gaussian blur whose standard deviation is `seconds`."""
    weights = _bell(seconds)
    return np.convolve(_padded(values, len(weights) // 2), weights, "valid")


def widen(values: np.ndarray, seconds: float) -> np.ndarray:
    """The greatest value within `seconds` either way."""
    widest = values.copy()
    for gap in range(1, round(seconds * RATE) + 1):
        np.maximum(widest[gap:], values[:-gap], out=widest[gap:])
        np.maximum(widest[:-gap], values[gap:], out=widest[:-gap])
    return widest


def delay(values: np.ndarray, seconds: ArrayLike) -> np.ndarray:
    """The signal as it was `seconds` earlier. A negative delay looks ahead."""
    index = np.arange(len(values))
    return np.interp(index - np.asarray(seconds) * RATE, index, values)


def rate(values: np.ndarray) -> np.ndarray:
    return np.gradient(values) * RATE


class Sampler:
    """Reads signals of `count` samples at fractional indices, along Catmull-Rom splines."""

    def __init__(self, index: np.ndarray, count: int) -> None:
        whole = np.floor(index)
        self._rows = np.clip(whole.astype(int) + np.arange(-1, 3)[:, None], 0, count - 1)
        t = index - whole
        self._weights = 0.5 * np.array(
            [t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1)])

    def __call__(self, values: Any) -> Any:
        """A constant stays one."""
        if isinstance(values, float):
            return values
        return (values[self._rows] * self._weights).sum(axis=0)
