"""The way on foot round a vehicle that stands."""

import numpy as np

from ...body.plane import raised
from ..places.place import MOVERS
from ..surface.mesh import NONE
from ..walkable import Walkable
from .box import CORNERS, Box

BERTH = 0.75  # metres from its body, which takes the walker out of the lane that it minds
LOOKS_AHEAD = np.linspace(0.4, 2.4, 6)


def heads_into(body: Box, places: np.ndarray, headings: np.ndarray) -> np.ndarray:
    ahead = places + np.exp(1j * headings) * LOOKS_AHEAD[:, None]
    return (body.away(ahead).min(axis=0) < 0.2) & (body.away(places) > 0)


def way_round(body: Box, place: complex, heading: float, height: float, walkable: Walkable) -> list[complex]:
    """The corners to pass, on the nearer side that is all floor for walkers. Empty if there is no such side."""
    corners = body.at(CORNERS.real * (body.half.real + BERTH) + 1j * CORNERS.imag * (body.half.imag + BERTH))
    seen = (corners - place) * np.exp(-1j * heading)
    sides = [[nth for nth in seen.real.argsort() if seen[nth].imag * side > 0 and seen[nth].real > 0]
             for side in (1, -1)]
    floor = walkable.terrain().clearance(MOVERS["pedestrian"].radius)
    for side in sorted(filter(None, sides), key=lambda side: np.abs(seen[side].imag).max()):
        way = np.r_[place, corners[side]]
        steps = np.linspace(way[:-1], way[1:], 7)[1:].ravel()
        found = floor.find(raised(steps, height))
        if ((found.cell != NONE) & (np.abs(found.height - height) < 0.4)).all():
            return corners[side].tolist()
    return []
