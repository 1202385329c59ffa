"""What keeps a standing body alive: breath, shifts of weight and glances. Reference units."""

import random
from dataclasses import dataclass

import numpy as np

from ..body.easing import smoothstep
from . import signals
from .blend import Blend
from .course import MARGIN, Course


@dataclass(frozen=True, eq=False)
class Idle:
    still: np.ndarray  # 1 while it stands, 0 while it steps
    weight: np.ndarray  # 1 on the left leg, -1 on the right
    breath: np.ndarray  # 1 when full, -1 when empty
    glance: np.ndarray  # of the head, in degrees: left + down·i
    drift: np.ndarray  # a slow wander between -1 and 1


def idle(course: Course, stepping: np.ndarray, seed: int, mixed: Blend) -> Idle:
    times = course.times
    still = 1 - signals.smooth(signals.widen(stepping.astype(float), 0.45), 0.25)
    chance = random.Random(seed)
    side = chance.choice((-1, 1))

    def held(pauses: tuple[float, float], change: float, alternate: bool = False) -> np.ndarray:
        """Chance values, each held for a while. Each signal has its own dice, so a longer shot only adds to it."""
        dice = random.Random(chance.random())
        starts, values = [-MARGIN - dice.uniform(0, pauses[1])], [0.0]
        while starts[-1] < times[-1]:
            starts.append(starts[-1] + dice.uniform(*pauses))
            values.append(side * (-1) ** len(values) * dice.uniform(0.55, 1) if alternate else dice.uniform(-1, 1))
        index = np.searchsorted(starts, times, "right") - 1
        now, earlier = np.array(values)[index], np.array(values)[np.maximum(index - 1, 0)]
        return earlier + (now - earlier) * smoothstep(times - np.array(starts)[index], 0, change)

    # After a run, the breath is quick and deep for a while.
    winded = signals.delay(signals.smooth(course.run, 1.0), 3.0)
    breaths = np.cumsum(0.25 + 0.3 * winded) / signals.RATE + 0.25 * (course.start + MARGIN) + chance.random()
    legs, head = (1 - signals.smooth(mixed.taken(part, len(times)), 0.2) for part in ("legs", "head"))
    glances, depth = (course.manner.factor(each) if course.manner else 1.0 for each in ("glances", "breath"))
    return Idle(
        still=still,
        weight=still * legs * held((3.0, 6.0), 1.3, alternate=True),
        breath=np.sin(2 * np.pi * breaths) * (depth + 1.2 * winded),
        glance=glances * head * (0.35 + 0.65 * still) * (11 * held((1.6, 4.0), 0.6) + 3j * held((1.6, 4.0), 0.8)),
        drift=held((1.5, 2.5), 1.5),
    )
