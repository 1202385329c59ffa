"""Recorded motion on the standard body. Lengths are reference metres, from a mark at the origin that faces +x."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses, moved
from ...body.easing import smoothstep
from ...body.plane import flat
from ...body.rotation import Y, Z
from ...body.skeleton import FINGERS, INDEX
from .. import signals
from ..gait import LEG, reference_body
from .feet import RATE, blurred, planting, retarget, soles

ON_MARK, ASKEW = 0.6, np.radians(60)  # a clip that starts further from its rig's rest is played from where it starts
ON_FLOOR = 0.025, 0.12  # soles that miss the floor by between these show where it really is
SAME_POSE = np.radians(20)  # a clip is a loop if no joint ends further than this from where it began
STEPPED = 0.25  # feet that end nearer than this to the mark have only changed their stance
TRAVELLING = 0.5  # m/s at which a clip runs on through its fade, where a slower one comes to rest
LAST_STEP = 0.5  # seconds that show how a clip is going as it ends
HEALING = 0.35  # seconds on each side of a seam that share out the difference


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    body: Body
    poses: Poses  # evenly spaced, from the first moment to the last; at least two
    seconds: float
    joints: np.ndarray  # (joints,): those that it moves. Fingers that its rig lacks are left to the character
    cyclic: bool = False  # known to be a loop, however badly its ends match

    @classmethod
    def of(cls, name: str, body: Body, poses: Poses, seconds: float, mark: Mark, boned: Container[str] = INDEX,
           origin_height: float = 0.0) -> "Clip":
        """From poses in the world. The floor is at the mark or at the rig's origin, whichever the feet come nearer."""
        size, body = body.leg_length / LEG, reference_body(body)
        poses = moved(Poses((poses.hips - mark.position) / size, poses.rotations), 0j, -mark.heading)
        start, facing = complex(*poses.hips[0, :2]), float(yaw_of(poses.rotations[0, 0]))
        way = complex(*poses.hips[-1, :2]) - start
        if abs(way) > ON_MARK and abs(rotation.wrap(np.angle(way) - facing)) < ASKEW / 4:
            facing = float(np.angle(way))  # the hips of a walker swing about the way that it goes
        if abs(start) > ON_MARK or abs(facing) > ASKEW:
            poses = moved(moved(poses, -start, 0.0), 0j, -facing)
        lowest = float(np.percentile(soles(body, poses)[..., 2].min(axis=(1, 2)), 10))
        floor = min(0.0, (origin_height - mark.position[2]) / size, key=lambda height: abs(height - lowest))
        floor = lowest if ON_FLOOR[0] < abs(lowest - floor) < ON_FLOOR[1] else floor
        joints = np.array([joint in boned or not joint.startswith(FINGERS) for joint in INDEX])
        return cls(name, body, Poses(poses.hips - floor * Z, poses.rotations), seconds, joints)

    @cached_property
    def mismatch(self) -> float:
        """The most by which a joint's last pose differs from its first, in radians."""
        first, last = self.poses.rotations[[0, -1], 1:]
        return float(rotation.angle_between(first, last).max())

    @property
    def is_loop(self) -> bool:
        return self.cyclic or self.mismatch < SAME_POSE

    @cached_property
    def travel(self) -> tuple[complex, float]:
        """Where one round leaves the mark, and how far it turns it."""
        ends = self.poses[np.array([0, -1])]
        turn = float(rotation.wrap(np.diff(yaw_of(ends.rotations[:, 0])))[0])
        hips = flat(ends.hips)
        feet = soles(self.body, ends)[:, :, 0, :2].mean(axis=1) @ (1, 1j) + self.body.heel_length
        if self.is_loop:
            turn *= abs(turn) > np.radians(10)
            way = complex(hips[1] - hips[0] * np.exp(1j * turn))
            return way * (abs(way) > 0.05), turn
        if self._facing is not None:
            return complex(hips[1]), float(self._facing[-1])
        turn *= abs(turn) > ASKEW
        return complex(feet[1]) * bool(abs(feet[1] - feet[0]) > STEPPED and abs(hips[1] - hips[0]) > STEPPED), turn

    @cached_property
    def _facing(self) -> np.ndarray | None:
        """The mark's heading in each pose, of a clip that breaks off in mid-stride and so goes on as it was going."""
        span = min(LAST_STEP, self.seconds)
        onward = complex(*np.diff(self.at(np.array([self.seconds - span, self.seconds])).hips[:, :2], axis=0)[0])
        if self.is_loop or abs(onward) < TRAVELLING * span:
            return None
        yaws, times = np.unwrap(yaw_of(self.poses.rotations[:, 0])), np.linspace(0, self.seconds, len(self.poses.hips))
        yaws = np.interp(times, np.arange(self.frames + 1) / RATE, blurred(
            np.interp(np.arange(self.frames + 1) / RATE, times, yaws), LAST_STEP / 2))
        aside = float(rotation.wrap(np.angle(onward) - yaws[-1]))  # the hips swing about the way that one goes
        return yaws + np.linspace(-yaws[0], aside * (abs(aside) < ASKEW), len(yaws))

    def at(self, seconds: np.ndarray) -> Poses:
        return sample(self._padded, 1 + seconds / self.seconds * (len(self.poses.hips) - 1))

    @cached_property
    def _padded(self) -> Poses:
        """With a frame beyond each end, so that it keeps its speed to the last."""
        def padded(values: np.ndarray) -> np.ndarray:
            return np.concatenate([2 * values[:1] - values[1:2], values, 2 * values[-1:] - values[-2:-1]])

        return Poses(padded(self.poses.hips), padded(continuous(self.poses.rotations)))

    def looped(self, rounds: int) -> Poses:
        """So many rounds on end, each from where the last one ended, in `rounds * self.frames + 1` poses."""
        times = np.linspace(0, self.seconds, self.frames + 1)
        once, (way, turn) = self.at(times), self.travel
        window = min(HEALING, self.seconds / 2)
        leaving = smoothstep(times, self.seconds - window, self.seconds) / 2
        entering = (1 - smoothstep(times, 0, window)) / 2
        following, preceding = moved(once[:1], way, turn), moved(moved(once[-1:], -way, 0.0), 0j, -turn)
        pieces = []
        for number, (place, heading) in enumerate(self.marks(rounds)[:-1]):
            piece = nudged(once, once[:1], preceding, entering * (number > 0))
            piece = nudged(piece, once[-1:], following, leaving * (number < rounds - 1))
            pieces.append(moved(piece, place, heading)[number > 0:])
        hips = np.concatenate([piece.hips for piece in pieces])
        rotations = continuous(np.concatenate([piece.rotations for piece in pieces]))
        # The two sides of a seam now meet, though at different speeds.
        frames = np.arange(len(hips))
        seams = np.clip(np.round(frames / self.frames), 1, rounds - 1) * self.frames
        near = (1 - smoothstep(np.abs(frames - seams) / RATE, 0.03, 0.15)) * (rounds > 1)
        near *= smoothstep(self.mismatch, 0.05, 0.15)
        return Poses(hips + near[:, None] * (blurred(hips, 0.04) - hips),
                     rotation.mix(rotations, blurred(rotations, 0.04), near[:, None]))

    @property
    def frames(self) -> int:
        return max(round(self.seconds * RATE), 1)

    def marks(self, rounds: int) -> list[tuple[complex, float]]:
        """The place and heading at which each round starts, and at which the last ends."""
        (way, turn), marks = self.travel, [(0j, 0.0)]
        for _ in range(rounds):
            place, heading = marks[-1]
            marks.append((place + way * complex(np.exp(1j * heading)), heading + turn))
        return marks

    def played_by(self, body: Body, rounds: int) -> Poses:
        """`looped`, on another body of the reference size, with its planted feet locked."""
        # Healing a seam drags the feet, so it is the clip itself that tells when they are planted.
        planted = planting(self.body, self.at(np.linspace(0, self.seconds, self.frames + 1)))
        return retarget(self.body, body, self.looped(rounds), np.tile(planted, (rounds, 1)))

    def root(self, seconds: float) -> tuple[complex, float]:
        """The place and heading of the mark, as the clip carries it along round after round."""
        (way, turn), (number, share) = self.travel, divmod(seconds / self.seconds, 1)
        if not way and not turn:
            return 0j, 0.0
        hips = flat(self.poses.hips)
        under = complex(np.interp(share, np.linspace(0, 1, len(hips)), hips))
        place, heading = self.marks(int(number))[-1]
        within = under - hips[0] - share * (hips[-1] - hips[0] - way)
        turned = share * turn if self._facing is None else np.interp(share, np.linspace(0, 1, len(hips)), self._facing)
        return complex(place + within * np.exp(1j * heading)), heading + float(turned)


