"""The way round a loose thing at rest, which is no wall of the set, and may be too wide for a dodge."""

import cmath
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import crosses
from ...world.avoidance.detour import SPACING, clearance, line
from .scenery import Layout

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
BERTH = 0.5
NARROW = 0.3  # a corner nearer than this to a wall leaves no way
_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


def skirt(actor: "Actor", thing: int, way: complex, layout: Layout | None) -> float:
    """The angle from `way`, which leads to the goal, to the better corner of the thing's box. 0 if it is not met."""
    world, size = actor.world, actor.size
    axes, half = cmath.rect(1, world.yaw[thing]), complex(world.half[thing])
    centre = (complex(world.place[thing]) - actor.place) / axes
    way /= axes
    # Neither the walker nor its goal may be inside the box that it goes round.
    outside = (max(abs(end.real) - half.real, abs(end.imag) - half.imag) for end in (centre, centre - way))
    berth = min(BERTH * size, *(0.9 * each for each in outside))
    corners = centre + _CORNERS.real * (half.real + berth) + 1j * _CORNERS.imag * (half.imag + berth)
    if berth <= 0 or not crosses(np.array(way), corners, np.roll(corners, -1) - corners).any():
        return 0.0
    angles = np.angle(corners / way)
    facing = cmath.rect(1, actor.heading) / axes

    def cost(nth: int) -> float:
        corner = corners[nth]
        length = abs(corner) + abs(way - corner) + 0.5 * size * abs(cmath.phase(corner / facing))
        if layout is None:
            return length
        places = line(np.array([actor.place, actor.place + corner * axes]), SPACING * size)
        clear = clearance(layout.walls, places, np.full(len(places), actor.floor))
        return length + 100 * size * (clear[-1] < NARROW * size or not clear.all())

    return float(angles[min(int(angles.argmin()), int(angles.argmax()), key=cost)])
