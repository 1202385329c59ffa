"""Everyone and everything that may move, as discs on the ground. Places are complex: x + yi."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..whereabouts import HIPS

if TYPE_CHECKING:
    from ..director import Director

# Reference metres.
BODY = 0.25  # a radius, with the swing of the arms
MOST_DISCS = 12


class Bodies:
    """A person is one disc, and a thing a row of them. Arrays have an entry for each disc, the cast's first."""

    def __init__(self, director: "Director") -> None:
        stage, world = director.stage, director.world
        self._world, self._things = world, director.props.things
        discs = [(row, 0j, BODY * role.scale.size + 0.5 * role.body.overhang, HIPS * role.scale.size)
                 for row, role in enumerate(stage.roles)]
        for name, target in stage.targets.items():
            row, kind = world.rows[name], stage.props[name].kind if name in stage.props else None
            # A door is opened, or else it was meant to be walked through.
            is_loose = kind == "portable" or (len(target.place) > 1 and kind != "door")
            if target.kind == "person":
                discs.append((row, 0j, BODY * target.size, HIPS * target.size))
            elif target.kind == "solid" and is_loose:
                discs += [(row, offset, radius, target.half_height) for offset, radius in _cover(target.half)]
        self.row, self._offset, self.radius, self.half_height = map(np.array, zip(*discs, strict=True))
        self.is_person = np.array([world.targets[row].kind == "person" for row in self.row])

    def now(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Places, velocities, and which discs count: what is in someone's hand does not."""
        world, row = self._world, self.row
        held = [thing.row for thing in self._things.values() if thing.holder]
        counts = ~np.isin(row, held) if held else np.ones(len(row), bool)
        return world.place[row] + self._offset * np.exp(1j * world.yaw[row]), world.velocity[row], counts


def _cover(half: complex) -> list[tuple[complex, float]]:
    long, short = max(half.real, half.imag), min(half.real, half.imag)
    count = min(math.ceil(long / max(short, 1e-6)), MOST_DISCS)
    axis, share = (1 if half.real >= half.imag else 1j), long / max(count, 1)
    return [(axis * (share * (2 * nth + 1) - long), math.hypot(short, share)) for nth in range(count)]
