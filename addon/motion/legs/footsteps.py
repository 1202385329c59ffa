"""Plans footsteps along a course: which foot, when, and where in the world. Reference units."""

import cmath
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...body.body import Body
from ...body.easing import smoothstep
from ...body.skeleton import SIDES
from .. import signals
from ..course import Course
from ..gait import ANKLE_SETBACK, LEG, Style
from ..signals import RATE
from . import footing, shuffle
from .ascent import Ascent
from .beat import Beat
from .footing import Heights, Sole, Spot

OUTWARD = (1, -1)  # for the left and the right foot
TOE_OUT = math.radians(6)
YAW_GAP = math.radians(-14), math.radians(88)  # how far a foot may land turned in, and out, from the other
FIRST_SWING = 0.42
TURNING_STEP = 0.44
LEAST_STANCE = 0.1
NEAR_ENOUGH, STRAIGHT_ENOUGH = 0.06, math.radians(12)  # a standing foot is left alone within these
NEVER = 1e6


@dataclass(frozen=True)
class Footstep:
    side: int  # index into SIDES
    lift: float
    land: float
    spot: Spot
    bow: float = 0.0  # how far the swing curves to the left of the straight line, round the other foot
    hurdles: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def standing(cls, side: int, spot: Spot) -> "Footstep":
        """Of a foot that has been there from long before."""
        return cls(side, -2 * NEVER, -NEVER, spot)


def plan_footsteps(
    body: Body, course: Course, floor: np.ndarray, heights: Heights, seed: int, kept: Sequence[Footstep] = (),
    ascents: Sequence[Ascent] = (), beats: Sequence[Beat] = (),
) -> list[Footstep]:
    """All steps in order of landing, after those `kept`. The first two are where the feet stand at the start."""
    return _Planner(body, course, floor, heights, seed, beats).plan(list(kept), ascents)


