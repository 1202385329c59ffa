"""Who a character is, before anything has happened to it."""

from dataclasses import dataclass, field

import numpy as np

from .equations import EMOTIONS, TRAITS

# The paper's v for an average personality, per second. Half of an emotion is gone after 1.44 / v seconds.
FADING = np.array([0.12, 0.08, 0.12, 0.2, 0.8, 0.1])

MOST_LETTERS = 48  # in a personality's name
MOST_WEIGHT = 2.0
# A trait at 1 multiplies u or v by e to this power, and at 0 divides it by as much.
MATRIX = np.array([
    # O     C     E     A     N      how strongly a stimulus acts: u
    [[0.2, 0.0, 0.5, 0.2, -0.3],  # happiness
     [0.0, 0.1, -0.3, 0.1, 0.6],  # sadness
     [0.0, -0.2, 0.3, -0.6, 0.4],  # anger
     [-0.2, 0.0, -0.3, 0.0, 0.7],  # fear
     [0.4, -0.1, 0.2, 0.0, 0.2],  # surprise
     [-0.4, 0.2, 0.0, -0.4, 0.4]],  # disgust
    #                                how fast it fades: v
    [[0.0, 0.0, -0.4, -0.1, 0.4],
     [0.1, 0.0, 0.3, 0.0, -0.7],
     [0.0, 0.2, 0.0, 0.5, -0.5],
     [0.1, 0.1, 0.2, 0.0, -0.7],
     [0.2, 0.0, 0.0, 0.0, -0.3],
     [0.4, 0.0, 0.0, 0.3, -0.5]],
])


@dataclass(frozen=True, eq=False)
class Temperament:
    traits: np.ndarray = field(default_factory=lambda: np.full(len(TRAITS), 0.5))  # 0 to 1
    start: np.ndarray = field(default_factory=lambda: np.zeros(len(EMOTIONS)))  # these fade like any stimulus
    resting: np.ndarray = field(default_factory=lambda: np.zeros(len(EMOTIONS)))  # where fading stops
    matrix: np.ndarray = field(default_factory=MATRIX.copy)  # (u and v, EMOTIONS, TRAITS)
    keyed: np.ndarray | None = None  # (ticks, EMOTIONS): the animator's overrides, and NaN where there is none

    @classmethod
    def of(cls, **values: float) -> "Temperament":
        """From traits and starting emotions by name: `Temperament.of(neuroticism=0.9, fear=0.5)`."""
        if unknown := values.keys() - {*TRAITS, *EMOTIONS}:
            raise TypeError(f"no trait or emotion is called {sorted(unknown)}")
        return cls(np.array([values.get(name, 0.5) for name in TRAITS]),
                   np.array([values.get(name, 0.0) for name in EMOTIONS]))

    @property
    def sensitivity(self) -> np.ndarray:
        """The u that a stimulus of strength 1 has on each emotion."""
        return np.exp(self.matrix[0] @ (2 * self.traits - 1))

    @property
    def fading(self) -> np.ndarray:
        """Each emotion's v."""
        return FADING * np.exp(self.matrix[1] @ (2 * self.traits - 1))
