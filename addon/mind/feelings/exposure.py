"""Causes that last: a threat, and a neighbour's emotion. Each gives rates, in strength a second.

Lengths are in the receiver's reference metres, and places and velocities are complex. Arrays have a row for each pair
of a source and a receiver.
"""

import numpy as np

from .equations import EMOTIONS

ANGER, FEAR, SURPRISE = (EMOTIONS.index(name) for name in ("anger", "fear", "surprise"))

EARSHOT = 3.0  # a neighbour is felt fully at a third of this, and not at all beyond it
CAUGHT = 0.6  # the share of a neighbour's emotion that can be caught. Below 1, so that no group works itself up
USUAL = 0.5  # how much of a resting level counts: what a neighbour always feels is less news
CATCHING = 1.2  # for each unit of the gap that is left
UNNOTICED = 0.03  # a gap. Any stimulus halts fading, so a cause that has all but had its effect must stop

MENACING = 0.35  # anger
MENACE = 2.5  # for each unit of the gap between the neighbour's anger and one's fear
GLARE = 0.5  # the cosine within which an angry neighbour is turned to one

WARNING = 1.0  # seconds ahead that a collision is seen coming
NEAR_MISS = 0.7
ALARM = {FEAR: 4.0, SURPRISE: 5.0}  # on the point of being hit


def closeness(distance: np.ndarray) -> np.ndarray:
    return np.clip(1.5 * (1 - distance / EARSHOT), 0, 1)


def catching(levels: np.ndarray, resting: np.ndarray) -> np.ndarray:
    """The most of each emotion that a neighbour can catch from those who feel so."""
    return CAUGHT * (levels - (1 - USUAL) * resting)


def contagion(offered: np.ndarray, own: np.ndarray, distance: np.ndarray) -> np.ndarray:
    """(pairs, EMOTIONS). `offered` is the source's `catching`."""
    return CATCHING * _noticed(offered * closeness(distance)[:, None] - own)


def menace(anger: np.ndarray, heading: np.ndarray, own_fear: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The rate of fear. `offset` is from the source, whose anger and heading are given, to the receiver."""
    distance = np.abs(offset)
    glares = (anger > MENACING) & ((offset * np.exp(-1j * heading)).real > GLARE * distance)
    return MENACE * glares * _noticed(anger * closeness(distance) - own_fear)


def alarm(offset: np.ndarray, velocity: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """(pairs, EMOTIONS), from something of `radius` that moves at `velocity`, which is not zero."""
    speed = np.abs(velocity)
    along = offset * velocity.conj() / speed
    seconds, miss = np.maximum(along.real - radius, 0) / speed, np.maximum(np.abs(along.imag) - radius, 0)
    urgency = (along.real > 0) * np.maximum(1 - seconds / WARNING, 0) * np.maximum(1 - (miss / NEAR_MISS) ** 2, 0)
    return urgency[:, None] * [ALARM.get(column, 0.0) for column in range(len(EMOTIONS))]


def _noticed(gap: np.ndarray) -> np.ndarray:
    return gap * (gap > UNNOTICED)
