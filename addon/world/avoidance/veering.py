"""Which way to veer, and how fast to go, given who and what is near. The cast and the crowds both choose by it.

Each walker tries a fan of directions, and weighs the detour against how close it would pass everyone, and how soon.
All is in reference metres and seconds, and in the walker's own axes, where +x is the way that it wants to go.
Arrays are (neighbours, walkers), and 32 bits wide for speed.
"""

from dataclasses import dataclass

import numpy as np

from ...body.arrays import some
from ...body.plane import crosses, nearest_to_zero
from .walls import Nearby

RADIUS = 0.22  # of a body
SPACE = 0.25  # that one likes to keep between bodies
WALL_SPACE = 0.32  # from the middle of a body
FORESIGHT = 3.5
FAR_OFF = 1e3  # the offset of an empty place in a list of neighbours
# Everyone seems a little further left, and one who comes on more so. That settles sides, and helps lanes to form.
KEEP_RIGHT, ONCOMING_RIGHT = 0.05, 0.1
RESOLVE = 0.3  # the weight of keeping to the side already chosen
WALL_WEIGHT = 4.0
MOST_AT_ONCE = 6000  # pairs times directions: few calls for a cast, and arrays that stay in the cache for a crowd

FAN = np.radians([-88, -62, -41, -24, -11, 0, 11, 24, 41, 62, 88]).astype(np.float32)
_AHEAD = len(FAN) // 2
_COS, _SIN = np.cos(FAN)[:, None], np.sin(FAN)[:, None]


@dataclass(frozen=True, eq=False)
class Neighbours:
    offset: np.ndarray
    velocity: np.ndarray
    touch: np.ndarray  # the distance at which two bodies meet
    space: np.ndarray  # wanted on top of that


def crowding(near: Neighbours, speed: np.ndarray, foresight: np.ndarray) -> np.ndarray:
    """(directions, walkers): what each direction costs in near misses within `foresight` seconds.

    One who can go straight on will, so its other directions are not tried, and cost nothing.
    """
    their_x, their_y = np.ascontiguousarray(near.velocity.real), np.ascontiguousarray(near.velocity.imag)
    oncoming = ONCOMING_RIGHT * np.clip(-their_x, 0, 1)
    x, y = near.offset.real.copy(), near.offset.imag + (KEEP_RIGHT + oncoming)
    closeness = 1 / (near.touch + near.space + oncoming)  # widened, so that the shift costs no room
    already = np.maximum(1 - np.sqrt(x * x + y * y) * closeness, 0) ** 2
    cost = np.zeros((len(FAN), len(speed)), np.float32)
    scene = x, y, their_x, their_y, closeness, already, speed, foresight
    if len(hindered := np.flatnonzero(_near_misses(slice(_AHEAD, _AHEAD + 1), *scene))):
        theirs = [each.take(hindered, axis=-1) for each in scene]
        at_once = max(MOST_AT_ONCE // theirs[0].size, 1)
        for fan in (slice(first, first + at_once) for first in range(0, len(FAN), at_once)):
            cost[fan, hindered] = _near_misses(fan, *theirs)
    return cost * (3 / FORESIGHT)


def _near_misses(fan: slice, x: np.ndarray, y: np.ndarray, their_x: np.ndarray, their_y: np.ndarray,
                 closeness: np.ndarray, already: np.ndarray, speed: np.ndarray, foresight: np.ndarray) -> np.ndarray:
    u, v = speed * _COS[fan, None] - their_x, speed * _SIN[fan, None] - their_y
    when = np.minimum(np.maximum((x * u + y * v) / (u * u + v * v + 1e-6), 0), foresight)
    u, v = x - u * when, y - v * when
    intrusion = np.maximum(1 - np.sqrt(u * u + v * v) * closeness, 0) ** 2 - already
    return (np.maximum(intrusion, 0) * (1.1 * FORESIGHT - when) / (when + 0.6)).sum(axis=1)


def walling(walls: Nearby, probe: np.ndarray) -> np.ndarray:
    """(directions, walkers): how much closer to a wall than straight on each direction leads, within `probe`."""
    cost = np.zeros((len(FAN), len(probe)), np.float32)
    if len(walls.who):
        start, along = walls.start.astype(np.complex64), walls.along.astype(np.complex64)
        ray = (_COS + 1j * _SIN).astype(np.complex64) * probe[walls.who]
        to_ends = np.minimum(_distance(start, ray), _distance(start + along, ray))
        gap = np.minimum(_distance(ray - start, along), to_ends)
        gap[crosses(ray, start, along)] = 0
        who, first = np.unique(walls.who, return_index=True)
        cost[:, who] = np.maximum(1 - np.minimum.reduceat(gap, first, axis=1) / WALL_SPACE, 0) ** 2
    return WALL_WEIGHT * np.maximum(cost - cost[_AHEAD], 0)


def veer(cost: np.ndarray, heading: np.ndarray) -> np.ndarray:
    """The angle that costs least, with the detour counted in. It is exactly 0 where nothing is in the way."""
    if not some(cost[_AHEAD]):
        return np.zeros(len(heading))
    resolve = RESOLVE * np.minimum(20 * cost[_AHEAD], 1)
    total = cost + (1 - _COS) - resolve * (_COS * np.cos(heading) + _SIN * np.sin(heading))
    best, walkers = np.clip(total.argmin(axis=0), 1, len(FAN) - 2), np.arange(len(heading))
    right, middle, left = (total[best + side, walkers] for side in (-1, 0, 1))
    between = np.clip(0.5 * (right - left) / np.maximum(right + left - 2 * middle, 1e-6), -1, 1)
    return np.where(cost[_AHEAD] > 0, np.interp(best + between, np.arange(len(FAN)), FAN), 0)


def time_to_touch(near: Neighbours, velocity: np.ndarray) -> np.ndarray:
    """For each neighbour, if both keep their velocities. Infinite if they miss."""
    closing = velocity - near.velocity
    rate, toward = np.abs(closing) ** 2 + 1e-9, (near.offset * closing.conj()).real
    inside = toward**2 - rate * (np.abs(near.offset) ** 2 - near.touch**2)
    return np.where((toward > 0) & (inside > 0), np.maximum(toward - np.sqrt(np.abs(inside)), 0) / rate, np.inf)


def _distance(point: np.ndarray, along: np.ndarray) -> np.ndarray:
    return np.abs(nearest_to_zero(-point, along))
