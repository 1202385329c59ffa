"""Lays planned clips over the poses of the walk or stand, part by part. Reference units."""

from collections.abc import Sequence

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.easing import smoothstep
from ...body.rotation import Z
from ...body.skeleton import INDEX, SIDES, bend
from .. import signals
from ..anatomy import ANGLES
from ..blend import Blend
from ..course import Course
from ..parts import part_of
from .feet import leg_frames, overreach, put_foot
from .layers import Layer

_PARTS = np.array([part_of(joint) for joint in INDEX])
_SPINE = ("spine", "chest", "upper_chest")
_BORNE = ("neck", "head", "shoulder.L", "shoulder.R")  # besides the spine, these show feelings over a clip


def overlay(
    body: Body, layers: Sequence[Layer], mixed: Blend, course: Course, times: np.ndarray, hips: np.ndarray,
    rotations: np.ndarray,
) -> None:
    """Changes `hips` (n, 3) and `rotations` (joints, n, 4)."""
    index = course.index(times)
    for layer in layers:
        shown = np.max(list(layer.weights.values()), axis=0)
        rows = np.flatnonzero(np.interp(index - layer.first, np.arange(len(shown)), shown) > 0)
        if not len(rows):
            continue
        read, read_own = course.sampler(times[rows]), signals.Sampler(index[rows] - layer.first, len(shown))
        poses, clip = Poses(hips[rows], rotations[:, rows].transpose(1, 0, 2)), layer.poses(read_own)
        chest = _chest(poses)
        for joint in _SPINE:
            added = bend(joint, *(read(mixed.added(f"{joint}/{axis}")) for axis in ANGLES))
            clip.rotations[:, INDEX[joint]] = rotation.multiply(clip.rotations[:, INDEX[joint]], added)
        for joint in _BORNE if mixed.bearing else ():
            added = bend(joint, *(read(mixed.bearing.get(f"{joint}/{axis}", 0.0)) for axis in ANGLES))
            clip.rotations[:, INDEX[joint]] = rotation.multiply(clip.rotations[:, INDEX[joint]], added)
        for part, weights in layer.weights.items():
            weight = np.clip(read_own(weights), 0, 1)
            if part == "legs":
                _step_over(body, poses, clip, weight, read_own(layer.stepwise))
            else:
                joints = (part == _PARTS) & layer.joints
                ours = poses.rotations[:, joints] * np.where(poses.rotations[:, joints, :1] < 0, -1, 1)
                mixture = ours + weight[:, None, None] * (clip.rotations[:, joints] - ours)
                poses.rotations[:, joints] = rotation.unit(mixture)
        if "look" in mixed.weights:  # the head stays on what it looks at
            neck = poses.rotations[:, INDEX["neck"]]
            neck[:] = rotation.mix(neck, rotation.multiply(rotation.inverse(_chest(poses)), chest, neck),
                                   np.clip(read(mixed.weights["look"]), 0, 1))
        hips[rows], rotations[:, rows] = poses.hips, poses.rotations.transpose(1, 0, 2)


def _chest(poses: Poses) -> np.ndarray:
    return rotation.multiply(*(poses.rotations[:, INDEX[joint]] for joint in ("hips", *_SPINE)))


def _step_over(body: Body, poses: Poses, clip: Poses, ramp: np.ndarray, stepwise: np.ndarray) -> None:
    """From one stance to the other, a foot at a time and through the air."""
    goals = []
    for side, begins in zip(SIDES, (0.0, 0.45), strict=True):
        (ours, turns), (theirs, clip_turns) = leg_frames(body, side, poses), leg_frames(body, side, clip)
        share = np.clip((ramp - begins * stepwise) / (1 - 0.45 * stepwise), 0, 1)
        across, way = smoothstep(share, 0.18 * stepwise, 1 - 0.18 * stepwise), theirs[2] - ours[2]
        swivel = rotation.angle_between(turns[2], clip_turns[2])
        lift = 0.04 * np.tanh((np.hypot(way[:, 0], way[:, 1]) + 0.15 * swivel) / 0.03) * (4 * share * (1 - share)) ** 2
        goals.append((ours[2] + across[:, None] * way + lift[:, None] * Z,
                      rotation.mix(turns[2], clip_turns[2], across)))
        toe = INDEX[f"toe.{side}"]
        poses.rotations[:, toe] = clip.rotations[:, toe] = rotation.mix(
            poses.rotations[:, toe], clip.rotations[:, toe], across)
    weight = smoothstep(ramp)
    poses.hips[:] += weight[:, None] * (clip.hips - poses.hips)
    legs = _PARTS == "legs"
    poses.rotations[:, legs] = rotation.mix(poses.rotations[:, legs], clip.rotations[:, legs], weight[:, None])
    short = np.max([overreach(body, side, leg_frames(body, side, poses)[0][0], ankle, 1.0)
                    for side, (ankle, _) in zip(SIDES, goals, strict=True)], axis=0)
    poses.hips[:, 2] -= 0.04 * np.tanh(short / 0.04)
    for side, (ankle, foot) in zip(SIDES, goals, strict=True):
        put_foot(body, side, poses, ankle, foot)
