"""From a steered track to the paths of feet and pelvis, and from those to poses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..body import rotation
from ..body.body import Body, Poses
from ..body.skeleton import INDEX, JOINTS, SIDES, bend
from . import footing, signals
from .course import MARGIN, Course, Track
from .foot import FootPath
from .footsteps import Footstep, plan_footsteps
from .gait import LEG, Scale, reference_body
from .idle import idle
from .leg import leg_rotations
from .pelvis import Pelvis, carry_pelvis
from .upper_body import Angles, upper_body

# The ground's height at a place in the world, looked for within a leg's length of a known height.
WorldHeights = Callable[[complex, float, float], float]


@dataclass(frozen=True, eq=False)
class Locomotion:
    """Everything that one character's poses follow from, in reference units."""

    body: Body
    scale: Scale
    course: Course
    floor: np.ndarray
    footsteps: list[Footstep]
    feet: list[FootPath]
    pelvis: Pelvis
    angles: Angles


def plan_locomotion(
    body: Body, scale: Scale, track: Track, seconds: float, start_height: float, ground: WorldHeights, seed: int,
    kept: Sequence[Footstep] = (),
) -> Locomotion:
    def heights(place: complex, near: float) -> float:
        return ground(place * scale.size, near * scale.size, LEG * scale.size) / scale.size

    body = reference_body(body)
    course = Course.along(track, scale, seconds)
    floor = footing.floor_along(course, heights, start_height / scale.size)
    footsteps = plan_footsteps(body, course, floor, heights, seed, kept)
    paths = [
        FootPath(footing.Sole.of(body, side), [step for step in footsteps if step.side == index], course)
        for index, side in enumerate(SIDES)
    ]
    feet = [path.at(course.times) for path in paths]
    life = idle(course, feet[0].swinging | feet[1].swinging, seed)
    pelvis = carry_pelvis(body, course, floor, feet, life)
    return Locomotion(
        body, scale, course, floor, footsteps, paths, pelvis, upper_body(body, course, pelvis, life, seed)
    )


def pose(plan: Locomotion, seconds: np.ndarray) -> Poses:
    """The poses at any times. Nothing is carried from one call to the next, so any window gives the same ones."""
    times, body, pelvis = seconds / plan.scale.tempo, plan.body, plan.pelvis
    read = signals.Sampler((times + MARGIN) * signals.RATE, len(pelvis.place))
    rotations = np.empty((len(JOINTS), len(times), 4))
    for joint, angles in plan.angles.items():
        rotations[INDEX[joint]] = bend(joint, *(angle if isinstance(angle, float) else read(angle) for angle in angles))

    place, yaw = read(pelvis.place), read(pelvis.yaw)
    hips = np.stack([place.real, place.imag, read(pelvis.height)], axis=-1)
    turn = rotations[INDEX["hips"]] = rotation.yaw_pitch_roll(yaw, read(pelvis.pitch), read(pelvis.roll))
    for side, path in zip(SIDES, plan.feet, strict=True):
        joints = [INDEX[f"{joint}.{side}"] for joint in ("thigh", "shin", "foot", "toe")]
        rotations[joints] = leg_rotations(body, side, path, times, hips, turn, yaw)
    return Poses(hips * plan.scale.size, rotations.transpose(1, 0, 2))
