"""Geometry on the ground. A place or a direction there is complex, x + yi, and a point is (..., 3)."""

import numpy as np
from numpy.typing import ArrayLike


def flat(points: np.ndarray) -> np.ndarray:
    """Points seen from above."""
    return points[..., 0] + 1j * points[..., 1]


def raised(places: np.ndarray | complex, heights: ArrayLike = 0.0) -> np.ndarray:
    """The points over places. The heights broadcast."""
    points = np.empty((*np.shape(places), 3))
    points[..., 0], points[..., 1], points[..., 2] = places.real, places.imag, heights
    return points


def xy(places: np.ndarray) -> np.ndarray:
    """(..., 2), as scipy takes them."""
    return np.stack([places.real, places.imag], axis=-1)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Positive where `b` points to the left of `a`."""
    return a.real * b.imag - a.imag * b.real


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.real * b.real + a.imag * b.imag


def unit(way: np.ndarray) -> np.ndarray:
    """Zero stays zero."""
    return way / np.maximum(np.abs(way), 1e-9)


def distances_along(line: np.ndarray) -> np.ndarray:
    """From the first place of a line to each."""
    return np.concatenate([[0], np.cumsum(np.abs(np.diff(line)))])


def nearest_share(start: np.ndarray, along: np.ndarray) -> np.ndarray:
    """The share of the way from `start` to `start + along` at which each segment is nearest to 0."""
    return np.minimum(np.maximum(-dot(start, along) / (dot(along, along) + 1e-12), 0), 1)


def nearest_to_zero(start: np.ndarray, along: np.ndarray) -> np.ndarray:
    """The place on each segment from `start` to `start + along` that is nearest to 0."""
    return start + along * nearest_share(start, along)


def crosses(ray: np.ndarray, start: np.ndarray, along: np.ndarray) -> np.ndarray:
    """Whether the segment from 0 to `ray` meets the one from `start` to `start + along`."""
    turn = cross(ray, along)
    sign, size = np.sign(turn), np.abs(turn)
    on_ray, on_segment = cross(start, along) * sign, cross(start, ray) * sign
    return (on_ray > 0) & (on_ray <= size) & (on_segment >= 0) & (on_segment <= size)


def outside_rectangle(own: np.ndarray, half: np.ndarray | complex) -> np.ndarray:
    """How far from a rectangle places are, given in its axes and from its centre. Zero inside it."""
    return np.hypot(np.maximum(np.abs(own.real) - half.real, 0), np.maximum(np.abs(own.imag) - half.imag, 0))


def braking_ahead(limits: np.ndarray, along: np.ndarray, braking: float) -> np.ndarray:
    """Speed limits at distances `along` a way, each lowered so that there is room to brake for those after it."""
    lost = 2 * braking * along
    return np.sqrt(np.minimum.accumulate((limits**2 + lost)[::-1])[::-1] - lost)
