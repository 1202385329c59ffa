"""What goes on beside the trees on each tick, such as feelings or traffic."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..world.steering import Wish

if TYPE_CHECKING:
    from .director import Director


class System:
    """The director calls these in this order on each tick."""

    def sense(self, tick: int) -> None:
        """Before the trees. To have one ticked now, set its row of `orders.alarm` to zero."""

    def settle(self, tick: int) -> None:
        """After the trees."""

    def steer(self, wish: Wish) -> Wish:
        return wish


Starter = Callable[["Director"], System]
