"""How fast each character should go to do as it was told: to stop in time, keep up, or arrive on time."""

from typing import TYPE_CHECKING

import numpy as np

from ...body.arrays import some
from ...motion.gait import TOP_SPEED, WALK_SPEED
from ...world.steering import HARDEST_BRAKE, SLOW_DOWN, SPEED_UP, TICK, Movers

if TYPE_CHECKING:
    from .orders import Orders

# Reference metres and seconds.
STANDING = 0.1  # one who is slower than this counts as standing
SLOWEST_WALK = 0.45  # with more time than this needs, a pinned walk sets off later
LET_GO = 0.35  # a standing follower lets its target get this much further before it sets off


def speed_for(orders: "Orders", room: np.ndarray, receding: np.ndarray, now: float) -> np.ndarray:
    """With `room` left to a goal that moves away at the speed `receding`."""
    movers, exit_speed = orders.movers, orders.exit_speed
    slow_down = movers.limit(SLOW_DOWN)
    speed = np.where(orders.eases, orders.cruise * orders.slopes.pace * orders.pace, orders.cruise)
    if some(orders.following):
        speed = np.where(orders.following, np.minimum(_to_follow(movers, room, receding), speed), speed)
    if some(pinned := np.isfinite(orders.deadline)):
        left = np.clip(orders.deadline - now, TICK, 1e6)
        needed = _on_time(movers, np.where(pinned, room, 0), left, exit_speed)
        early = _stands(movers) & (needed < SLOWEST_WALK * movers.unit_speed) & (left > 1.5 * movers.tempo)
        speed = np.where(pinned, np.where(early, 0, needed), speed)
        exit_speed = np.where(pinned & (exit_speed > 0), speed, exit_speed)
        slow_down = np.where(pinned, HARDEST_BRAKE * 0.95, 1) * slow_down  # a reserve to make up lost time with
    stoppable = receding + np.sqrt(exit_speed**2 + 2.0 * slow_down * room)
    return np.minimum(np.minimum(speed, stoppable), TOP_SPEED * movers.unit_speed)


def _stands(movers: Movers) -> np.ndarray:
    return movers.speed < STANDING * movers.unit_speed


def _to_follow(movers: Movers, room: np.ndarray, receding: np.ndarray) -> np.ndarray:
    catching_up = np.minimum(1.2 * room / movers.tempo + 0.15 * movers.unit_speed * (room > 0),
                             np.maximum(WALK_SPEED * movers.unit_speed - receding, 0.3 * receding))
    keeping_up = receding * np.minimum(room / (0.15 * movers.size), 1) + catching_up
    return np.where(_stands(movers) & (receding > 0) & (room < LET_GO * movers.size), 0, keeping_up)


def _on_time(movers: Movers, room: np.ndarray, seconds: np.ndarray, exit_speed: np.ndarray) -> np.ndarray:
    """The steady speed v that arrives on time: room = v t - (v - v₀)² / 2a - v² / 2b. Infinite if there is none."""
    gaining = np.where(movers.speed * seconds < room, 0.5 / movers.limit(SPEED_UP), 1e-9)
    a = gaining + np.where(exit_speed > 0, 0, 0.5 / movers.limit(SLOW_DOWN))
    b, c = seconds + 2 * gaining * movers.speed, room + gaining * movers.speed**2
    spare = b**2 - 4 * a * c
    return np.where(spare > 0, 2 * c / (b + np.sqrt(np.abs(spare))), np.inf)
