"""One character's measurements on the standard skeleton, and poses of it. Lengths are in world units."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from . import rotation
from .plane import flat, raised
from .skeleton import HUMAN, Skeleton


@dataclass(frozen=True, eq=False)
class Body:
    skeleton: ClassVar[Skeleton] = HUMAN

    # (joints, 3): each joint from its parent, in the neutral pose. `hips` lies midway between the two thigh joints and
    # has no offset. The segments of legs, arms and fingers (thumbs aside) point straight down: (0, 0, -length).
    # Left and right may differ.
    offsets: np.ndarray
    ankle_height: float  # of the `foot` joint above the sole
    heel_length: float  # from under the ankle back to where the heel meets the ground
    toe_length: float  # from the `toe` joint to the tip; 0 where the foot is rigid and `toe` is the tip of its sole
    foot_width: float
    arm_spread: float  # degrees that a hanging arm must swing outward to clear the skin of the trunk and thighs
    # From the head joint: the tip of the nose forward and up, and the head's half width. None without a skin.
    face: tuple[float, float, float] | None = field(default=None, kw_only=True)

    @property
    def kind(self) -> str:
        return self.skeleton.kind

    @property
    def overhang(self) -> float:
        """How much farther ahead of its place it reaches than a person of its size does."""
        return 0.0

    @property
    def eyes_above_hips(self) -> float:
        return 0.82 * self.leg_length

    def offset(self, joint: str) -> np.ndarray:
        return self.offsets[self.skeleton.index[joint]]

    def scaled(self, factor: float) -> Self:
        return replace(
            self, offsets=self.offsets * factor, ankle_height=self.ankle_height * factor,
            heel_length=self.heel_length * factor, toe_length=self.toe_length * factor,
            foot_width=self.foot_width * factor,
            face=self.face and (self.face[0] * factor, self.face[1] * factor, self.face[2] * factor))

    @cached_property
    def leg_length(self) -> float:
        """Hip to knee to ankle, as the mean of both legs."""
        return sum(float(rotation.length(self.offset(j))) for j in ("shin.L", "foot.L", "shin.R", "foot.R")) / 2


@dataclass(frozen=True)
class Mark:
    """Where a character stands before it moves."""

    position: tuple[float, float, float]  # in the world: under the hips, level with the soles
    heading: float  # radians about z, from the world's +x to the way it faces


@dataclass(frozen=True, eq=False)
class Poses:
    hips: np.ndarray  # (frames, 3) in the world
    rotations: np.ndarray  # (frames, joints, 4): each joint relative to its parent, and `hips` to the world

    def __getitem__(self, frames: slice | np.ndarray) -> "Poses":
        return Poses(self.hips[frames], self.rotations[frames])


def forward_kinematics(body: Body, poses: Poses) -> tuple[np.ndarray, np.ndarray]:
    """World positions (frames, joints, 3) and world rotations (frames, joints, 4)."""
    positions, turns = [poses.hips], [poses.rotations[:, 0]]
    for joint, parent in enumerate(body.skeleton.parents[1:], start=1):
        positions.append(positions[parent] + rotation.rotate(turns[parent], body.offsets[joint]))
        turns.append(rotation.multiply(turns[parent], poses.rotations[:, joint]))
    return np.stack(positions, axis=1), np.stack(turns, axis=1)


def moved(poses: Poses, place: complex | np.ndarray, heading: float | np.ndarray) -> Poses:
    """Turned about the origin, and then carried to `place`."""
    ground = flat(poses.hips) * np.exp(1j * heading) + place
    rotations = poses.rotations.copy()
    rotations[:, 0] = rotation.multiply(rotation.about(rotation.Z, heading), rotations[:, 0])
    return Poses(raised(ground, poses.hips[:, 2]), rotations)
