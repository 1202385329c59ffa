"""A BVH file's own skeleton in motion."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...body import rotation
from ...body.rig.bones import Bones
from ..cleanup.options import Cleanup
from ..cleanup.resample import FARTHEST, resample
from ..raw import RawTrack
from .parse import Bvh, Fault, Joint

LEAD_IN = np.radians(25), 4.0  # a first frame that jumps by this, and by so many times the next steps, is no motion


@dataclass(frozen=True, eq=False)
class Moving:
    joints: list[Joint]
    offsets: np.ndarray  # (frames, joints, 3) from each parent
    turns: np.ndarray  # (frames, joints, 4) relative to each parent

    @cached_property
    def world(self) -> tuple[np.ndarray, np.ndarray]:
        """The places and rotations in the file's world."""
        places, turns = self.offsets.copy(), self.turns.copy()
        parents = np.array([joint.parent for joint in self.joints])
        depths: list[int] = []
        for joint in self.joints:
            depths.append(depths[joint.parent] + 1 if joint.parent >= 0 else 0)
        for depth in range(1, max(depths) + 1):
            rows = np.flatnonzero(np.equal(depths, depth))
            above = turns[:, parents[rows]]
            places[:, rows] = places[:, parents[rows]] + rotation.rotate(above, places[:, rows])
            turns[:, rows] = rotation.multiply(above, turns[:, rows])
        return places, turns

    def posed(self, turns: np.ndarray) -> "Moving":
        """One frame with these (joints, 4), and the usual offsets."""
        return replace(self, offsets=self._usual_offsets[None], turns=turns[None])

    @cached_property
    def _usual_offsets(self) -> np.ndarray:
        return np.median(self.offsets[::len(self.offsets) // 50 + 1], axis=0)

    def bones(self) -> Bones:
        """As it stands in its first frame."""
        matrices = np.tile(np.eye(4), (len(self.joints), 1, 1))
        matrices[:, :3, 3] = self.world[0][0]
        parents = {joint.name: self.joints[joint.parent].name if joint.parent >= 0 else None for joint in self.joints}
        return Bones(parents, matrices, frozenset(joint.name for joint in self.joints if not joint.is_end))


def lead_in(bvh: Bvh) -> np.ndarray | None:
    """The (joints, 4) of a first frame that is a reference pose, as many converters put there."""
    if len(bvh.values) < 3 or not (np.abs(bvh.values[:5]) < FARTHEST).all():
        return None
    turns = _turns(bvh.joints, bvh.values[:5])
    steps = rotation.angle_between(turns[1:], turns[:-1])
    jumps = steps[0].max() > LEAD_IN[0] and steps[0].sum() > LEAD_IN[1] * steps[1:].sum(axis=1).max()
    return turns[0] if jumps and bvh.frame_time < 0.1 else None


def in_motion(bvh: Bvh, skipped: int, times: np.ndarray, cleanup: Cleanup) -> Moving:
    """At these times from the first frame that is not `skipped`."""
    values = bvh.values[skipped:]
    clock = (np.arange(len(values)) + skipped) * bvh.frame_time
    whole = (np.abs(values) < FARTHEST).all(axis=1)
    if not whole.any():
        raise Fault("has no frame in which every value is a number")
    values, clock = values[whole], clock[whole]
    turning = [row for row, joint in enumerate(bvh.joints) if joint.rotation]
    shifts = [(row, axis, column) for row, joint in enumerate(bvh.joints) for axis, column in joint.position]
    # A position stands in for the offset, except where an exporter writes zeros for "no change".
    shifts = [(row, axis, column) for row, axis, column in shifts if bvh.joints[row].parent < 0 or
              values[:, [each for _, each in bvh.joints[row].position]].any()]

    def read(samples: np.ndarray, are_turns: bool) -> np.ndarray:
        found = resample(RawTrack(clock, samples), times + clock[0], cleanup, are_turns)
        assert found is not None
        return found

    offsets = np.tile([joint.offset for joint in bvh.joints], (len(times), 1, 1))
    turns = np.tile(rotation.IDENTITY, (len(times), len(bvh.joints), 1))
    if shifts:
        rows, axes, columns = map(list, zip(*shifts, strict=True))
        offsets[:, rows, axes] = read(values[:, columns], False)
    if turning:
        turns[:, turning] = read(_turns([bvh.joints[row] for row in turning], values), True).reshape(len(times), -1, 4)
    return Moving(bvh.joints, offsets, turns)


def _turns(joints: list[Joint], values: np.ndarray) -> np.ndarray:
    """(frames, joints, 4). The channel that is listed first is applied last."""
    turns = np.tile(rotation.IDENTITY, (len(values), len(joints), 1))
    orders: dict[tuple[int, ...], list[int]] = {}
    for row, joint in enumerate(joints):
        if joint.rotation:
            orders.setdefault(tuple(axis for axis, _ in joint.rotation), []).append(row)
    for order, rows in orders.items():
        turns[:, rows] = rotation.multiply(*(
            rotation.about(np.eye(3)[axis], np.radians(values[:, [joints[row].rotation[place][1] for row in rows]]))
            for place, axis in enumerate(order)))
    return turns
