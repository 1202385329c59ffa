"""One pose at a time onto a human rig. `Fit.channels` works bone by bone on all frames; this on all bones at once."""

import math
from functools import cache

import numpy as np

from ..body import Poses
from ..rotation import IDENTITY, inverse, multiply, rotate
from ..skeleton import HUMAN, INDEX, PARENTS
from .fit import Fit
from .turns import from_matrix

_ON_THE_WAY = np.array([[above in HUMAN.lineage[joint] for above in INDEX] for joint in INDEX], float)


def in_world(rotations: np.ndarray) -> np.ndarray:
    """(joints, 4) relative to their parents, as rotations in the world."""
    world = np.concatenate([rotations, [IDENTITY]])
    for above in _leaps():
        world = multiply(world[above], world)
    return world[:-1]


@cache
def _leaps() -> list[np.ndarray]:
    """Each joint's ancestor 1, 2, 4... joints up. The row after the last joint stands for the world."""
    leaps = [np.array([*PARENTS, -1])]
    while (further := leaps[-1][leaps[-1]]).max() >= 0:
        leaps.append(further)
    return leaps


class InstantFit:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        turned = [drive for drive in fit.drives if drive.turn is not None]
        self.turned = [drive.bone for drive in turned]
        self._joints = [INDEX[drive.joint] for drive in turned]
        self._carriers = [INDEX[drive.carrier] if drive.carrier and drive.inherits else -1 for drive in turned]
        self._turns = np.array([drive.turn for drive in turned]).reshape(-1, 4, 4)
        self._object = from_matrix(fit.matrix[:3, :3] / fit.scale)

        moved = [drive for drive in fit.drives if drive.location_axes is not None]
        self.moved = [drive.bone for drive in moved]
        points, frames, size, sign = fit.figure.points, fit.figure.frames, abs(fit.scale), math.copysign(1, fit.scale)
        self._moved_joints = [INDEX[drive.joint] for drive in moved]
        self._moved_carriers = [INDEX[drive.carrier] if drive.carrier else -1 for drive in moved]
        heads = np.array([drive.head for drive in moved]).reshape(-1, 3)
        self._heads = size * np.einsum("bi,bij->bj", heads - points[self._moved_joints], frames[self._moved_joints])
        # A head, as its carrier or else the object sees it, gives the bone's location by `head @ scaling + shift`.
        axes = np.array([drive.location_axes for drive in moved]).reshape(-1, 3, 3)
        carriers = np.concatenate([frames, np.eye(3)[None]])[self._moved_carriers]
        self._scaling = carriers.transpose(0, 2, 1) @ axes / fit.scale
        origins = np.concatenate([points, np.zeros((1, 3))])[self._moved_carriers]
        self._shift = sign * np.einsum("bi,bij->bj", origins - heads, axes)

    def values(self, poses: Poses) -> tuple[np.ndarray, np.ndarray]:
        """For the first pose, the quaternions of the `turned` bones and the locations of the `moved`."""
        world = np.concatenate([in_world(poses.rotations[0]), [self._object]])
        turns = multiply(inverse(world[self._carriers]), world[self._joints])
        places = poses.hips[0] + _ON_THE_WAY @ rotate(world[list(PARENTS)], self._fit.body.offsets)
        places = np.concatenate([places, [self._fit.matrix[:3, 3]]])
        heads = places[self._moved_joints] + rotate(world[self._moved_joints], self._heads)
        seen = rotate(inverse(world[self._moved_carriers]), heads - places[self._moved_carriers])
        return np.einsum("bi,bij->bj", turns, self._turns), np.einsum("bi,bij->bj", seen, self._scaling) + self._shift
