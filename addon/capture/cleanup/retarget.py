"""Captured motion on a character's own proportions, and on its mark."""

from functools import lru_cache

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses
from ...body.easing import smoothstep
from ...body.rotation import X, Z
from ...body.skeleton import INDEX, SIDES
from ...motion.gait import LEG, reference_body
from ..captured import Captured
from .feet import carried_by_feet, contacts
from .filters import blurred
from .limits import within_limits
from .locking import locked
from .options import Cleanup
from .stepping import stepping

HANDOVER = 0.04  # seconds in which one foot takes over from the other in carrying the body


def retarget(captured: Captured, body: Body, mark: Mark, cleanup: Cleanup) -> Poses:
    """In the world."""
    ours, poses = reference_body(body), captured.poses
    if not captured.placed:
        poses = _eased(carried_by_feet(captured.body, poses), HANDOVER * captured.rate)
        if not captured.legged:  # feet that nobody measured carry the body nowhere
            poses.hips[:, :2] = captured.poses.hips[0, :2]
    locking = cleanup.lock_feet and captured.legged and len(poses.hips) > 2
    planted = contacts(captured.body, poses, captured.rate) if locking else None
    if cleanup.joint_limits:
        poses = Poses(poses.hips, within_limits(poses.rotations))
    poses = on_body(poses, captured.body, ours, cleanup.clear_arms)
    if not captured.legged:
        poses = stepping(ours, poses, captured.rate)
    if planted is not None:
        poses = locked(captured.body, ours, poses, planted, captured.rate)
    return on_mark(poses, body, mark)


def on_body(poses: Poses, source: Body, body: Body, clear_arms: bool) -> Poses:
    """Both bodies have the reference leg, so only their ankles' heights differ."""
    rotations = _clear_of_trunk(poses.rotations, body.arm_spread) if clear_arms else poses.rotations
    return Poses(poses.hips + (body.ankle_height - source.ankle_height) * Z, rotations)


def on_mark(poses: Poses, body: Body, mark: Mark) -> Poses:
    turn, placing = _placing(mark.heading, body.leg_length / LEG)
    rotations = poses.rotations.copy()
    rotations[:, 0] = rotations[:, 0] @ turn
    return Poses(poses.hips @ placing + mark.position, rotations)


@lru_cache(16)
def _placing(heading: float, size: float) -> tuple[np.ndarray, np.ndarray]:
    """As matrices for quaternions and for places, which a live frame applies in a tenth of the time."""
    turn = rotation.about(Z, heading)
    return rotation.multiply(turn, np.eye(4)), size * rotation.rotate(turn, np.eye(3))


def _eased(poses: Poses, frames: float) -> Poses:
    steps = np.diff(poses.hips, axis=0, prepend=poses.hips[:1])
    steps = np.stack([blurred(step, frames) for step in steps.T], axis=1)
    return Poses(poses.hips[0] + np.cumsum(steps, axis=0), poses.rotations)


def _clear_of_trunk(rotations: np.ndarray, spread: float) -> np.ndarray:
    """An arm that hangs closer than `spread` degrees swings out to that. Any other is left as it is."""
    arms, collars = ([INDEX[f"{joint}.{side}"] for side in SIDES] for joint in ("upper_arm", "shoulder"))
    up, outward = rotation.rotate(rotation.multiply(rotations[:, collars], rotations[:, arms]), Z), (1, -1)
    lacking = np.radians(spread) + np.arcsin((up[..., 1] * outward).clip(-1, 1))
    if lacking.max() <= 0:
        return rotations
    swing = lacking * smoothstep(lacking, 0, np.radians(6)) * smoothstep(up[..., 2], 0.5, 0.9)
    rotations = rotations.copy()
    rotations[:, arms] = rotation.multiply(rotation.about(X, swing * outward), rotations[:, arms])
    return rotations
