"""Steering along the animator's curves."""

from typing import TYPE_CHECKING

import numpy as np

from ...world.steering import CORNERING, TURN_GAIN

if TYPE_CHECKING:
    from .orders import Orders


def along_curves(orders: "Orders", aim: np.ndarray, room: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each aims at a point a little ahead on its curve, and slows for the bend that is coming."""
    movers, curves, along = orders.movers, orders.world.curves, orders.along

    def ahead(distance: np.ndarray) -> np.ndarray:
        return curves.point(np.minimum(along + distance, orders.curve_end))

    # At this reach, steering's turn rate holds a circle without cutting it.
    reach = np.maximum(2 * movers.speed * movers.tempo / TURN_GAIN, 0.25 * movers.size)
    here = curves.point(along)
    reach = reach + np.minimum(1.5 * np.abs(movers.place - here), orders.leeway)
    tangent = np.exp(1j * np.angle(ahead(reach / 2) - here))
    joined = orders.on_curve & (np.abs(movers.place - here) < 2 * reach)
    gained = np.clip(((movers.place - here) / tangent).real, 0, reach) * joined
    along = np.minimum(along + gained, orders.curve_end)

    carrot = ahead(reach * joined) - movers.place
    left = np.abs(carrot) + np.maximum(orders.curve_end - along - reach * joined, 0)
    sight = 2.5 * reach
    near, far = ahead(sight) - ahead(0 * sight), ahead(2 * sight) - ahead(sight)
    bend = np.abs(np.angle(far * near.conj())) * (np.abs(far) > 0) / sight
    bend_speed = np.where(joined, np.sqrt(0.8 * movers.limit(CORNERING) / np.maximum(bend, 1e-9)), np.inf)
    return np.where(orders.on_curve, carrot, aim), np.where(orders.on_curve, left, room), bend_speed, along
