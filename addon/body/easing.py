"""The one curve by which things ease in and out."""

import numpy as np
from numpy.typing import ArrayLike


def smoothstep(value: ArrayLike, start: float | np.ndarray = 0.0, end: float | np.ndarray = 1.0) -> np.ndarray:
    """From 0 where `value` is `start` to 1 where it is `end`, which may be the lesser."""
    share = np.minimum(np.maximum((np.asarray(value) - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)
