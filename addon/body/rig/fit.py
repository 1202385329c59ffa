"""A measured rig, placed in the world: its body, its mark, and the channels that give it a pose."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import some
from ..body import Body, Mark, Poses
from ..keys.channel import Channel
from ..rotation import Z, between, inverse, multiply, rotate
from .drives import Drive
from .measure import Figure
from .rigify import Knee
from .turns import from_matrix, in_mode, rotation_path

# What thinning may cost. Several channels add up at a foot, so each gets a part of its 0.15 mm in 0.85 m.
FOOT_SLACK = 0.06e-3 / 0.85  # of the leg's length
FREE_SLACK = math.radians(0.15)
LEVERS = {"shin": 0.6, "foot": 0.3, "toe": 0.12}  # from a joint to the tip of the toe, in leg lengths; else 1


@dataclass(frozen=True, eq=False)
class Fit:
    figure: Figure
    drives: list[Drive]
    matrix: np.ndarray  # (4, 4): the object's, of uniform scale
    modes: dict[str, str]  # each driven bone's rotation mode
    fixed: list[Channel]  # switches, and rest values for whatever arrived posed
    knees: dict[Knee, float]  # Rigify's, with their bones' IK Stretch
    floor_at_origin: bool

    @cached_property
    def scale(self) -> float:
        """Negative for a mirrored object."""
        return float(np.cbrt(np.linalg.det(self.matrix[:3, :3])))

    @cached_property
    def body(self) -> Body:
        return self.figure.body.scaled(abs(self.scale))

    @cached_property
    def mark(self) -> Mark:
        """A rig that leans or lies is stood up about its origin."""
        turn = self.matrix[:3, :3] / self.scale
        forward, _, up = (turn @ self.figure.frames[0]).T
        forward, floor = rotate(between(up, Z), np.array([forward, turn @ self.figure.floor * abs(self.scale)]))
        x, y, z = (self.matrix[:3, 3] + floor * (1, 1, not self.floor_at_origin)).tolist()
        return Mark((x, y, z), math.atan2(forward[1], forward[0]))

    def channels(self, poses: Poses) -> list[Channel]:
        posed = _Kinematics(self.body, poses)
        from_world = inverse(from_matrix(self.matrix[:3, :3] / self.scale))
        channels = []
        for drive in self.drives:
            if drive.location_axes is not None:
                slack = FOOT_SLACK if drive.bears_feet else FREE_SLACK / 4
                values = self._shift(drive, posed) @ drive.location_axes
                channels.append(Channel(drive.bone, "location", values, slack * self.figure.body.leg_length))
            if drive.turn is not None:
                if drive.carrier and drive.inherits:
                    turns = posed.relative(drive.joint, drive.carrier)
                else:
                    turns = multiply(from_world, posed.turn(self.body.skeleton.index[drive.joint]))
                mode = self.modes[drive.bone]
                slack = FOOT_SLACK / LEVERS.get(drive.joint[:-2], 1) if drive.bears_feet else FREE_SLACK
                channels.append(Channel(drive.bone, rotation_path(mode), in_mode(turns @ drive.turn, mode),
                                        slack / 2 if mode in ("QUATERNION", "AXIS_ANGLE") else slack))
        return channels + [knee.channel(poses, stretch) for knee, stretch in self.knees.items()] + self.fixed

    def _shift(self, drive: Drive, posed: "_Kinematics") -> np.ndarray:
        """How far the bone's head must move from where its parent leaves it, along the armature's axes at rest."""
        points, frames, size = self.figure.points, self.figure.frames, abs(self.scale)
        joint, sign = self.body.skeleton.index[drive.joint], math.copysign(1, self.scale)
        head = posed.position(joint) + rotate(posed.turn(joint), (drive.head - points[joint]) @ frames[joint] * size)
        if drive.carrier is None:
            return (head - self.matrix[:3, 3]) @ np.linalg.inv(self.matrix[:3, :3]).T - sign * drive.head
        carrier = self.body.skeleton.index[drive.carrier]
        local = rotate(inverse(posed.turn(carrier)), head - posed.position(carrier))
        return sign * (local @ frames[carrier].T / size + points[carrier] - drive.head)


class _Kinematics:
    """Forward kinematics for only the joints that are asked for, with one row for a joint that never moves."""

    def __init__(self, body: Body, poses: Poses) -> None:
        self._offsets, self._skeleton = body.offsets, body.skeleton
        moves = (poses.rotations[0] != poses.rotations[-1]).any(axis=1).tolist()  # which settles it for most that do
        self._local = [turns if moving or some(turns[1:] != turns[:-1]) else turns[:1]
                       for turns, moving in zip(poses.rotations.transpose(1, 0, 2), moves, strict=True)]
        self._turns = {0: self._local[0]}
        self._positions = {0: poses.hips}

    def turn(self, joint: int) -> np.ndarray:
        if joint not in self._turns:
            self._turns[joint] = multiply(self.turn(self._skeleton.parents[joint]), self._local[joint])
        return self._turns[joint]

    def position(self, joint: int) -> np.ndarray:
        if joint not in self._positions:
            parent = self._skeleton.parents[joint]
            self._positions[joint] = self.position(parent) + rotate(self.turn(parent), self._offsets[joint])
        return self._positions[joint]

    def relative(self, joint: str, carrier: str) -> np.ndarray:
        index, lineage = self._skeleton.index, self._skeleton.lineage
        if lineage[joint][1:2] == (carrier,):
            return self._local[index[joint]]
        up = [inverse(self._local[index[name]]) for name in lineage[carrier] if name not in lineage[joint]]
        down = [self._local[index[name]] for name in lineage[joint][::-1] if name not in lineage[carrier]]
        return multiply(*up, *down) if up or down else np.array([[1.0, 0, 0, 0]])
