"""One dog's measurements."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from ..body import Body
from ..skeleton import SIDES, Skeleton
from .skeleton import DOG


@dataclass(frozen=True, eq=False)
class DogBody(Body):
    """Offsets are those of its stand. Its place is midway between hips and shoulders, and its "ankle" the hind paw."""

    skeleton: ClassVar[Skeleton] = DOG

    nose: float  # ahead of the hips
    seat: float  # the height of the hip joints when it sits
    tail_radius: float

    def standing(self, joint: str) -> np.ndarray:
        """From the floor under the hips."""
        from_hips = np.sum([self.offset(above) for above in DOG.lineage[joint]], axis=0)
        return np.add(from_hips, (0, 0, self.leg_length + self.ankle_height))

    def middle(self, joint: str) -> np.ndarray:
        """Where it stands, as the mean of both sides."""
        return np.mean([self.standing(f"{joint}.{side}") for side in SIDES], axis=0)

    @cached_property
    def leg_length(self) -> float:
        """The height of the hips above the hind paws."""
        return -sum(float(self.offset(f"{joint}.{side}")[2]) for joint in ("shin", "foot", "toe") for side in SIDES) / 2

    @cached_property
    def trunk_length(self) -> float:
        return float(self.middle("upper_arm")[0])

    @property
    def overhang(self) -> float:
        return max(self.nose - self.trunk_length / 2 - 0.25 * self.leg_length, 0.0)

    @property
    def eyes_above_hips(self) -> float:
        return float(self.standing("head")[2] - self.standing("hips")[2]) + 0.1 * self.leg_length

    def scaled(self, factor: float) -> Self:
        return replace(super().scaled(factor), nose=self.nose * factor, seat=self.seat * factor,
                       tail_radius=self.tail_radius * factor)
