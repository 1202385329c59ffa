"""One walker's way round walls: a route's corners, rounded off and eased away from the walls. Places are x + yi."""

import cmath

import numpy as np

from ...body.plane import braking_ahead, crosses, distances_along, nearest_to_zero, unit
from ...motion.gait import LEG
from ..arrays import summed
from ..ground import Ground
from ..steering import CORNERING, SLOW_DOWN, TURN_GAIN, TURN_RATE
from .walls import WallGrid

# Reference metres.
SPACING = 0.2
COMFORT = 0.55  # from a wall, where there is room
ROUNDS = 24


class Detour:
    def __init__(self, corners: np.ndarray, walls: WallGrid, ground: Ground, height: float, size: float,
                 tempo: float) -> None:
        places = line(corners, SPACING * size)
        self.heights = ground.along(places, height, LEG * size)
        self.places = _eased(places, walls, self.heights, size)
        self._along = distances_along(self.places)
        self._speeds = _bend_speeds(self.places / size, self._along / size) * size / tempo
        self._size, self._tempo, self._at = size, tempo, 0
        self.left, self.off = float(self._along[-1]), 0.0  # as of the last `follow`

    def end_at(self, index: int) -> None:
        self.places, self.heights, self._along = (each[:index + 1] for each in (self.places, self.heights, self._along))
        self.left = float(self._along[-1])

    def follow(self, place: complex, speed: float) -> tuple[complex, float, float]:
        """The direction to go in, the distance left, and the speed that the coming bends allow."""
        places, last = self.places, len(self.places) - 1
        self._at = at = self._at + int(np.abs(places[self._at:self._at + 6] - place).argmin())
        own = (place - places[at]) * cmath.rect(1, -cmath.phase(places[min(at + 1, last)] - places[max(at - 1, 0)]))
        self.off = abs(place - places[at])
        reach = max(2 * speed * self._tempo / TURN_GAIN, 0.35 * self._size) + 0.5 * abs(own.imag)
        ahead = min(self._along[at] + own.real + reach, self._along[-1])
        way = complex(np.interp(ahead, self._along, places)) - place
        self.left = float(abs(way) + self._along[-1] - ahead)
        return cmath.rect(1, cmath.phase(way)), self.left, float(self._speeds[at])


def line(corners: np.ndarray, spacing: float) -> np.ndarray:
    """Evenly spaced places from the first corner to the last."""
    along = distances_along(corners)
    return np.interp(np.linspace(0, along[-1], min(int(along[-1] / spacing), 20_000) + 2), along, corners)


def clearance(walls: WallGrid, places: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """From each place on a way to the nearest wall, and 0 where the step to the next goes through one."""
    near, clear = walls.near(places, heights), np.full(len(places), np.inf)
    through = crosses(np.diff(places, append=places[-1])[near.who], near.start, near.along)
    np.minimum.at(clear, near.who, np.abs(nearest_to_zero(near.start, near.along)) * ~through)
    return clear


def _eased(places: np.ndarray, walls: WallGrid, heights: np.ndarray, size: float) -> np.ndarray:
    """Like an elastic band that the walls repel. The ends stay."""
    near, shift = walls.near(places, heights), np.zeros(len(places), complex)
    nth = np.arange(len(places))
    comfort = size * np.minimum(COMFORT, 0.25 + 0.06 * np.minimum(nth, nth[::-1]))[near.who]
    for _ in range(ROUNDS):
        nearest = nearest_to_zero(near.start - shift[near.who], near.along)
        depth = np.maximum(comfort - np.abs(nearest), 0)
        push = summed(near.who, -unit(nearest) * depth**3, len(places))
        push /= np.bincount(near.who, depth**2, len(places)) + 1e-12 * size**2
        now = places + shift
        shift[1:-1] += 0.3 * (now[:-2] + now[2:] - 2 * now[1:-1]) + 0.35 * push[1:-1]
    return places + shift


def _bend_speeds(places: np.ndarray, along: np.ndarray) -> np.ndarray:
    """In reference units, with room to slow down before each bend."""
    if len(places) < 6:
        return np.full(len(places), np.inf)
    chords = places[2:] - places[:-2]
    bend = np.abs(np.angle(chords[2:] * chords[:-2].conj())) / np.maximum(along[3:-1] - along[1:-3], 0.1) + 1e-6
    speed = np.pad(np.clip(np.minimum(np.sqrt(CORNERING[0] / bend), 0.9 * TURN_RATE / bend), 0.6, 50), 2, "edge")
    return braking_ahead(speed, along, SLOW_DOWN[0])
