"""What one character's legs are told to do."""

from dataclasses import dataclass

import numpy as np

NOWHERE = -1


@dataclass(frozen=True)
class Order:
    """One character's row. The default is to stand."""

    target: int = NOWHERE  # a row of Whereabouts
    point: complex = 0j  # where to go, without a target
    to_point: bool = False
    on_curve: bool = False
    along: float = 0.0  # on the ruler of Curves
    curve_end: float = 0.0
    gap: float = 0.0
    bearing: float = np.nan  # a heading to take, with nowhere to go; never wrapped
    cruise: float = 0.0
    eases: bool = False  # slows on slopes, as one does whose speed was not set
    exit_speed: float = 0.0
    deadline: float = np.inf
    following: bool = False
    running: bool = False
    shuffling: bool = False  # goes to `point` in any direction, facing `bearing`
    height: float = np.nan  # of the floor at `point`, if that may be another storey


def shuffle(point: complex, heading: float, speed: float = 0.0) -> Order:
    """Careful steps to a point, backward or sideways if need be, facing `heading`. No speed means the usual one."""
    return Order(point=point, bearing=heading, cruise=speed, shuffling=True)
