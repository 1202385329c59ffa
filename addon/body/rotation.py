"""Unit quaternions as arrays of shape (..., 4), ordered w, x, y, z. Angles are radians. Leading axes broadcast."""

from collections.abc import Iterable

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
    undone = np.negative(turn, dtype=float)
    undone[..., 0] = turn[..., 0]
    return undone


def rotate(turn: np.ndarray, vector: ArrayLike) -> np.ndarray:
    """`turn` times the vector times its inverse, in pairs of complex numbers as in `multiply`."""
    pair, points = np.ascontiguousarray(turn, float).view(complex), np.asarray(vector, float)
    a, b = pair[..., 0], pair[..., 1]
    x, yz = 1j * points[..., 0], points[..., 1] + 1j * points[..., 2]
    head, tail = a * x - b * yz.conj(), a * yz - b * x
    across = tail * a - head * b
    turned = np.empty((*across.shape, 3))
    turned[..., 0], turned[..., 1], turned[..., 2] = (head * a.conj() + tail * b.conj()).imag, across.real, across.imag
    return turned


def yaw_pitch_roll(yaw: ArrayLike, pitch: ArrayLike, roll: ArrayLike) -> np.ndarray:
    """About z, then the turned y, then the turned x. Positive is to the left, nose down, and left side up."""
    halves = [np.multiply(angle, share) for angle, share in ((yaw, 0.5), (pitch, 0.5), (roll, -0.5))]
    w, z, y, back = three_turns([np.cos(half) for half in halves], [np.sin(half) for half in halves])
    turn = np.empty((*np.shape(w), 4))
    turn[..., 0], turn[..., 1], turn[..., 2], turn[..., 3] = w, -back, y, z
    return turn


def three_turns(cosines: Iterable[np.ndarray], sines: Iterable[np.ndarray]) -> list[np.ndarray]:
    """The w, x, y and z of turns about x, then the turned y, then the turned z, from their half angles."""
    (c1, c2, c3), (s1, s2, s3) = cosines, sines
    w, x, y, z = c1 * c2, s1 * c2, c1 * s2, s1 * s2
    return [w * c3 - z * s3, x * c3 + y * s3, y * c3 - x * s3, z * c3 + w * s3]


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
