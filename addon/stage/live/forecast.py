"""Where the cast will be in the next seconds if nobody changes their mind. Feet are placed by that."""

import numpy as np

from ...body.rotation import wrap
from ...world.steering import (
    BREAK_INTO_RUN,
    GAIT_CHANGE,
    SLOW_DOWN,
    SLOWEST_JOG,
    SPEED_UP,
    TICK,
    TURN_GAIN,
    TURN_LAG,
    TURN_RATE,
    TURNING_PACE,
    Wish,
)
from ..orders.orders import Orders

SHUFFLE_FADE = 0.5  # reference seconds


def forecast(orders: Orders, wish: Wish, ticks: int) -> np.ndarray:
    """States (ticks, STATE, cast) from the movers' present one on. In closed form: steering itself would be slow."""
    movers, seconds = orders.movers, np.arange(ticks)[:, None] * TICK
    own = seconds / movers.tempo
    error = wrap(wish.bearing - movers.heading)
    turned = np.minimum(np.abs(error) * -np.expm1(-own / (1 / TURN_GAIN + TURN_LAG)), TURN_RATE * own)
    heading = movers.heading + np.sign(error) * turned

    braking = movers.limit(SLOW_DOWN)
    wanted = wish.speed * np.interp(np.abs(error) - turned, *TURNING_PACE)
    speed = np.clip(wanted, movers.speed - braking * seconds, movers.speed + movers.limit(SPEED_UP) * seconds)
    there = np.cumsum(speed, axis=0) * TICK >= wish.room
    reached = there.argmax(axis=0)
    halts = np.where(there[-1], reached * TICK + speed[reached, np.arange(len(reached))] / (2 * braking), np.inf)
    speed = np.minimum(speed, braking * np.maximum(halts - seconds, 0))
    travelled = np.minimum((np.cumsum(speed, axis=0) - speed) * TICK, wish.room)
    place = movers.place + np.cumsum(np.diff(travelled, axis=0, prepend=0) * np.exp(1j * heading), axis=0)
    place += movers.shuffle * SHUFFLE_FADE * movers.tempo * -np.expm1(-own / SHUFFLE_FADE)

    runs = speed > np.where(wish.running, SLOWEST_JOG, BREAK_INTO_RUN) * movers.unit_speed
    run = np.clip(runs, movers.run - own / GAIT_CHANGE, movers.run + own / GAIT_CHANGE)
    columns = place.real, place.imag, heading, speed, movers.turn, run, orders.gaze, orders.attention
    return np.stack(np.broadcast_arrays(*columns), axis=1)
