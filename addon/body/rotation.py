"""Unit quaternions as arrays of shape (..., 4), ordered w, x, y, z. Angles are radians. Leading axes broadcast."""

import numpy as np
from numpy.typing import ArrayLike

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
X, Y, Z = np.eye(3)


def about(axis: ArrayLike, angle: ArrayLike) -> np.ndarray:
    """A turn by `angle` (...) about a unit `axis` (..., 3)."""
    if np.ndim(axis) == 1:  # component by component is several times as quick as broadcasting
        half = np.asarray(angle, float) / 2
        turn, sine = np.zeros((*half.shape, 4)), np.sin(half)
        turn[..., 0] = np.cos(half)
        for index, share in enumerate(np.asarray(axis).tolist(), start=1):
            if share:
                turn[..., index] = share * sine
        return turn
    half = np.asarray(angle, float)[..., None] / 2
    vector = np.sin(half) * np.asarray(axis)
    turn = np.empty((*vector.shape[:-1], 4))
    turn[..., :1], turn[..., 1:] = np.cos(half), vector
    return turn


def multiply(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """The product, in the order of matrices: the last is applied to a vector first."""
    product = first
    for other in others:
        # A quaternion is a pair of complex numbers, which takes four array products in place of sixteen.
        p, q = np.ascontiguousarray(product, float).view(complex), np.ascontiguousarray(other, float).view(complex)
        a, b, c, d = p[..., 0], p[..., 1], q[..., 0], q[..., 1]
        head = a * c - b * d.conj()
        pair = np.empty((*np.shape(head), 2), complex)
        pair[..., 0], pair[..., 1] = head, a * d + b * c.conj()
        product = pair.view(float)
    return product


def inverse(turn: np.ndarray) -> np.ndarray:
    return turn * (1.0, -1.0, -1.0, -1.0)


def rotate(turn: np.ndarray, vector: ArrayLike) -> np.ndarray:
    points = np.asarray(vector, float)
    pure = np.zeros((*points.shape[:-1], 4))
    pure[..., 1:] = points
    return multiply(turn, pure, inverse(turn))[..., 1:]


def yaw_pitch_roll(yaw: ArrayLike, pitch: ArrayLike, roll: ArrayLike) -> np.ndarray:
    """About z, then the turned y, then the turned x. Positive is to the left, nose down, and left side up."""
    return multiply(about(Z, yaw), about(Y, pitch), about(X, roll))


def unit(vector: np.ndarray) -> np.ndarray:
    """`vector` at length one; a zero vector stays zero."""
    return vector / np.maximum(length(vector), 1e-12)[..., None]


def length(vector: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vector, vector))


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def between(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The shortest turn that takes the direction `start` to `end`."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    turn = np.concatenate([1 + dot(start, end)[..., None], np.cross(start, end)], axis=-1)
    opposite = turn[..., 0] < 1e-12
    if opposite.any():
        flipped = start[opposite]
        turn[opposite, 1:] = np.cross(flipped, np.eye(3)[np.abs(flipped).argmin(axis=-1)])
    return unit(turn)


def angle_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of the shortest turn from one rotation to another."""
    return 2 * np.arccos(np.minimum(np.abs(dot(a, b)), 1))


def mean(turns: np.ndarray) -> np.ndarray:
    """Over the first axis, whatever their signs."""
    return np.linalg.eigh(np.einsum("f...i,f...k->...ik", turns, turns))[1][..., -1]


def frame(up: np.ndarray, forward: np.ndarray) -> np.ndarray:
    """The turn that takes z along `up`, and x as near to `forward` as it then can be."""
    up = unit(up)
    tilt = between(Z, up)
    x = rotate(tilt, X)
    return multiply(about(up, np.arctan2(dot(np.cross(x, forward), up), dot(x, forward))), tilt)


def mix(start: np.ndarray, end: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Part of the short way from one turn to another."""
    end = np.where(dot(start, end)[..., None] < 0, -end, end)
    return unit(start + share[..., None] * (end - start))


def wrap(angle: ArrayLike) -> np.ndarray:
    """The same direction, between -pi and pi."""
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi
