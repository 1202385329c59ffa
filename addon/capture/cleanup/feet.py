"""When feet are planted, and how they carry a body whose place was not measured. Reference metres."""


import numpy as np

from ...body.body import Body, Poses
from ...body.plane import flat, raised
from ...motion.clips.feet import soles
from .filters import blurred, stretches

NEAR_FLOOR = 0.09  # a still foot within this of the floor stands on it: real floors slope, and sensors drift
TOUCHING = 0.03  # above the floor where the feet last stood
STILL, SLOW = 0.35, 0.9  # metres a second: a sole that is planted, and one that may be if nothing else bears the body
SHORTEST = 0.06  # seconds of contact, or of a break in one
PIVOT = 0.004  # a foot whose ball is within this of its lowest point turns on the ball


def heels_and_balls(body: Body, poses: Poses) -> np.ndarray:
    """(frames, sides, 2, 3). The tips of a performer's toes are not to be trusted."""
    return soles(body, poses)[:, :, :2]


def slides(feet: np.ndarray) -> np.ndarray:
    """(frames - 1, sides): how far the lowest point of each sole moves over the ground, as x + yi."""
    heights = (feet[1:, ..., 2] + feet[:-1, ..., 2]) / 2
    heights[..., 1] -= PIVOT
    lowest = heights.argmin(axis=2)
    return np.take_along_axis(np.diff(flat(feet), axis=0), lowest[..., None], axis=2)[..., 0]


def carried_by_feet(body: Body, poses: Poses) -> Poses:
    """From the first pose's place, with the lower foot on the floor and still."""
    feet = heels_and_balls(body, Poses(np.zeros_like(poses.hips), poses.rotations))
    heights = feet[..., 2].min(axis=2)
    between = (heights[1:] + heights[:-1]) / 2
    bearing = np.exp((between.min(axis=1, keepdims=True) - between) / 0.004)
    steps = (slides(feet) * bearing).sum(axis=1) / bearing.sum(axis=1)
    way = complex(*poses.hips[0, :2]) - np.concatenate([[0], np.cumsum(steps)])
    return Poses(raised(way, -heights.min(axis=1)), poses.rotations)


def contacts(body: Body, poses: Poses, rate: float) -> np.ndarray:
    """(frames - 1, sides): whether a foot is planted from each frame to the next."""
    feet = heels_and_balls(body, poses)
    lowest = feet[..., 2].min(axis=2)
    heights, slid = np.maximum(lowest[1:], lowest[:-1]), slides(feet)
    speeds = rate * np.stack([np.abs(blurred(slid[:, foot], 0.015 * rate)) for foot in (0, 1)], axis=1)
    standing = np.where((speeds < STILL) & (np.abs(heights) < NEAR_FLOOR), heights, np.inf).min(axis=1)
    known = np.flatnonzero(np.isfinite(standing))
    if not len(known):
        return np.zeros(heights.shape, bool)
    above = heights - blurred(np.interp(np.arange(len(heights)), known, standing[known]), 0.1 * rate)[:, None]
    planted = (speeds < STILL) & (above < TOUCHING)
    unborne = ~planted.any(axis=1, keepdims=True) & (speeds == speeds.min(axis=1, keepdims=True))
    planted |= unborne & (speeds < SLOW) & (above < TOUCHING)
    for foot in planted.T:
        for value in (False, True):
            for first, end in stretches(foot == value):
                if end - first < SHORTEST * rate and first > 0 and end < len(foot):
                    foot[first:end] = not value
    return planted
