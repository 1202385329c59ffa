"""A prop's path in the world as values of its delta transforms."""

import math

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...body import rotation
from ...body.keys.channel import Channel
from ...world.props.prop import Placement
from .read import Found, turn_path

SHIFT_TOLERANCE, TURN_TOLERANCE = 3e-4, 5e-4  # metres, and radians


def displacement(found: Found, path: Placement) -> np.ndarray:
    """Matrices (frames, 4, 4) that take it from where the animator has it to `path`."""
    moved, matrices = path @ found.frames.inverse, np.tile(np.eye(4), (len(path.position), 1, 1))
    matrices[:, :3, :3] = rotation.rotate(moved.turn[:, None], np.eye(3)).transpose(0, 2, 1)
    matrices[:, :3, 3] = moved.position
    return matrices


def channels(found: Found, moved: np.ndarray, parent_moved: np.ndarray, metre: float) -> list[Channel]:
    """`moved` is its `displacement`, and `parent_moved` that of what it hangs from."""
    parent = parent_moved @ found.world @ np.linalg.pinv(found.basis)
    local = np.linalg.pinv(parent) @ moved @ found.world
    # Under an unevenly scaled parent a turn would shear it. The nearest pure turn keeps its middle in place.
    left, _, right = np.linalg.svd(local[:, :3, :3] @ np.linalg.pinv(found.basis[:, :3, :3]))
    turns = left @ right
    middle = (local @ (*found.centre, 1))[:, :3]
    origin = middle - (turns @ found.basis[:, :3, :3]) @ found.centre
    stretch = max(np.linalg.norm(parent[0, :3, :3], axis=0).max(), 1e-9)
    # An origin that lies far from the shape, as after Apply Location, is a long lever for any error in the turn.
    slack = min(TURN_TOLERANCE, SHIFT_TOLERANCE * metre / max(lever(found), 1e-9))
    return [
        Channel("", "delta_location", found.shift + origin - found.basis[:, :3, 3], SHIFT_TOLERANCE * metre / stretch),
        Channel("", turn_path(found.obj), _spelled(turns, found.turn, found.obj.rotation_mode), slack),
    ]


def lever(found: Found) -> float:
    """How far its origin is from its middle."""
    return float(np.linalg.norm(found.world[0, :3, :3] @ found.centre))


def _spelled(turns: np.ndarray, own: np.ndarray, mode: str) -> np.ndarray:
    """Each of `turns` after the animator's `own`, in the numbers of a rotation mode and free of jumps."""
    rows, last = [], own[0]
    for matrix, values in zip(turns.tolist(), np.broadcast_to(own, (len(turns), own.shape[1])), strict=True):
        turn = Matrix(matrix).to_quaternion()
        if mode == "QUATERNION":
            row = np.array(turn @ Quaternion(values).normalized())
            last = row if row @ last >= 0 else -row
        elif mode == "AXIS_ANGLE":
            last = _axis_angle(np.array(turn @ Quaternion(values[1:], values[0])), last)
        else:
            last = np.array((turn @ Euler(values, mode).to_quaternion()).to_euler(mode, Euler(last, mode)))
        rows.append(last)
    return np.array(rows)


def _axis_angle(turn: np.ndarray, last: np.ndarray) -> np.ndarray:
    sine = float(np.linalg.norm(turn[1:]))
    row = np.array([2 * math.atan2(sine, turn[0]), *(turn[1:] / sine if sine > 1e-6 else last[1:])])
    row *= 1 if row[1:] @ last[1:] >= 0 else -1
    row[0] += math.tau * round((last[0] - row[0]) / math.tau)
    return row
