"""Groups that walk together: abreast where there is room, and waiting for whoever falls behind."""

import numpy as np

from ...body.plane import unit
from ..arrays import spans, summed

ABREAST = 0.62  # metres from one to the next
WIDEST = 3  # more than this walk in several ranks
RANK = 0.9


def keep_together(group: np.ndarray, place: np.ndarray, way: np.ndarray, speed: np.ndarray,
                  is_open: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The directions and speeds that bring members to their places. `is_open` is false beside a wall."""
    _, group, count = np.unique(group, return_inverse=True, return_counts=True)
    forward = unit(summed(group, way, len(count)))[group]
    own = (place - (summed(group, place, len(count)) / count)[group]) * forward.conj()
    slowest = np.full(len(count), np.inf)
    np.minimum.at(slowest, group, speed)

    # Places are dealt from right to left as the members stand, so that nobody has to cross over.
    nth = np.empty(len(group), int)
    order = np.lexsort((own.imag, group))
    nth[order] = spans(0, count)[1]
    ranks = -(-count[group] // WIDEST)
    slot = 1j * ABREAST * (nth // ranks)
    slot -= (summed(group, slot, len(count)) / count)[group]
    lead = np.sign(own.real) * np.maximum(np.abs(own.real) - RANK * (ranks - 1) / 2, 0)
    aside = np.clip(0.6 * (slot - own).imag, -0.5, 0.5) * is_open
    return unit(way + 1j * forward * aside), slowest[group] * np.clip(1 - 0.5 * lead, 0.1, 1.25)
