"""One foot's path through its footsteps: heel strike, flat, heel rise, toe-off and swing. Reference units.

The foot rides a carrier that glides from spot to spot and rests there. On it, the foot rolls about its heel when the
toes are up and about its ball when the heel is. So whatever touches the ground is still, and nothing dips under it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ..blend import Blend
from ..course import Course
from .footing import RISER, Sole
from .footsteps import NEVER, Footstep

SHAPE_POINTS = 4  # free control points in each curve of the swing
DEGREE = SHAPE_POINTS + 3
_BINOMIALS = np.array([[comb(DEGREE, index)] for index in range(DEGREE + 1)], float)
PIVOT_BLEND = np.radians(14)  # in the air, the pivot passes from ball to heel over about this much pitch
TOE_RELAXED_AT = 0.4  # share of the swing
LONGEST_FOOT = 0.27  # from under the ankle to the tip, among people
STAIR_LIFT = 0.07
TOE_FIRST = np.radians(20)  # how high the heel is as a backward step lands


@dataclass(frozen=True, eq=False)
class FootPose:
    ankle: np.ndarray  # (n, 3)
    yaw: np.ndarray
    ground: np.ndarray  # (n, 4): the rotation of the foot if it were flat
    pitch: np.ndarray  # heel up, from there
    toe: np.ndarray  # toes bent up
    swinging: np.ndarray
    loading: np.ndarray  # how far the leg is through taking the body's weight; from 1 on, it has
    load_skew: np.ndarray

    @cached_property
    def load(self) -> np.ndarray:
        """0 to 1 and back."""
        load, now = np.zeros(len(self.loading)), np.flatnonzero((self.loading > 0) & (self.loading < 1))
        load[now] = np.sin(np.pi * self.loading[now] ** self.load_skew[now])
        return load


@dataclass(frozen=True, eq=False)
class FootShift:
    """How far cues move a foot from its footsteps, on the course's samples."""

    place: np.ndarray
    up: np.ndarray
    heel: np.ndarray  # radians; below zero the toes lift
    place_taken: np.ndarray  # how far a path in the world replaces the footsteps' place
    rest_taken: np.ndarray  # and their height and pitch
    world_height: np.ndarray  # these two are already times that
    world_heel: np.ndarray

    @classmethod
    def of(cls, mixed: Blend, side: str, yaw: np.ndarray) -> "FootShift | None":
        controls = [f"foot.{side}/{axis}" for axis in ("forward", "left", "up", "heel")]
        # The first is a whole path, as x, y, z and heel. The second is only where the shift is measured from.
        world, origin = f"foot.{side}@world", f"foot.{side}/origin@world"
        if not any(control in mixed.goals for control in (*controls, world, origin)):
            return None
        forward, left, up, heel = (mixed.added(control) + 0 * yaw for control in controls)
        x, y, z, pitch = mixed.goals.get(world, np.zeros((len(yaw), 4))).T
        taken, moved = (mixed.weights.get(control, 0 * yaw) for control in (world, origin))
        place = x + 1j * y + mixed.goals.get(origin, np.zeros((len(yaw), 2)))[:, :2] @ (1, 1j)
        return cls(place + (forward + 1j * left) * np.exp(1j * yaw), up, np.radians(heel), taken + moved, taken, z,
                   np.radians(pitch))


def _bezier(points: np.ndarray, share: np.ndarray) -> np.ndarray:
    """(curves, n), from control points (curves, DEGREE + 1, n)."""
    powers = np.empty((DEGREE + 1, 2, len(share)))
    powers[0], powers[1] = 1, (share, 1.0 - share)
    for index in range(2, DEGREE + 1):
        np.multiply(powers[index - 1], powers[1], out=powers[index])
    return np.einsum("ckn,kn->cn", points, _BINOMIALS * powers[:, 0] * powers[::-1, 1])


