"""Clips as steps and gaits without a scene, and how well feet and joints keep to the bounds."""

import numpy as np

from personae.addon.body import rotation
from personae.addon.body.body import Mark
from personae.addon.body.skeleton import INDEX
from personae.addon.mind.clip_step import ClipStep
from personae.addon.motion.catalog import Motion
from personae.addon.motion.clips.clip import Clip

WHOLE = dict.fromkeys(("legs", "trunk", "head", "arm.L", "arm.R"), "optional")
ORIGIN = Mark((0.0, 0.0, 0.0), 0.0)


def clip_step(name, parts=WHOLE, **settings):
    entry = Motion("clip", name, "", parts=parts, held=not settings.get("times"))
    return ClipStep(tree="Tree", name=name, motion="clip", own=entry, clip=(name, ""), side="right", **settings)


def keyed(*clips):
    return {(clip.name, ""): clip for clip in clips}


def recorded(name, take, first=0, last=None):
    poses = take.poses[first:last]
    return Clip.of(name, take.part.role.body, poses, (len(poses.hips) - 1) / take.fps, ORIGIN)


def slip(take):
    """The mean and 95th percentile in cm/s of the stillest point of each sole that is on the floor."""
    speeds = []
    for side in "LR":
        sole = take.sole(side)
        low = sole[..., 2] < 0.004 * take.part.role.scale.size
        moving = np.where(low[1:] & low[:-1], rotation.length(np.diff(sole[..., :2], axis=0)), np.inf).min(axis=1)
        speeds.append(moving[np.isfinite(moving)] * take.fps * 100)
    speeds = np.concatenate(speeds)
    return speeds.mean(), np.percentile(speeds, 95)


def sink(take):
    """In cm."""
    return -100 * min(take.sole(side)[..., 2].min() for side in "LR")


def jolts(turns):
    """(frames - 2, joints): degrees by which each joint's turn from frame to frame differs from its last."""
    steps = rotation.multiply(turns[1:], rotation.inverse(turns[:-1]))
    return np.degrees(2 * np.arccos(np.clip(np.abs(rotation.dot(steps[1:], steps[:-1])), 0, 1)))


def angle_between(one, other):
    return np.degrees(2 * np.arccos(np.clip(np.abs(rotation.dot(one, other)), 0, 1)))


def knee(poses, side="L"):
    return angle_between(poses.rotations[:, INDEX[f"shin.{side}"]], rotation.IDENTITY)
