"""A crowd as the director is given it, in world units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .trails import Trails


@dataclass(frozen=True, eq=False)
class CrowdOrder:
    at: float  # seconds
    kind: Literal["GO", "FLEE", "STOP", "ROAM"]
    target: str = ""  # among the stage's targets
    place: str = ""  # a name, type or label, where there is no target
    share: float = 1.0  # of the crowd


@dataclass(frozen=True, eq=False)
class CrowdPlan:
    """Its members are those `keyed`, who are roles of the stage, and then those instanced at `marks` (n, 3)."""

    name: str
    seed: int
    centre: np.ndarray  # (3,), and the side in metres, of the square that it keeps to where there is no floor
    side: float
    keyed: list[str]
    marks: np.ndarray
    headings: np.ndarray  # of the instanced
    parties: np.ndarray  # for each member; those with the same number keep together
    speeds: np.ndarray  # for each member, in m/s
    goals: tuple[str, ...] = ()  # the places that errands lead to; without any, all
    orders: tuple[CrowdOrder, ...] = ()
    kept: Trails | None = None  # an earlier take of the instanced, which holds until `kept_until`
    kept_until: float = 0.0
