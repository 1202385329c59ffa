"""Where and when each paw stands, and its way through the air."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...body.dog.body import DogBody
from ...body.dog.skeleton import FORE, HIND
from ...body.easing import smoothstep
from ...body.plane import raised
from ...body.skeleton import SIDES
from .. import signals
from ..course import Course
from ..legs import footing
from ..legs.footing import Heights, Sole
from ..legs.footsteps import NEVER, Footstep
from .gait import Rhythm
from .trunk import Girdle

NEAR_ENOUGH, STRAIGHT_ENOUGH = 0.05, math.radians(14)  # a paw is left alone within these
LEAST_STANCE = 0.06
LONGEST_SUPPORT = 0.6  # seconds of a stance that a landing looks ahead to
TRACK = 0.72  # under way, the paws fall nearer to the middle line
TRAIL = -0.06, -0.085  # and their stance is centred this far behind the hips, and the shoulders
STAGGER = 0.075
LIFT = (0.06, 0.11), (0.075, 0.15)  # of hind and front paws, walking and trotting
FULL_STEP = 0.55  # a shorter one lifts and curls less


def joints_of(leg: int) -> list[str]:
    return [f"{joint}.{SIDES[leg % 2]}" for joint in (FORE if leg >= 2 else HIND)]


def sole_of(body: DogBody) -> Sole:
    return Sole(body.heel_length, body.toe_length / 2, body.toe_length, body.foot_width, body.ankle_height, 0.0)


def plan_steps(
    body: DogBody, leg: int, course: Course, rhythm: Rhythm, girdle: Girdle, heights: Heights, kept: Sequence[Footstep]
) -> list[Footstep]:
    """One leg's steps, after those `kept`. The first is where it stands at the start."""
    top, *_, paw = joints_of(leg)
    ahead, aside, _ = body.standing(paw) - body.middle(top[:-2])
    going = smoothstep(course.speed, 0.1, 1.0)
    ahead = ahead + going * (TRAIL[leg >= 2] - ahead)
    # Stepping sideways in a tight turn, the outer front paw passes before the inner one, and the hind paws likewise.
    crossing = np.tanh(2 * signals.smooth(course.turn, 0.1)) * (1 - smoothstep(course.speed, 0.5, 1.4))
    ahead = ahead - STAGGER * crossing * np.sign(aside) * (1 if leg >= 2 else -1)
    home = girdle.place + (ahead + 1j * aside * (1 + (TRACK - 1) * going)) * np.exp(1j * girdle.yaw)
    sole, times = sole_of(body), course.times

    def aim(land: float, leave: float) -> tuple[complex, float, float]:
        """Midway between where it belongs as it lands and as it leaves."""
        place, yaw, floor = (
            course.at(each, np.array([land, leave])).mean() for each in (home, girdle.yaw, girdle.floor)
        )
        return complex(place), float(yaw), float(floor)

    steps = list(kept) or [Footstep(leg, -NEVER - 1, -NEVER, footing.stand(sole, *aim(times[0], times[0]), heights))]
    swings = rhythm.swings(leg, times)
    for (lift, land), (leave, _) in zip(swings, [*swings[1:], (NEVER, NEVER)], strict=False):
        last = steps[-1]
        place, yaw, floor = aim(land, min(leave, land + LONGEST_SUPPORT))
        near = abs(place - last.spot.place) < NEAR_ENOUGH and abs(yaw - last.spot.yaw) < STRAIGHT_ENOUGH
        if lift > last.land + LEAST_STANCE and not near:
            spot = footing.stand(sole, place, yaw, floor, heights)
            steps.append(Footstep(leg, lift, land, spot, hurdles=footing.hurdles(sole, last.spot, spot, heights)))
    return steps


@dataclass(frozen=True, eq=False)
class Paw:
    """At some times."""

    point: np.ndarray  # (times, 3): the ground under its joint, or that point of the pad in the air
    yaw: np.ndarray
    pitch: np.ndarray
    roll: np.ndarray
    curl: np.ndarray  # 0 on the ground, and up to 1 where the leg is most folded
    air: np.ndarray  # its height above the ground


class PawPath:
    def __init__(self, leg: int, steps: list[Footstep], course: Course, rhythm: Rhythm) -> None:
        self.steps = steps
        self._lift, self._land = np.array([(step.lift, step.land) for step in steps]).T
        self._hurdles = np.array([step.hurdles for step in steps])
        self._spots = np.array([(spot.place.real, spot.place.imag, spot.height, spot.yaw, spot.pitch, spot.roll)
                                for spot in (step.spot for step in steps)])
        reach = np.hypot(*np.diff(self._spots[:, :2], axis=0, prepend=self._spots[:1, :2]).T)
        trot = course.at(rhythm.trot, self._lift)
        vigour = 0.4 + 0.6 * np.minimum(reach / FULL_STEP, 1)
        self._height = vigour * np.interp(trot, (0, 1), LIFT[leg >= 2])
        self._curl = vigour * (0.75 + 0.25 * trot)

    def at(self, times: np.ndarray) -> Paw:
        step = np.maximum(np.searchsorted(self._lift, times, "right") - 1, 0)
        t = np.clip((times - self._lift[step]) / (self._land - self._lift)[step], 0, 1)
        before = self._spots[np.maximum(step - 1, 0)]
        spot = before + (self._spots[step] - before) * smoothstep(t)[:, None]
        early, late = (21 * u**2 * (1 - u) ** 5 + 35 * u**3 * (1 - u) ** 4 for u in (t, 1 - t))
        air = self._height[step] * (4 * t * (1 - t)) ** 1.4
        spot[:, 2] += air + self._hurdles[step, 0] * early + self._hurdles[step, 1] * late
        curl = self._curl[step] * smoothstep(t, 0, 0.44) * (1 - smoothstep(t, 0.44, 1))
        return Paw(spot[:, :3], spot[:, 3], spot[:, 4], spot[:, 5], curl, air)

    def prints(self, sole: Sole, end: float) -> np.ndarray:
        """Outlines, as pairs of points (n, 3), of where it stands between time zero and `end`."""
        ring = np.exp(1j * np.linspace(0, 2 * np.pi, 9))
        outline = (sole.tip - sole.heel + ring.real * (sole.tip + sole.heel) + 1j * ring.imag * sole.width) / 2
        stood = np.flatnonzero((np.r_[self._lift[1:], NEVER] > 0) & (self._land <= end))
        spots = [self.steps[index].spot for index in stood]
        places = np.array([spot.place + outline * cmath.exp(1j * spot.yaw) for spot in spots])
        heights = np.array([spot.height - outline.real * math.tan(spot.pitch) for spot in spots])
        points = raised(places, heights)
        return np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 3)