class FootPath:
    def __init__(self, sole: Sole, steps: Sequence[Footstep], course: Course) -> None:
        self.sole, self.course = sole, course
        # A cartoon's long foot tips less and keeps its toes level, or it would lever the knee up to the chest.
        self.agility = min(LONGEST_FOOT / max(sole.tip, 0.01), 1)
        self.shift: FootShift | None = None
        self.lift, self.land, self.bow, early, late = np.array([(s.lift, s.land, s.bow, *s.hurdles) for s in steps]).T
        self.place = np.array([step.spot.place for step in steps])
        self.stance = np.array([(s.spot.height, s.spot.yaw, s.spot.pitch, s.spot.roll) for s in steps]).T
        self.is_tilted = bool(self.stance[2:].any())
        self.next_lift = np.append(self.lift[1:], NEVER)

        # A shuffling foot is lifted and set down as in stepping on the spot.
        astray, midway = course.shuffle, (self.lift + self.land) / 2
        shuffling, backward = course.at(astray.share, midway), course.at(astray.backward, midway)
        leaving, swing, landing = (course.style_at(times, 1 - shuffling) for times in (self.lift, midway, self.land))
        stood = self.lift - np.append(-3 * NEVER, self.land[:-1])
        # A short foot must tip further to lengthen the leg by as much.
        shortness = np.clip(0.135 / max(sole.ball, 0.01) - 1, -0.4, 0.6)
        self.toe_off = np.radians(leaving["toe_off"] + shortness * leaving["short_foot_toe_off"])
        # Uphill the foot pushes off further and earlier, and lands flatter.
        uphill, before = np.maximum(-self.stance[2], 0), np.arange(-1, len(steps) - 1)
        self.toe_off += 0.8 * uphill[before] * np.minimum(leaving.speed, 1)
        self.toe_off *= (1 - 0.7 * backward) * self.agility**0.4
        self.rise_time = np.minimum(leaving["rise_time"] * (1 + 2 * uphill[before]), 0.8 * stood)
        self.rise_power = leaving["rise_power"]
        self.strike = np.radians(landing["heel_strike"]) / (1 + 4 * uphill)
        self.strike -= (self.strike + TOE_FIRST) * np.maximum(backward, 0.45 * shuffling)
        self.strike *= self.agility**0.4
        self.settle_time = np.minimum(landing["settle_time"] + 0.18 * backward, 0.5 * (self.next_lift - self.land))
        self.load_time, self.load_skew = landing["load_time"], landing["load_skew"]

        zero, one = np.zeros(len(steps)), np.ones(len(steps))
        progress = np.array([zero, zero, *swing.curve("progress", SHAPE_POINTS), one, one])
        clearance = np.array([zero, zero, *swing.curve("lift", SHAPE_POINTS), zero, zero])
        clearance *= self.agility ** (0.5 * swing.run)
        # 1 where a riser stands just ahead of the foot, and -1 where it lands just past one going down.
        rise = self.stance[0] - self.stance[0, before]
        stair = smoothstep(np.abs(rise), RISER, 2 * RISER)
        stair *= smoothstep(np.where(rise > 0, early, late), 0.1, 0.2)
        self.stair = np.sign(rise) * stair
        clearance[2:-2] += (1 - stair) * np.array([early, early, late, late]) + stair * STAIR_LIFT
        # The second and the last but one point carry on the pitch's speed from the stance, and into it.
        handle = (self.land - self.lift) / DEGREE
        aloft = np.radians(swing.curve("pitch", SHAPE_POINTS)) + np.outer((-0.5, 0.2, 0.7, 1), TOE_FIRST * backward)
        pitch = np.array([
            self.toe_off, self.toe_off * (1 + handle * self.rise_power / self.rise_time), *aloft * self.agility**2,
            -self.strike * (1 + handle * 2 / self.settle_time), -self.strike])
        self.swings = np.array([pitch, progress, clearance])

    def at(self, times: np.ndarray, heel_lift: np.ndarray | float = 0.0) -> FootPose:
        """`heel_lift` pitches the foot further, by so many radians."""
        step = np.searchsorted(self.lift, times, "right") - 1
        after, lift, land = np.minimum(step + 1, len(self.lift) - 1), self.lift[step], self.land[step]
        share = np.minimum((times - lift) / (land - lift), 1.0)
        swinging = share < 1.0
        since = np.maximum(times - land, 0.0)

        rising = np.maximum(1.0 - (self.next_lift[step] - times) / self.rise_time[after], 0.0)
        settling = np.maximum(1.0 - since / self.settle_time[step], 0.0)
        pitch = self.toe_off[after] * rising ** self.rise_power[after] - self.strike[step] * settling**2
        place, stance, relaxed = self.place[step], self.stance.take(step, axis=1), np.zeros(len(times))
        if len(aloft := np.flatnonzero(swinging)):
            place[aloft], stance[:, aloft], pitch[aloft], relaxed[aloft] = self._swing(step[aloft], share[aloft])
        height, yaw, slope, bank = stance
        pitch += self.agility * heel_lift
        if self.shift:
            read = self.course.sampler(times)
            up, kept = np.maximum(read(self.shift.up), 0), 1 - read(self.shift.rest_taken)
            place, height = (1 - read(self.shift.place_taken)) * place, kept * height + read(self.shift.world_height)
            pitch = kept * pitch + read(self.shift.world_heel)
            place, height, pitch = place + read(self.shift.place), height + up, pitch + read(self.shift.heel)
            swinging, relaxed = swinging | (up > 0.02), np.maximum(relaxed, smoothstep(up, 0, 0.15))
        heel_up = (pitch + np.sqrt(pitch**2 + (PIVOT_BLEND * 4 * share * (1.0 - share))**2)) / 2.0
        toe = np.maximum(pitch, 0.0) * (1.0 - relaxed)
        ground = rotation.yaw_pitch_roll(yaw, slope, bank) if self.is_tilted else rotation.about(rotation.Z, yaw)
        ankle = rotation.rotate(ground, self._ankle_on_carrier(heel_up, heel_up - pitch, heel_up - toe))
        for column, along in zip(ankle.T, (place.real, place.imag, height), strict=True):
            column += along
        return FootPose(ankle, yaw, ground, pitch, toe, swinging, since / self.load_time[step], self.load_skew[step])

    def _swing(self, step: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The carrier's place and stance, the foot's pitch, and how far its toes have relaxed."""
        before = np.maximum(step - 1, 0)
        pitch, progress, clearance = _bezier(self.swings.take(step, axis=2), share)
        # Upstairs a foot rises before it travels, and downstairs it travels before it drops.
        lead = self.stair[step] * progress * (1.0 - progress)
        progress, climbed = progress - lead, progress + lead
        travel = self.place[step] - self.place[before]
        aside = 4.0 * progress * (1.0 - progress) * self.bow[step] / np.maximum(abs(travel), 1e-9)
        stance = self.stance.take(before, axis=1)
        stance += climbed * (self.stance.take(step, axis=1) - stance)
        stance[0] += clearance
        relaxed = self.agility**2 * smoothstep(share, 0, TOE_RELAXED_AT)
        relaxed *= 1.0 - (self.strike[step] < 0) * smoothstep(share, 1 - TOE_RELAXED_AT, 1)
        return self.place[before] + travel * (progress + 1j * aside), stance, pitch, relaxed

    def _ankle_on_carrier(self, heel_up: np.ndarray, toes_up: np.ndarray, toes_down: np.ndarray) -> np.ndarray:
        sole = self.sole
        # In the foot's upright plane, as forward + up·i.
        ankle, ball, heel = 1j * sole.ankle_height, sole.ball + 1j * sole.ball_height, -sole.heel
        rolled = ball + (ankle - ball) * np.exp(-1j * heel_up) + (ankle - heel) * (np.exp(1j * toes_up) - 1)
        on_carrier = np.zeros((len(rolled), 3))
        on_carrier[:, 0] = rolled.real
        on_carrier[:, 2] = rolled.imag + (sole.tip - sole.ball) * np.sin(np.minimum(toes_down, np.pi / 2))
        return on_carrier