def yaw_of(turns: np.ndarray) -> np.ndarray:
    """By the line of the hips, which tells the heading even of one who is lying down."""
    left = rotation.rotate(turns, Y)
    return np.arctan2(-left[..., 0], left[..., 1])


def continuous(rotations: np.ndarray) -> np.ndarray:
    """The same turns without jumps in sign from frame to frame."""
    signs = np.cumprod(np.where(rotation.dot(rotations[1:], rotations[:-1]) < 0, -1, 1), axis=0)
    return np.concatenate([rotations[:1], rotations[1:] * signs[..., None]])


def sample(poses: Poses, index: np.ndarray) -> Poses:
    """Between frames, along Catmull-Rom splines. The rotations must be `continuous`."""
    rows, weights = signals.spline_taps(index, len(poses.hips))
    hips, rotations = (np.einsum("kf,kf...->f...", weights, values[rows]) for values in (poses.hips, poses.rotations))
    return Poses(hips, rotation.unit(rotations))


def nudged(poses: Poses, start: Poses, goal: Poses, share: np.ndarray) -> Poses:
    """With a share of the change from one single pose to another."""
    change = rotation.multiply(goal.rotations, rotation.inverse(start.rotations))
    return Poses(poses.hips + share[:, None] * (goal.hips - start.hips),
                 rotation.multiply(rotation.mix(rotation.IDENTITY, change, share[:, None]), poses.rotations))
