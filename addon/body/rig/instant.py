"""One pose at a time onto a human rig. `Fit.channels` works bone by bone on all frames; this on all bones at once."""

import math
from functools import cache

import numpy as np

from ..body import Poses
from ..rotation import IDENTITY, inverse, multiply
from ..skeleton import HUMAN, INDEX, PARENTS
from .fit import Fit
from .turns import from_matrix

_ON_THE_WAY = np.array([[above in HUMAN.lineage[joint] for above in INDEX] for joint in INDEX], float)
_PARENTS = np.array(PARENTS)
# For a few dozen rotations a call costs more than its arithmetic, so products are taken by these tables.
_PRODUCTS = multiply(np.eye(4)[:, None], np.eye(4)).reshape(16, 4)
_MATRICES = multiply(np.eye(4)[:, None, None], np.eye(4)[1:], inverse(np.eye(4))[:, None])[..., 1:].reshape(16, 9)


def _pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first[:, :, None] * second[:, None]).reshape(-1, 16)


def in_world(rotations: np.ndarray) -> np.ndarray:
    """(joints, 4) relative to their parents, as rotations in the world."""
    world = np.concatenate([rotations, IDENTITY[None]])
    for above in _leaps():
        world = _pairs(world[above], world) @ _PRODUCTS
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
        self._joints = np.array([INDEX[drive.joint] for drive in turned], int)
        self._carriers = np.array(
            [INDEX[drive.carrier] if drive.carrier and drive.inherits else -1 for drive in turned], int)
        self._turns = np.array([drive.turn for drive in turned]).reshape(-1, 4, 4)
        self._object = from_matrix(fit.matrix[:3, :3] / fit.scale)

        moved = [drive for drive in fit.drives if drive.location_axes is not None]
        self.moved = [drive.bone for drive in moved]
        points, frames, size, sign = fit.figure.points, fit.figure.frames, abs(fit.scale), math.copysign(1, fit.scale)
        self._moved_joints = [INDEX[drive.joint] for drive in moved]
        self._moved_carriers = [INDEX[drive.carrier] if drive.carrier else -1 for drive in moved]
        heads = np.array([drive.head for drive in moved]).reshape(-1, 3)
        self._heads = size * _times(heads - points[self._moved_joints], frames[self._moved_joints])
        # A head, as its carrier or else the object sees it, gives the bone's location by `head @ scaling + shift`.
        axes = np.array([drive.location_axes for drive in moved]).reshape(-1, 3, 3)
        carriers = np.concatenate([frames, np.eye(3)[None]])[self._moved_carriers]
        self._scaling = carriers.transpose(0, 2, 1) @ axes / fit.scale
        origins = np.concatenate([points, np.zeros((1, 3))])[self._moved_carriers]
        self._shift = sign * _times(origins - heads, axes)

    def values(self, poses: Poses) -> tuple[np.ndarray, np.ndarray]:
        """For the first pose, the quaternions of the `turned` bones and the locations of the `moved`."""
        world = np.concatenate([in_world(poses.rotations[0]), self._object[None]])
        turns = _pairs(inverse(world[self._carriers]), world[self._joints]) @ _PRODUCTS
        axes = (_pairs(world, world) @ _MATRICES).reshape(-1, 3, 3)  # a row for each of a segment's axes
        places = poses.hips[0] + _ON_THE_WAY @ _times(self._fit.body.offsets, axes[_PARENTS])
        places = np.concatenate([places, self._fit.matrix[None, :3, 3]])
        heads = places[self._moved_joints] + _times(self._heads, axes[self._moved_joints])
        seen = _times(heads - places[self._moved_carriers], axes[self._moved_carriers].transpose(0, 2, 1))
        return _times(turns, self._turns), _times(seen, self._scaling) + self._shift


def _times(rows: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    return (rows[:, None] @ matrices)[:, 0]
