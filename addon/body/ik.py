"""Two-bone inverse kinematics for limbs that hang straight down in the neutral pose."""

import numpy as np
from numpy.typing import ArrayLike

from . import rotation
from .rotation import Y

SOFT_BEND = np.radians(7)  # a limb straighter than this gives up a little reach, so that it never snaps straight


def span(upper: float, lower: float, bend: ArrayLike) -> np.ndarray:
    """The distance between a limb's ends when its middle joint is bent by `bend` radians."""
    return np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend))


def bend_for(
    distance: np.ndarray, upper: float, lower: float, most_bend: float, soft_bend: float = SOFT_BEND
) -> tuple[np.ndarray, np.ndarray]:
    """The middle joint's bend for ends `distance` apart, and the angle between the upper bone and their line."""
    soft = span(upper, lower, soft_bend)
    slack = upper + lower - soft
    eased = np.where(distance > soft, soft + slack * np.tanh((distance - soft) / slack), distance)
    eased = np.maximum(eased, span(upper, lower, most_bend))
    bend = np.arccos(np.clip((eased**2 - upper**2 - lower**2) / (2 * upper * lower), -1, 1))
    return bend, np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))


def solve_leg(
    reach: np.ndarray, upper: float, lower: float, knee_yaw: np.ndarray, most_bend: float
) -> tuple[np.ndarray, np.ndarray]:
    """The thigh's world rotation and the knee's bend that put the ankle at `reach` (..., 3) from the hip.

    The knee points toward the heading `knee_yaw`. Out of reach, the leg points at the ankle's place.
    """
    distance = np.maximum(rotation.length(reach), 1e-9)
    bend, thigh_forward = bend_for(distance, upper, lower, most_bend)

    cos, sin = np.cos(knee_yaw), np.sin(knee_yaw)
    ahead, left = cos * reach[..., 0] + sin * reach[..., 1], cos * reach[..., 1] - sin * reach[..., 0]
    toward = rotation.yaw_pitch_roll(
        knee_yaw, np.arctan2(-ahead, -reach[..., 2]), np.arcsin(np.clip(left / distance, -1, 1)))
    return rotation.multiply(toward, rotation.about(Y, -thigh_forward)), bend