class _Planner:
    def __init__(self, body: Body, course: Course, floor: np.ndarray, heights: Heights, seed: int,
                 beats: Sequence[Beat]) -> None:
        self.heights, self.seed, self.beats = heights, seed, beats
        self.soles = [Sole.of(body, side) for side in SIDES]
        self.end = float(course.times[-1]) - 1
        self.start = self.resumes = course.start  # no step is planned before this

        # Starting and stopping take short steps at the rhythm of the walk itself, not the long pauses of a slow one.
        rhythm = Style(signals.widen(course.speed, 0.6), course.run, course.style.tables)
        slope = np.abs(signals.smooth(signals.rate(floor), 0.25)) / np.maximum(course.speed, 0.3)
        step_time = rhythm["step_time"] / (1 + 0.55 * np.minimum(slope, 0.7))
        if course.manner:  # a runner's flight leaves less to choose
            step_time *= np.exp(course.manner["stride"] * (1 - 0.7 * course.run))
        # A sharp turn takes quick steps on a wide base, or the legs would wind round each other.
        turning = smoothstep(signals.smooth(signals.widen(np.abs(course.turn), 0.25), 0.1), 0.6, 1.9)
        astray = course.shuffle
        step_time += astray.share * np.minimum(shuffle.STEP_TIME - step_time, 0)
        self.shuffling, self.velocity = astray.share, astray.velocity
        self.step_time = step_time + turning * np.minimum(TURNING_STEP - step_time, 0)
        self.swing_share = 2 * (1 - course.style["duty"])
        self.lead = course.style["lead"]

        hips_apart = body.offset("thigh.L")[1] - body.offset("thigh.R")[1]
        width = course.style["width"]
        width = width + astray.share * np.maximum(1 - width, 0)
        apart = np.maximum((width + turning * np.maximum(1.1 - width, 0)) * hips_apart, body.foot_width + 0.02)
        # Sideways, one foot steps out and the other only closes up to it.
        apart += astray.share * np.abs(astray.velocity.imag) * step_time
        under = -ANKLE_SETBACK - LEG * (0.35 * course.lean.real + 0.8j * course.lean.imag) * (1 - astray.share)
        self.ideal = [course.place + (under + 0.5j * out * apart) * course.forward for out in OUTWARD]
        self.heading, self.floor = course.heading, floor

        moving = (course.speed > 0.07) | (np.abs(course.turn) > 0.3)
        self.moving_times, self.still_times = course.times[moving], course.times[~moving]

    def plan(self, steps: list[Footstep], ascents: Sequence[Ascent]) -> list[Footstep]:
        steps = steps or [Footstep.standing(side, self.spot(side, self.start, None)) for side in (0, 1)]
        latest = {step.side: step for step in steps}
        given = [hold for ascent in ascents for hold in ascent.footholds if hold.land > steps[-1].land + 1e-6]
        while True:
            chance = random.Random(self.seed + len(steps))
            timing = self.next_timing(latest, steps[-1], chance)
            ascent = next((each for each in ascents if given[0] in each.footholds), None) if given else None
            if ascent and (timing is None or timing[2] > ascent.footholds[0].lift - LEAST_STANCE):
                hold = given.pop(0)
                latest[hold.side] = Footstep(hold.side, hold.lift, hold.land, Spot(hold.place, ascent.height, hold.yaw))
                steps.append(latest[hold.side])
                self.resumes = ascent.end
                continue
            if timing is None:
                return steps
            side, lift, land = timing
            start, other = latest[side].spot, latest[1 - side].spot
            spot = self.spot(side, self.aim_time(side, land), other, chance.gauss(0, 0.004))
            latest[side] = Footstep(
                side, max(lift, latest[side].land + LEAST_STANCE), land, spot, self.bow(side, start, spot, other),
                footing.hurdles(self.soles[side], start, spot, self.heights))
            steps.append(latest[side])

    def next_timing(
        self, latest: dict[int, Footstep], last: Footstep, chance: random.Random
    ) -> tuple[int, float, float] | None:
        """The next step's side, lift and landing."""
        now = max(last.land, self.resumes)
        if now > self.end:
            return None
        moves_at = _next(self.moving_times, now + 0.1)
        if moves_at > now + 0.3 and all(self.stands_well(step, now + 0.3) for step in latest.values()):
            if moves_at == NEVER:
                return None
            beat = self.beat_at(moves_at + 0.2)
            side = beat.first_side if beat else self.first_foot(latest, moves_at, chance)
            return side, moves_at + 0.08, moves_at + 0.08 + FIRST_SWING
        period = self.read(self.step_time, now + 0.2) * chance.uniform(0.985, 1.015)
        if beat := self.beat_at(now):
            period = beat.period(now, 1 - last.side)
        land = now + period
        return 1 - last.side, land - period * self.read(self.swing_share, now + 0.3 * period), land

    def beat_at(self, time: float) -> Beat | None:
        return next((beat for beat in self.beats if beat.start <= time < beat.end), None)

    def stands_well(self, step: Footstep, time: float) -> bool:
        turned = step.spot.yaw - self.read(self.heading, time) - OUTWARD[step.side] * TOE_OUT
        if abs(turned) > STRAIGHT_ENOUGH:
            return False
        return abs(step.spot.place - self.spot(step.side, time, None).place) < NEAR_ENOUGH

    def first_foot(self, latest: dict[int, Footstep], time: float, chance: random.Random) -> int:
        """The foot on the inside of the coming turn, or else the one further back."""
        turn = self.read(self.heading, time + 0.7) - self.read(self.heading, time)
        shuffling, velocity = self.read(self.shuffling, time + 0.2) > 0.5, self.read(self.velocity, time + 0.2)
        if shuffling and abs(velocity.imag) > 0.3 * abs(velocity.real):
            return 0 if velocity.imag > 0 else 1
        if abs(turn) > 0.2:
            return 0 if turn > 0 else 1
        apart = latest[0].spot.place - latest[1].spot.place
        left_ahead = (apart * cmath.exp(-1j * self.read(self.heading, time))).real
        return int((left_ahead + chance.uniform(-0.02, 0.02) > 0) != (shuffling and velocity.real < 0))

    def aim_time(self, side: int, land: float) -> float:
        """When the body will be over the foot. A step that would end just short of a halt goes all the way."""
        time = land + self.read(self.lead, land) * self.read(self.step_time, land)
        halt = _next(self.still_times, time) + 0.3
        if halt < time + 0.9 and abs(self.read(self.ideal[side], halt) - self.read(self.ideal[side], time)) < 0.14:
            return min(halt, _next(self.moving_times, halt - 0.3))
        return time

    def spot(self, side: int, time: float, other: Spot | None, aside: float = 0.0) -> Spot:
        out, place = OUTWARD[side], self.read(self.ideal[side], time)
        yaw = self.read(self.heading, time) + out * TOE_OUT
        if other is not None:
            yaw = other.yaw + out * min(max(out * (yaw - other.yaw), YAW_GAP[0]), YAW_GAP[1])
            left = 1j * cmath.exp(0.5j * (yaw + other.yaw))
            place += aside * left
            if self.read(self.shuffling, time) > 0.5:
                place += out * left * max(self.soles[side].width + 0.03 - out * ((place - other.place) / left).real, 0)
            for _ in range(12):
                if not self.treads_on(place, yaw, other):
                    break
                place += 0.015 * out * left
        return footing.stand(self.soles[side], place, yaw, self.read(self.floor, time), self.heights)

    def treads_on(self, place: complex, yaw: float, other: Spot) -> bool:
        sole = self.soles[0]
        if abs(place - other.place) > 2 * sole.tip + sole.width:
            return False
        alongs = (sole.width / 2 - sole.heel, sole.ball / 2, sole.tip - sole.width / 2)
        ours, theirs = cmath.exp(1j * yaw), cmath.exp(1j * other.yaw)
        return any(abs(place + a * ours - other.place - b * theirs) < sole.width for a in alongs for b in alongs)

    def bow(self, side: int, start: Spot, end: Spot, other: Spot) -> float:
        travel = end.place - start.place
        if abs(travel) < 0.15:
            return 0.0
        beside = (other.place - start.place) / travel  # its real part is the share of the way at which they pass
        if not 0.1 < beside.real < 0.9 or (travel * cmath.exp(-1j * end.yaw)).real < 0:
            return 0.0
        gap = -OUTWARD[side] * beside.imag * abs(travel)
        lacking = max(self.soles[side].width + 0.04 - gap, 0) / (4 * beside.real * (1 - beside.real))
        return OUTWARD[side] * min(lacking, 0.22)

    def read(self, values: np.ndarray, time: float) -> Any:
        """A course's signal between its samples, as a float or a complex number."""
        index, last = (time - self.start) * RATE, len(values) - 1.001
        index = 0 if index < 0 else last if index > last else index
        whole = int(index)
        before = values.item(whole)
        return before + (index - whole) * (values.item(whole + 1) - before)


def _next(times: np.ndarray, time: float) -> float:
    index = times.searchsorted(time)
    return times.item(index) if index < len(times) else NEVER
