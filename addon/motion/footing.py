"""Fits a foot to the ground: where it can stand, how it tilts there, and what it must clear on the way."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..body.body import Body
from .course import MARGIN, Course
from .signals import RATE

# The ground's height at a place, given a height that is known to be close. Reference units.
Heights = Callable[[complex, float], float]

EVEN = 0.008  # a sole lies well on ground that strays less than this from a plane
STEEPEST = 0.6  # rise over run; more under one foot is an edge
SHIFTS = (0.0, 0.04, -0.04, 0.08, -0.08, 0.12, -0.12, 0.16)  # tried along the foot, to get it off an edge
MOST_HURDLE = 0.3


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


def floor_along(course: Course, heights: Heights, start_height: float) -> np.ndarray:
    """The ground's height under each sample, followed outward from time zero so that it keeps to one storey."""
    travelled = np.cumsum(course.speed) / RATE
    _, probes = np.unique(np.floor(travelled / 0.2), return_index=True)
    first = int(MARGIN * RATE)
    found = {first: heights(complex(course.place[first]), start_height)}
    for outward in (probes[probes > first], probes[probes < first][::-1]):
        height = found[first]
        for index, place in zip(outward.tolist(), course.place[outward].tolist(), strict=True):
            height = found[index] = heights(place, height)
    order = sorted(found)
    return np.interp(travelled, travelled[order], [found[index] for index in order])


def stand(sole: Sole, place: complex, yaw: float, near: float, heights: Heights) -> Spot:
    """The spot nearest to `place` where the whole sole is supported, or else the most even one."""
    forward = cmath.exp(1j * yaw)
    length = sole.heel + sole.tip
    tries = []
    for shift in SHIFTS:
        at = place + shift * forward
        heel, middle, tip = (
            heights(at + along * forward, near) for along in (-sole.heel, length / 2 - sole.heel, sole.tip))
        slope, hump = (tip - heel) / length, middle - (heel + tip) / 2
        fault = abs(hump) + max(abs(slope) - STEEPEST, 0) * length
        tries.append((fault, abs(shift), heel + slope * sole.heel + max(hump, 0), slope, shift))
        if fault < EVEN:
            break
    _, _, height, slope, shift = min(tries)
    place += shift * forward
    ball, across = place + sole.ball / 2 * forward, 0.5j * sole.width * forward
    bank = (heights(ball + across, height) - heights(ball - across, height)) / sole.width
    pitch = -math.atan(max(-STEEPEST, min(slope, STEEPEST)))
    return Spot(place, height, yaw, pitch, math.atan(bank * math.cos(pitch)) if abs(bank) < STEEPEST else 0.0)


def hurdle(sole: Sole, start: Spot, end: Spot, heights: Heights) -> float:
    """The height of the arch that takes heel and toe over whatever lies between two spots."""
    forward = cmath.exp(0.5j * (start.yaw + end.yaw))
    rise, travel = end.height - start.height, end.place - start.place
    along = sole.tip if rise >= 0 else -sole.heel  # the toe meets a step up, and the heel a step down
    most = 0.0
    for share in (0.1, 0.25, 0.4, 0.55, 0.7, 0.85):
        height = start.height + share * rise - along * math.tan(start.pitch + share * (end.pitch - start.pitch))
        ground = heights(start.place + share * travel + along * forward, height)
        most = max(most, (ground - height) / (4 * share * (1 - share)))
    return min(most, MOST_HURDLE)
