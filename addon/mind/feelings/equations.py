"""The paper's equations, for arrays of any shape. A level is the paper's b."""

import numpy as np

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust")  # three pairs, the active one first
MOODS = ("active", "passive")

LEAST, MOST = 1e-4, 1 - 1e-4  # f has no inverse at 0 or 1
K1 = 1.0  # it only sets the unit of u

_PAIR, _KIND = np.divmod(np.arange(len(EMOTIONS)), 2)
# From the row's emotion to the column's: 1 raises, -1 lowers, and 0 is its own pair.
RELATIONS = np.where(_PAIR[:, None] == _PAIR, 0, np.where(_KIND[:, None] == _KIND, 1, -1))


def inside(level: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(level, LEAST), MOST)


def enhanced(level: np.ndarray, u: np.ndarray) -> np.ndarray:
    """f(f⁻¹(b) + u) with f(x) = exp(-k1 / (x - k2)), in which k2 cancels. A negative u could cross f's pole."""
    return inside(np.exp(-K1 / (np.maximum(u, 0) - K1 / np.log(inside(level)))))


def remaining(v: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """The share of an emotion that is left so long after its last stimulus."""
    return 1 - np.exp(-1 / np.maximum(v * seconds, 0.02))  # which is exactly 1 at 0.02


def mood(levels: np.ndarray) -> np.ndarray:
    """(..., EMOTIONS) to (..., MOODS)."""
    powers = 3.0 ** (levels - 1)
    return np.log(powers[..., 0:2] + powers[..., 2:4] + powers[..., 4:6]) / np.log(3)
