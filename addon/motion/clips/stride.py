"""Walking and running as a clip does, on the planned footsteps. Reference units.

Each foot goes through the clip's own stance and swing between the planned spots, so it is locked at any speed and
through any turn. Hips and upper body are at the phase of the clip at which its feet would be landing as these do.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.easing import smoothstep
from ...body.plane import flat, raised
from ...body.rotation import X, Y
from ...body.skeleton import SIDES
from .. import signals
from ..course import MARGIN, Course
from ..legs.foot import FootPath, FootPose
from ..legs.footing import Sole
from ..legs.footsteps import Footstep
from ..legs.pelvis import Pelvis
from .clip import sample
from .cycle import POINTS, Cycle, ankle_over
from .feet import overreach


@dataclass(frozen=True, eq=False)
class Stride:
    """A cycle along a course, on its samples."""

    cycle: Cycle
    weight: np.ndarray
    phase: np.ndarray  # in strides
    vigour: np.ndarray  # below the clip's own speed, its movements are smaller

    def poses(self, phase: np.ndarray, vigour: np.ndarray) -> Poses:
        whole, posed = self.cycle.poses[1:POINTS + 1], sample(self.cycle.poses, 1 + phase % 1 * POINTS)
        hips, rotations = whole.hips.mean(axis=0), rotation.unit(whole.rotations.mean(axis=0))
        return Poses(hips + vigour[:, None] * (posed.hips - hips),
                     rotation.mix(rotations, posed.rotations, vigour[:, None]))


def plan_strides(course: Course, footsteps: Sequence[Footstep]) -> list[Stride]:
    """The walk's, and then the run's to be laid over it."""
    if not course.cycles:
        return []
    going = smoothstep(course.speed, 0.05, 0.3) * (1 - course.shuffle.share)
    going, run = signals.smooth(going, 0.16), smoothstep(course.run)
    weights = {"walk": going if "run" in course.cycles else going * (1 - run), "run": going * run}
    return [
        Stride(cycle, weight, _phase(cycle, course, footsteps),
               np.clip(signals.smooth(course.speed, 0.1) / cycle.speed, 0.1, 1) ** 0.7)
        for gait, weight in weights.items() if (cycle := course.cycles.get(gait))
    ]


def _phase(cycle: Cycle, course: Course, footsteps: Sequence[Footstep]) -> np.ndarray:
    times, phases = [-2 * MARGIN], [0.0]
    for step in footsteps[2:]:
        phase = phases[-1] + 0.1 + (cycle.treads[step.side].lands - phases[-1] - 0.1) % 1
        if step.lift - times[-1] > 0.6:  # setting off, the body is as it would be when this foot leaves
            phase += 1
            times.append(step.lift)
            phases.append(phase - min(1 - cycle.treads[step.side].duty, 0.5))
        times.append(step.land)
        phases.append(phase)
    return signals.smooth(np.interp(course.times, times, phases), 0.04)


def foot_path(body: Body, side: str, steps: Sequence[Footstep], course: Course, strides: Sequence[Stride]) -> FootPath:
    return _ClipFoot(body, side, steps, course, strides) if strides else FootPath(Sole.of(body, side), steps, course)


class _ClipFoot(FootPath):
    def __init__(
        self, body: Body, side: str, steps: Sequence[Footstep], course: Course, strides: Sequence[Stride]
    ) -> None:
        super().__init__(Sole.of(body, side), steps, course)
        self.body, self.side, self.strides = body, side, strides
        self.hurdles = np.array([step.hurdles for step in steps]).T

    def at(self, times: np.ndarray, heel_lift: np.ndarray | float = 0.0) -> FootPose:
        plain = super().at(times, heel_lift)
        step = np.searchsorted(self.lift, times, "right") - 1
        before, since = np.maximum(step - 1, 0), times - self.land[step]
        swung = np.minimum((times - self.lift[step]) / (self.land[step] - self.lift[step]), 1)
        travel, climb = self.place[step] - self.place[before], self.stance[0, step] - self.stance[0, before]
        hurdle = 7 * (swung * (1 - swung)) ** 2 * (
            self.hurdles[0, step] * (1 - swung) ** 2 * (3 + 2 * swung)
            + self.hurdles[1, step] * swung**2 * (5 - 2 * swung))
        read = self.course.sampler(times)

        pitch, toe = plain.pitch, plain.toe
        carrier = plain.ankle - rotation.rotate(plain.ground, ankle_over(self.body, self.side, pitch, toe))
        for stride in self.strides:
            tread = stride.cycle.treads[SIDES.index(self.side)]
            weight, vigour = read(stride.weight), read(stride.vigour)
            # A longer stance than the clip's waits in the middle.
            stance = np.minimum(self.next_lift[step] - self.land[step], 2 * tread.duty * stride.cycle.seconds)
            stood = np.minimum(since / stance, 0.5) + np.maximum(0.5 - (self.next_lift[step] - times) / stance, 0)
            own_pitch, own_toe = (vigour * _along(angle, np.where(swung < 1, 1 + swung, stood) / 2) + heel_lift
                                  for angle in (tread.pitch, tread.toe))
            progress = _along(tread.progress, swung)
            aside = 4 * np.clip(progress * (1 - progress), 0, 1) * self.bow[step] + vigour * _along(tread.aside, swung)
            place = self.place[before] + travel * progress + 1j * aside * travel / np.maximum(np.abs(travel), 1e-9)
            height = self.stance[0, before] + climb * np.clip(progress, 0, 1) + hurdle
            height += np.maximum(vigour, 0.6) * _along(tread.clearance, swung)
            # Only a swinging foot is led: a planted one stays where the plan and the cues have it.
            led = raised(place, height)
            carrier = carrier + (weight * (swung < 1))[:, None] * (led - carrier)
            pitch, toe = pitch + weight * (own_pitch - pitch), toe + weight * (own_toe - toe)
        toe = np.where(swung < 1, toe, np.minimum(toe, np.maximum(pitch, 0)))
        ankle = carrier + rotation.rotate(plain.ground, ankle_over(self.body, self.side, pitch, toe))
        return replace(plain, ankle=ankle, pitch=pitch, toe=toe)


def _along(values: np.ndarray, share: np.ndarray) -> np.ndarray:
    return np.interp(share, np.linspace(0, 1, len(values)), values)


def styled_pelvis(
    body: Body, course: Course, floor: np.ndarray, pelvis: Pelvis, feet: Sequence[FootPose], strides: Sequence[Stride]
) -> Pelvis:
    """The clips' hips, leaning into turns as the plain ones do, and never too high for a planted foot."""
    if not strides:
        return pelvis
    heading = course.heading + signals.smooth(pelvis.yaw - course.heading, 0.25)
    values = [pelvis.place, pelvis.height, pelvis.yaw, pelvis.pitch, pelvis.roll]
    for stride in strides:
        poses = stride.poses(stride.phase, stride.vigour)
        forward, left = (rotation.rotate(poses.rotations[:, 0], axis).T for axis in (X, Y))
        own = (course.place + flat(poses.hips) * course.forward,
               signals.smooth(floor, 0.15) + poses.hips[:, 2],
               heading + np.arctan2(forward[1], forward[0]),
               0.3 * course.lean.real - np.arcsin(forward[2]),
               np.arcsin(np.clip(left[2] / np.hypot(forward[0], forward[1]), -1, 1)) - pelvis.lean.imag)
        values = [value + stride.weight * (goal - value) for value, goal in zip(values, own, strict=True)]
    place, height, yaw, pitch, roll = values
    hips, turn = raised(place, height), rotation.yaw_pitch_roll(yaw, pitch, roll)
    short = np.max([
        np.maximum(signals.delay(signals.widen(1.0 - foot.swinging, 0.025), 0.025), 1 - course.run) * overreach(
            body, side, hips + rotation.rotate(turn, body.offset(f"thigh.{side}")), foot.ankle, 0.995)
        for side, foot in zip(SIDES, feet, strict=True)], axis=0)
    height = height - signals.smooth(signals.widen(short, 0.075), 0.04)
    return replace(pelvis, place=place, height=height, yaw=yaw, pitch=pitch, roll=roll)
