"""Where streams block each other, as at a door, they take turns: one presses on, and the other stands back.

Whose turn it is follows from the direction of each one's goal and from the time, so a whole stream agrees unasked.
"""

import numpy as np

from ...body.plane import unit

JAMMED = 1.0  # seconds without getting nearer
CYCLE = 50.0  # seconds in which every direction has its turn
MAKES_ROOM = 1.1  # metres
STANDS_BACK = 0.35  # m/s


def precedence(to_goal: np.ndarray, time: float) -> np.ndarray:
    """From -1 to 1."""
    return (unit(to_goal) * np.exp(-1j * (2 * np.pi * time / CYCLE + 0.4))).real.astype(np.float32)


def take_turns(offset: np.ndarray, their_way: np.ndarray, their_lead: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For jammed walkers: the velocity by which each stands back, or 0, and whether it presses on instead.

    `their_lead` is each neighbour's precedence less the walker's own.
    """
    distance = np.abs(offset) + 1e-6
    opposed = (their_way.real < 0.3) & (their_way != 0) & (distance < MAKES_ROOM)
    toward_me = -offset * their_way.conj() / distance  # in the other's axes
    is_in_the_way = opposed & (their_lead > 0.3) & (toward_me.real > -0.3)
    aside = their_way * (0.5 + 1j * np.where(toward_me.imag < 0, -1, 1))
    back = (aside * is_in_the_way * (MAKES_ROOM - distance)).sum(axis=0)
    return STANDS_BACK * unit(back), (back == 0) & (opposed & (their_lead < -0.3)).any(axis=0)
