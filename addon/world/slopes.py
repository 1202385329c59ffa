"""How steep the ground is where each character is going, so that it can ease its pace."""

import numpy as np

from ..motion.gait import LEG
from .ground import Ground
from .steering import Movers

TICKS_BETWEEN_LOOKS = 4
AHEAD = 0.55  # reference metres; looked at twice over, since a kerb is no hill
HALVING_SLOPE = 0.55  # rise over run at which the pace is halved, as on stairs


class Slopes:
    def __init__(self, ground: Ground, movers: Movers, heights: list[float]) -> None:
        self.ground, self._movers, self.heights = ground, movers, list(heights)
        self._climbs_until = [0] * len(heights)
        self._rise = np.zeros(len(heights))
        self.pace = np.ones(len(heights))  # as a share of that on the level

    def lift(self, row: int, height: float, until: int) -> None:
        """Puts one who climbs on another level, whatever is under it before the tick `until`."""
        self.heights[row], self._climbs_until[row] = height, until

    def update(self, tick: int) -> None:
        if self.ground.is_level or tick % TICKS_BETWEEN_LOOKS:
            return
        movers, height = self._movers, self.ground.height
        steps = (AHEAD * movers.size * np.exp(1j * movers.heading)).tolist()
        for row, (place, step, size) in enumerate(zip(movers.place.tolist(), steps, movers.size.tolist(), strict=True)):
            if tick < self._climbs_until[row]:
                continue
            here = self.heights[row] = height(place, self.heights[row], LEG * size)
            behind, ahead = height(place - step, here, LEG * size), height(place + step, here, LEG * size)
            self._rise[row] = max(abs(ahead - behind), abs(height(place + 2 * step, ahead, LEG * size) - here))
        wanted = 1 / (1 + (self._rise / (2 * AHEAD * movers.size * HALVING_SLOPE)) ** 2)
        self.pace += (wanted - self.pace) * 0.5
