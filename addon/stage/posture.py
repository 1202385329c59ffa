"""A way of resting or hanging that outlasts its step, and that must be left before the legs can do anything else."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np


class Posture(Protocol):
    hips: np.ndarray  # from where they would be standing: forward, left and up in reference metres

    def leave(self, pace: float = 1.0) -> float:
        """Starts to get up, unless that has begun. Returns when the character will be on its feet."""


@dataclass(eq=False)
class Committed:
    """A Posture of legs that must finish what they have begun: a climb, a hop, or a step back into place."""

    end: float
    hips: np.ndarray = field(default_factory=lambda: np.zeros(3))

    def leave(self, pace: float = 1.0) -> float:
        return self.end
