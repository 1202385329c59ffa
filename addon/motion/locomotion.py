"""From a steered track and cues to the paths of feet and pelvis, and the angles of all that is above them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..body.body import Body
from ..body.skeleton import SIDES
from .anatomy import ANGLES
from .bearing import with_bearing
from .blend import Blend, blend
from .clips.footfalls import clip_steps
from .clips.layers import Layer, plan_layers
from .clips.stride import foot_path, plan_strides, styled_pelvis
from .course import Course, Track
from .cue import Cue
from .gait import Scale, reference_body
from .idle import idle
from .legs import footing
from .legs.foot import FootPath, FootShift
from .legs.footing import WorldHeights
from .legs.footsteps import Footstep, plan_footsteps
from .legs.pelvis import Pelvis, carry_pelvis, shift_pelvis
from .parts import part_of
from .upper_body import Angle, Angles, upper_body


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
    blend: Blend
    layers: list[Layer]


def plan_locomotion(
    body: Body, scale: Scale, track: Track, seconds: float, start_height: float, ground: WorldHeights | None, seed: int,
    kept: Sequence[Footstep] = (), cues: Sequence[Cue] = (),
) -> Locomotion:
    body, heights = reference_body(body), footing.reference_heights(ground, scale.size)
    course = Course.along(track, scale, seconds)
    ascents = [cue.ascent for cue in cues if cue.ascent]
    floor = footing.floor_along(course, heights, start_height / scale.size, ascents)
    given, lead_ins = clip_steps(body, scale, course, floor, cues)
    footsteps = plan_footsteps(body, course, floor, heights, seed, kept,
                               sorted([*ascents, *given], key=lambda each: each.end),
                               [*(cue.beat for cue in cues if cue.beat), *lead_ins])
    strides = plan_strides(course, footsteps)
    paths = [
        foot_path(body, side, [step for step in footsteps if step.side == index], course, strides)
        for index, side in enumerate(SIDES)
    ]
    planted = [path.at(course.times) for path in paths]
    mixed = with_bearing(blend(cues, course, scale), course, seed)
    for path, side, foot in zip(paths, SIDES, planted, strict=True):
        path.shift = FootShift.of(mixed, side, foot.yaw)
    feet = [path.at(course.times) if path.shift else foot for path, foot in zip(paths, planted, strict=True)]
    life = idle(course, planted[0].swinging | planted[1].swinging, seed, mixed)
    pelvis = carry_pelvis(body, course, floor, planted, life)
    angles = {joint: _acted(joint, each, mixed) for joint, each in upper_body(body, course, pelvis, life, seed).items()}
    pelvis = shift_pelvis(body, course, styled_pelvis(body, course, floor, pelvis, planted, strides), feet, mixed)
    layers = plan_layers(body, scale, course, floor, strides, cues, mixed)
    return Locomotion(body, scale, course, floor, footsteps, paths, pelvis, angles, mixed, layers)


def _acted(joint: str, angles: tuple[Angle, Angle, Angle], mixed: Blend) -> tuple[Angle, Angle, Angle]:
    """The trunk and head go on living under a gesture, but a limb belongs to it."""
    adds = not part_of(joint).startswith("arm") or joint.startswith("shoulder")
    flex, abduct, twist = (
        angle + mixed.added(f"{joint}/{axis}") if adds else mixed.over(f"{joint}/{axis}", angle)
        for axis, angle in zip(ANGLES, angles, strict=True))
    return flex, abduct, twist
