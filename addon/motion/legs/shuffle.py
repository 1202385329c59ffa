"""How far a course goes backward or sideways, where the walk gives way to careful steps. Reference units."""

from dataclasses import dataclass

import numpy as np

from ...body.easing import smoothstep
from .. import signals

STEP_TIME = 0.5


@dataclass(frozen=True, eq=False)
class Shuffle:
    velocity: np.ndarray  # forward + left·i
    share: np.ndarray  # 0 for a walk, which goes where it faces, and 1 for a shuffle
    backward: np.ndarray  # 0 to 1

    @classmethod
    def along(cls, place: np.ndarray, forward: np.ndarray) -> "Shuffle":
        velocity = signals.rate(place) / forward
        astray = smoothstep(np.abs(np.angle(velocity)), 0.3, 0.6) * smoothstep(abs(velocity), 0.03, 0.08)
        share = signals.smooth(signals.widen(astray, 0.3), 0.1)
        return cls(velocity, share, smoothstep(signals.widen(-velocity.real, 0.3), 0.05, 0.25))
