"""Fits a foot to the ground: where it can stand, how it tilts there, and what it must clear on the way."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...body.body import Body
from ..course import MARGIN, Course
from ..gait import LEG
from ..signals import RATE
from .ascent import Ascent

# The ground's height at a place, given a height that is known to be close. Reference units.
Heights = Callable[[complex, float], float]
# The same in the world's units, looked for within a given distance of that height.
WorldHeights = Callable[[complex, float, float], float]

EVEN = 0.008  # a sole lies well on ground that strays less than this from a plane
STEEPEST = 0.6  # rise over run; more under one foot is an edge
SHIFTS = sorted(np.arange(-0.2, 0.21, 0.02).round(2).tolist(), key=abs)  # tried along the foot, to get it off an edge
MOST_HURDLE = 0.4
ROOM, RISER = 0.1, 0.05  # a foot would rather keep the first from a step as high as the second, to swing clear of it

# Shares of the way at which a swing is probed, about when the foot is there, and how much of each hurdle it then has.
_SHARES = np.linspace(0.02, 0.98, 25)
_WHEN = 0.5 - np.sin(np.arcsin(1 - 2 * _SHARES) / 3)
_EARLY = 21 * _WHEN**2 * (1 - _WHEN) ** 5 + 35 * _WHEN**3 * (1 - _WHEN) ** 4
_LATE = _EARLY[::-1]


@dataclass(frozen=True)
class Sole:
    """Lengths from the point under the ankle."""

    heel: float
    ball: float
    tip: float
    width: float
    ankle_height: float
    ball_height: float

    @classmethod
    def of(cls, body: Body, side: str) -> "Sole":
        ball, _, drop = body.offset(f"toe.{side}").tolist()
        return cls(body.heel_length, ball, ball + body.toe_length, body.foot_width, body.ankle_height,
                   body.ankle_height + drop)


@dataclass(frozen=True)
class Spot:
    """Where a flat foot stands."""

    place: complex  # under the ankle
    height: float
    yaw: float
    pitch: float = 0.0
    roll: float = 0.0


def level(_place: complex, near: float) -> float:
    """The heights of a level floor, on which there is nothing to probe."""
    return near


def reference_heights(ground: WorldHeights | None, size: float) -> Heights:
    """None stands for a level floor."""
    if ground is None:
        return level
    return lambda place, near: ground(place * size, near * size, LEG * size) / size


def floor_along(course: Course, heights: Heights, start_height: float, ascents: Sequence[Ascent] = ()) -> np.ndarray:
    """The ground's height under each sample, followed outward from time zero so that it keeps to one storey."""
    if heights is level and not ascents:
        return np.full(len(course.place), start_height, float)
    travelled = np.cumsum(course.speed) / RATE
    _, probes = np.unique(np.floor(travelled / 0.2), return_index=True)
    first = int(MARGIN * RATE)
    found = {first: heights(complex(course.place[first]), start_height)}
    tops = {int(index): ascent.height for ascent in ascents
            for index in np.flatnonzero((course.times > ascent.start) & (course.times < ascent.end))}
    if tops:  # the floor changes at once, even under one who stands still
        probes = np.union1d(probes, [index - back for index in tops for back in (0, 1)])
        travelled += 1e-6 * np.arange(len(travelled))
    for outward in (probes[probes > first], probes[probes < first][::-1]):
        height = found[first]
        for index, place in zip(outward.tolist(), course.place[outward].tolist(), strict=True):
            height = found[index] = tops[index] if index in tops else heights(place, height)
    order = sorted(found)
    return np.interp(travelled, travelled[order], [found[index] for index in order])


def stand(sole: Sole, place: complex, yaw: float, near: float, heights: Heights) -> Spot:
    """The spot nearest to `place` where the whole sole is supported, or else most of it, or else the most even one."""
    if heights is level:
        return Spot(place, near, yaw)
    forward = cmath.exp(1j * yaw)
    length = sole.heel + sole.tip
    tries = []
    for shift in SHIFTS:
        at = place + shift * forward
        heel, middle, tip = (
            heights(at + along * forward, near) for along in (-sole.heel, length / 2 - sole.heel, sole.tip))
        slope, hump = (tip - heel) / length, middle - (heel + tip) / 2
        fault = abs(hump) + max(abs(slope) - STEEPEST, 0) * length
        behind, ahead = (heights(at + along * forward, near) for along in (-sole.heel - ROOM, sole.tip + ROOM))
        fault += 2 * EVEN * (max(behind - heel + slope * ROOM, ahead - tip - slope * ROOM) > RISER)
        tries.append((fault, abs(shift), heel + slope * sole.heel + max(hump, 0), slope, shift))
        if fault < EVEN:
            break
        # On a short tread, one end of the foot hangs over the edge so that the other keeps clear of the riser.
        for overhanging, on_tread in ((heel, (0, sole.tip, sole.tip + ROOM / 2)),
                                   (tip, (sole.ball, -sole.heel, -sole.heel - ROOM / 2))):
            if middle - overhanging > RISER and all(
                    abs(heights(at + along * forward, near) - middle) < EVEN / 2 for along in on_tread):
                tries.append((EVEN, abs(shift), middle, 0.0, shift))
    _, _, height, slope, shift = min(tries)
    place += shift * forward
    ball, across = place + sole.ball / 2 * forward, 0.5j * sole.width * forward
    bank = (heights(ball + across, height) - heights(ball - across, height)) / sole.width
    pitch = -math.atan(max(-STEEPEST, min(slope, STEEPEST)))
    return Spot(place, height, yaw, pitch, math.atan(bank * math.cos(pitch)) if abs(bank) < STEEPEST else 0.0)


def hurdles(sole: Sole, start: Spot, end: Spot, heights: Heights) -> tuple[float, float]:
    """What to add to the lift early and late in a swing, to take heel and toe over whatever lies between two spots."""
    if heights is level:
        return 0.0, 0.0
    forward = cmath.exp(0.5j * (start.yaw + end.yaw))
    rise, travel = end.height - start.height, end.place - start.place

    def in_the_way(share: float, along: float) -> float:
        height = start.height + share * rise - along * math.tan(start.pitch + share * (end.pitch - start.pitch))
        return heights(start.place + share * travel + along * forward, height) - height

    if all(abs(in_the_way(share, sole.ball)) < EVEN / 2 for share in (0.15, 0.38, 0.62, 0.85)):
        return 0.0, 0.0
    needed = np.array([max(in_the_way(share, -sole.heel), in_the_way(share, sole.tip)) for share in _SHARES.tolist()])
    needed = np.maximum(
        needed, np.maximum(np.roll(needed, 1), np.roll(needed, -1)) * (_SHARES > 0.05) * (_SHARES < 0.95)
    )
    early = float(np.clip(needed / _EARLY, 0, MOST_HURDLE)[_SHARES < 0.35].max())
    late = float(np.clip((needed - early * _EARLY) / _LATE, 0, MOST_HURDLE)[_SHARES >= 0.35].max())
    return early, late
