"""Amends the orders of whoever walks: a detour round walls, and a dodge round people and loose things."""

from collections.abc import Container
from typing import TYPE_CHECKING

import numpy as np

from ..system import System
from ..transit.system import Transit
from .detours import Detours
from .dodging import Dodging
from .narrows import give_way
from .scenery import Scenery

if TYPE_CHECKING:
    from ..actor import Actor
    from ..director import Director

TICKS_BETWEEN_LOOKS = 3


class Avoidance(System):
    def __init__(self, director: "Director", heedless: Container[str] = ()) -> None:
        """The characters named in `heedless` walk through everything. The others still go round them."""
        self._orders, self._transit = director.orders, director.system(Transit)
        self._avoids = np.array([role.name not in heedless for role in director.stage.roles])
        scenery = Scenery(director)
        self._detours, self._dodging = Detours(director, scenery), Dodging(director, scenery)

    def is_walled_off(self, actor: "Actor", place: complex) -> bool:
        """Whether the straight way there runs into a wall that this character minds."""
        return bool(self._avoids[actor.row]) and self._detours.is_walled_off(actor, place)

    def settle(self, tick: int) -> None:
        orders = self._orders
        if self._transit:
            self._transit.journeys.begin(self._avoids & orders.walking(tick))
        walking = self._avoids & orders.walking(tick)
        self._detours.update(walking, looks=tick % TICKS_BETWEEN_LOOKS == 0)
        if tick % TICKS_BETWEEN_LOOKS == 0:
            self._dodging.update(walking, TICKS_BETWEEN_LOOKS)
            if self._dodging.has_company and (passages := self._detours.passages()):
                give_way(orders, passages)
                self._dodging.wait_before(passages, walking)
