"""The sides and tops of boxes, by which they are sat on, climbed and pushed."""

import cmath
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import raised
from ...body.rotation import Z

if TYPE_CHECKING:
    from ..actor import Actor

PALM_GAP = 0.012  # reference metres that keep a flat hand out of what it lies on


@dataclass(frozen=True)
class Face:
    """One upright side of a box."""

    middle: complex
    inward: complex
    half_width: float
    depth: float  # of the box behind it
    top: float

    @classmethod
    def nearest(cls, actor: "Actor", row: int) -> "Face":
        world = actor.world
        thing = next((thing for thing in actor.props.things.values() if thing.row == row), None)
        axis = cmath.rect(1, world.yaw[row])
        centre, half = complex(world.place[row]), complex(world.half[row])
        top = world.height[row] + world.targets[row].half_height
        if thing:  # its box takes in its children
            at = thing.placement
            x, y, z = (thing.prop.extent(at.turn, way) for way in (raised(axis), raised(1j * axis), Z))
            centre, half, top = at.place, complex(x, y), at.position[2] + z
        sides = [(out * axis, half.real, half.imag) for out in (1, -1)]
        sides += [(out * 1j * axis, half.imag, half.real) for out in (1, -1)]
        outward, reach, across = max(sides, key=lambda side: ((actor.place - centre) / side[0]).real - side[1])
        return cls(centre + reach * outward, -outward, across, 2 * reach, float(top))

    def abreast(self, place: complex, margin: float) -> complex:
        """The point on it that is nearest to `place`, and no nearer than `margin` to a corner."""
        spare = max(self.half_width - margin, 0)
        return self.middle + 1j * self.inward * min(max(((place - self.middle) / self.inward).imag, -spare), spare)

    @property
    def corners(self) -> np.ndarray:
        """Of the box's top."""
        left = 1j * self.half_width
        return self.middle + self.inward * np.array([left, -left, self.depth - left, self.depth + left])
