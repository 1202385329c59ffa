"""A cheap model of the steering, which takes a whole beat in one step, for many episodes at once."""

import numpy as np

from ...world import steering
from .arena import RANGE, polar
from .goal import BEAT
from .troupe import State, Troupe

_TAU = np.float32(2 * np.pi)


def advance(troupe: Troupe, state: State, bearing: np.ndarray, wanted: np.ndarray) -> State:
    """Bodies turn, gather speed and brake as `Movers` do. They slide along walls and make room for each other."""
    rows = np.flatnonzero((troupe.radius > 0) | (troupe.roams > 0))
    place, heading, speed, bearing, wanted = (
        each[rows] for each in (state.place, state.heading, state.speed, bearing, wanted))
    size, tempo, radius = (each[rows, None].astype(np.float32) for each in (troupe.size, troupe.tempo, troupe.radius))
    arena, cells = troupe.arena, troupe.arena.cells(place)
    bearing = np.where(wanted > 0, arena.slide(cells, bearing), bearing)
    turn, after = _steered(bearing - heading, speed, wanted, arena.free(cells, bearing), size, tempo)
    step = polar(heading + 0.5 * turn) * ((speed + after) * (0.5 * BEAT))
    _make_room(place, step, radius)
    share = np.minimum(arena.free(cells, np.angle(step)) / (np.abs(step) + 1e-4), 1)
    moved = place + step * share
    # Rays start from the middles of cells, which would let a body creep into a wall.
    reached = arena.cells(moved)
    is_barred = arena.clear.take(reached) < np.minimum(0.6 * arena.cell, arena.clear.take(cells))
    moved = np.where(is_barred, place, moved + arena.outward.take(reached))
    result = state.copy()
    result.place[rows], result.heading[rows], result.speed[rows] = moved, heading + turn, after * share
    return result


def _steered(error: np.ndarray, speed: np.ndarray, wanted: np.ndarray, free: np.ndarray, size: np.ndarray,
             tempo: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The turn in a beat, and the speed after it, of those whose heading is off by `error`."""
    run = np.clip(speed * (tempo / size) - 1.2, 0, 1)

    def limit(walking_and_running: tuple[float, float]) -> np.ndarray:
        walking, running = walking_and_running
        return (walking + (running - walking) * run) * (size / tempo**2)

    error = error - _TAU * np.rint(error / _TAU)
    cornering, braking = limit(steering.CORNERING), limit(steering.SLOW_DOWN)
    most = np.minimum(steering.TURN_RATE / tempo, cornering / (speed + 1e-3)) * (0.92 * BEAT)
    turn = np.clip(error * (1 - np.exp(-steering.TURN_GAIN * BEAT / tempo)), -most, most)
    astray = np.abs(error - 0.5 * turn)
    wanted = wanted * np.clip((1.6 - astray) / 1.2, 0, 1)
    circling = np.sqrt(0.25 * free * cornering / (np.minimum(astray, 1) + 1e-3))
    stoppable = np.where(free < RANGE, np.sqrt(2 * braking * np.maximum(free - 0.5 * BEAT * speed, 0)), wanted)
    wanted = np.minimum(wanted, np.minimum(circling, stoppable))
    loss, gain = braking * (steering.HARDEST_BRAKE * BEAT), limit(steering.SPEED_UP) * BEAT
    return turn, np.clip(wanted, speed - loss, speed + gain)


def _make_room(place: np.ndarray, step: np.ndarray, radius: np.ndarray) -> None:
    """Changes the steps of those who would end up in each other."""
    moved = place + step
    for row in range(1, len(place)):
        apart = moved[row] - moved[:row]
        distance = np.abs(apart) + 1e-4
        push = apart * (np.maximum(radius[row] + radius[:row] - distance, 0) * (0.5 * (radius[row] > 0)) / distance)
        step[row] += push.sum(axis=0)
        step[:row] -= push
