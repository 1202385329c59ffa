"""Triangles (n, 3, 3) for what stands on the ground or is painted on it."""

import numpy as np

from ...body.plane import raised, unit
from ..arrays import quads, spans

WINDOWS_APART, WINDOW, SILL = 3.0, (1.5, 1.5), 1.0
Heights = np.ndarray | float


def walls(start: np.ndarray, end: np.ndarray, bottom: Heights, top: Heights) -> np.ndarray:
    """They face to the right. A height is one for all, one for each, or (2, n) for the starts and the ends."""
    low, high = (np.broadcast_to(each, (2, len(start))) for each in (bottom, top))
    return quads(raised(np.c_[start, end, end, start], np.c_[low[0], low[1], high[1], high[0]]))


def prism(ring: np.ndarray, bottom: float, top: float) -> np.ndarray:
    """Over a convex ring that goes round anticlockwise."""
    fan = np.c_[np.full(len(ring) - 2, ring[0]), ring[1:-1], ring[2:]]
    return np.r_[walls(ring, np.roll(ring, -1), bottom, top), raised(fan, top), raised(fan[:, ::-1], bottom)]


def windows(start: np.ndarray, end: np.ndarray, bottom: np.ndarray, top: np.ndarray, storey: float,
            most: int) -> np.ndarray:
    """In rows on walls. Where there would be more than `most`, each row is one band; and if still, there are none."""
    length = np.abs(end - start)
    rows = np.where(length > WINDOWS_APART, (top - bottom) // storey, 0).astype(int)
    columns = (length // WINDOWS_APART).astype(int).clip(1)
    width = np.full(len(start), WINDOW[0])
    if (rows * columns).sum() > most:
        columns, width, rows = np.ones_like(columns), length - 1.5, rows * (rows.sum() <= most)
    wall, index = spans(0, rows * columns)
    row, column = np.divmod(index, columns[wall])
    along = unit(end - start)[wall]
    middle = start[wall] + along * (length[wall] * (column + 0.5) / columns[wall] - 0.04j)
    sill = bottom[wall] + row * storey + SILL
    return walls(middle - along * width[wall] / 2, middle + along * width[wall] / 2, sill, sill + WINDOW[1])


def crown(place: complex, size: float) -> np.ndarray:
    """A tree's leaves, above head height."""
    turns = np.exp(2j * np.pi * (np.arange(7) + np.arange(5)[:, None] / 2) / 7 + 1j * place.real)
    rings = raised(place + size * np.array((0, 1.3, 1.8, 1.2, 0))[:, None] * turns,
                   2.5 + size * np.array((0, 0.4, 1.7, 3.1, 3.7))[:, None])
    after = np.roll(rings, -1, axis=1)
    return np.stack([rings[:-1], after[:-1], rings[1:], after[:-1], after[1:], rings[1:]], axis=2).reshape(-1, 3, 3)
