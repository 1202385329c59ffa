"""Captured motion on a character's own proportions, and on its mark."""

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses
from ...body.rotation import X, Z
from ...body.skeleton import INDEX, SIDES
from ...motion.clip import moved
from ...motion.gait import LEG, reference_body
from ...motion.signals import smoothstep
from ..captured import Captured
from .feet import carried_by_feet, contacts, locked
from .limits import within_limits
from .options import Cleanup
from .stepping import stepping


def retarget(captured: Captured, body: Body, mark: Mark, cleanup: Cleanup) -> Poses:
    """In the world."""
    ours, poses = reference_body(body), captured.poses
    if not captured.placed:
        poses = carried_by_feet(captured.body, poses)
    locking = cleanup.lock_feet and captured.legged and len(poses.hips) > 2
    planted = contacts(captured.body, poses, captured.rate) if locking else None
    if cleanup.joint_limits:
        poses = Poses(poses.hips, within_limits(poses.rotations))
    poses = on_body(poses, captured.body, ours, cleanup)
    if not captured.legged:
        poses = stepping(ours, poses, captured.rate)
    if planted is not None:
        poses = locked(ours, poses, planted, captured.rate)
    return on_mark(poses, body, mark)


def on_body(poses: Poses, source: Body, body: Body, cleanup: Cleanup) -> Poses:
    """Both bodies have the reference leg, so only their ankles' heights differ."""
    rotations = _clear_of_trunk(poses.rotations, body.arm_spread) if cleanup.clear_arms else poses.rotations
    return Poses(poses.hips + (body.ankle_height - source.ankle_height) * Z, rotations)


def on_mark(poses: Poses, body: Body, mark: Mark) -> Poses:
    turned = moved(poses, 0j, mark.heading)
    return Poses(turned.hips * body.leg_length / LEG + mark.position, turned.rotations)


def _clear_of_trunk(rotations: np.ndarray, spread: float) -> np.ndarray:
    """An arm that hangs closer than `spread` degrees swings out to that. Any other is left as it is."""
    arms, collars = ([INDEX[f"{joint}.{side}"] for side in SIDES] for joint in ("upper_arm", "shoulder"))
    along, outward = rotation.rotate(rotation.multiply(rotations[:, collars], rotations[:, arms]), -Z), (1, -1)
    lacking = np.radians(spread) - np.arcsin(np.clip(along[..., 1] * outward, -1, 1))
    swing = lacking * smoothstep(lacking, 0, np.radians(6)) * smoothstep(-along[..., 2], 0.5, 0.9)
    rotations = rotations.copy()
    rotations[:, arms] = rotation.multiply(rotation.about(X, swing * outward), rotations[:, arms])
    return rotations
