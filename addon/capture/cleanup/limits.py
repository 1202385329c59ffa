"""Anatomical angles of captured joints, and holding them inside what a body can do.

A rotation is taken apart as a swing and a twist, since Euler angles lock just where an arm is held out sideways.
"""

import numpy as np

from ...body import rotation
from ...body.skeleton import JOINTS

SLACK = 10.0  # degrees beyond the standard body's limits: people are suppler, and a calibration is never exact
_AXES = np.array([joint.axes for joint in JOINTS])
_LIMITS = np.array([joint.limits for joint in JOINTS]) + np.array([-SLACK, SLACK])


def joint_angles(rotations: np.ndarray) -> np.ndarray:
    """(frames, joints, 3): flex, abduct and twist in degrees."""
    w = np.abs(rotations[..., 0])
    along = np.einsum("fji,jki->fjk", rotations[..., 1:] * np.copysign(1, rotations[..., :1]), _AXES)
    half = np.arctan2(along[..., 2], w)
    swing = (along[..., 0] + 1j * along[..., 1]) * np.exp(1j * half * np.linalg.det(_AXES))
    size = np.abs(swing)
    swing *= 2 * np.arctan2(size, np.hypot(w, along[..., 2])) / np.maximum(size, 1e-12)
    return np.degrees(np.stack([swing.real, swing.imag, 2 * half], axis=-1))


def within_limits(rotations: np.ndarray) -> np.ndarray:
    angles = joint_angles(rotations)
    held = np.clip(angles, _LIMITS[..., 0], _LIMITS[..., 1])
    frames, joints = np.nonzero((held != angles).any(axis=2))
    held, axes = np.radians(held[frames, joints]), _AXES[joints]
    swing = held[:, :1] * axes[:, 0] + held[:, 1:2] * axes[:, 1]
    rotations = rotations.copy()
    rotations[frames, joints] = rotation.multiply(
        rotation.about(rotation.unit(swing), rotation.length(swing)), rotation.about(axes[:, 2], held[:, 2]))
    return rotations
