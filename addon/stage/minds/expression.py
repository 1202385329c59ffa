"""What feelings make of the cast's pace, personal space and gestures, tick by tick."""

from collections.abc import Sequence

import numpy as np

from ...mind.feelings.state import Feelings
from ...motion.manner import Felt, Manner, shown
from ...world.steering import BREAK_INTO_RUN, TICK
from ..orders.orders import Orders
from ..stage import Role

PACE_LIMITS, SPACE_LIMITS = (0.65, 1.25), (0.78, 1.7)
RESPONSE = 0.6  # seconds in which pace and space follow a change of feeling
EVERY = 3  # ticks


class Expression:
    def __init__(self, roles: Sequence[Role], feelings: Feelings, orders: Orders) -> None:
        self._feelings, self._orders = feelings, orders
        # A clip that stands in for the walk may be so brisk that more haste would break into a run.
        walks = np.array([role.cycles["walk"].speed if "walk" in role.cycles else 1.0 for role in roles])
        self._fastest = np.clip(0.97 * BREAK_INTO_RUN / walks, 1.1, PACE_LIMITS[1])
        self._follow(1.0)

    def update(self, tick: int) -> None:
        if tick % EVERY == 0 and not self._feelings.is_still:
            self._follow(1 - np.exp(-EVERY * TICK / RESPONSE) if tick else 1.0)

    def manner(self, row: int | slice) -> Manner:
        """Now."""
        return Manner.of(shown(self._feelings.levels[row]), self._feelings.traits[row])

    def felt(self, row: int) -> Felt:
        """So far."""
        return Felt(self._feelings.traits[row], self._feelings.record(row), TICK)

    def _follow(self, share: float) -> None:
        manner, orders = self.manner(slice(None)), self._orders
        orders.pace += share * (np.clip(manner.factor("pace"), PACE_LIMITS[0], self._fastest) - orders.pace)
        orders.space += share * (np.clip(manner.factor("space"), *SPACE_LIMITS) - orders.space)
