"""Eyes, brows and lips, laid on the face as thin closed shapes. Lengths are in millimetres."""

import numpy as np

from .head import add_to_head, on_face
from .surface import Cage, Paint, Surface

_EYE_Y, _EYE_Z = 33.0, 1623.0


def left_eye() -> Surface:
    cage = Cage()
    across = _stations(10)
    y, middle, opening = _EYE_Y + 17 * across, _EYE_Z - 1 + 1.2 * across, (1 - across**2) ** 0.62
    lid = middle + 11.5 * opening
    _add_patch(cage, y, middle - 8.5 * opening, lid, 0.7, Paint.WHITE)
    _add_disc(cage, _EYE_Y - 0.8, _EYE_Z + 1.2, 9.8, 1.7, Paint.IRIS)
    _add_disc(cage, _EYE_Y - 0.8, _EYE_Z + 1.2, 5.4, 2.9, Paint.PUPIL)
    _add_disc(cage, _EYE_Y + 2.6, _EYE_Z + 4.8, 1.8, 3.4, Paint.WHITE, stations=4)
    _add_patch(cage, y + 0.6 * across + 0.5, lid - 1.2, lid + 1.2 + 0.6 * across, 2.7, Paint.PUPIL)

    y, arch = _EYE_Y + 2 + 21 * across, 1651 - 4.5 * (across + 0.05) ** 2
    half = (3.3 - 1.1 * across) * (1 - across**2) ** 0.25
    _add_patch(cage, y, arch - half, arch + half, 1.6, Paint.HAIR)
    return cage.surface()


def mouth() -> Surface:
    cage = Cage()
    across = _stations(12)
    smile, fullness = 1556.5 + 5 * across**2, 1 - across**2
    bow = 4.2 * fullness - 1.0 * np.exp(-np.square(across / 0.15))
    _add_patch(cage, 23 * across, smile - 0.2, smile + bow + 0.2, 1.5, Paint.LIPS)
    _add_patch(cage, 23 * across, smile - 6.5 * fullness - 0.2, smile + 0.2, 1.7, Paint.LIPS)
    _add_patch(cage, 24.5 * across, smile - 0.7, smile + 0.7, 1.9, Paint.IRIS)
    return cage.surface()


def _stations(count: int) -> np.ndarray:
    """From nearly -1 to nearly 1, closer together at the ends, where outlines turn."""
    return -np.cos(np.pi * (np.arange(count) + 0.5) / count)


def _add_disc(cage: Cage, y: float, z: float, radius: float, lift: float, paint: Paint, stations: int = 8) -> None:
    across = _stations(stations)
    half = radius * np.sqrt(1 - across**2)
    _add_patch(cage, y + radius * across, z - half, z + half, lift, paint)


def _add_patch(cage: Cage, y: np.ndarray, lower: np.ndarray, upper: np.ndarray, lift: float, paint: Paint) -> None:
    outline = np.concatenate([y, y[::-1]]), np.concatenate([lower, upper[::-1]])
    cage.tube([add_to_head(cage, on_face(*outline, depth)) for depth in (-1.5, lift)], paint)
