"""The poses of one whom a lift, a bus or an escalator carries. Places on the ground are complex: x + yi.

Feet are planned as if the floor kept still: up to the middle of a ride where it began, and from there where it ends.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..body import rotation
from ..body.body import Poses, moved
from ..body.easing import smoothstep
from ..body.plane import raised
from ..body.skeleton import INDEX, LEG_JOINTS, SIDES
from .course import Course
from .dog.plan import DogPlan
from .legs.footsteps import Footstep
from .legs.leg import leg_rotations
from .locomotion import Locomotion
from .pose import pose

CROSSFADE = 0.25  # seconds either side of a seam
SETTLES = 0.25  # seconds after it lands, when the body is over a foot


@dataclass(frozen=True)
class Move:
    """A turn about the world's origin, and then a shift and a rise. Numbers, or arrays of them."""

    turn: Any = 0.0
    shift: Any = 0j
    rise: Any = 0.0

    def of(self, place: Any) -> Any:
        return place * np.exp(1j * self.turn) + self.shift

    def __matmul__(self, first: "Move") -> "Move":
        return Move(self.turn + first.turn, self.of(first.shift), self.rise + first.rise)

    @property
    def inverse(self) -> "Move":
        return Move(-self.turn, -self.shift * np.exp(-1j * self.turn), -self.rise)


@dataclass(eq=False)
class Carriage:
    """One ride: how far the floor has taken its rider at each of some times."""

    floor: float  # where it began
    belt: complex  # an escalator's velocity. Its steps move while the floor beside them does not
    times: list[float] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    is_over: bool = False

    def at(self, seconds: Any) -> Move:
        columns = zip(*((each.turn, each.shift, each.rise) for each in self.moves), strict=True)
        return Move(*(np.interp(seconds, self.times, column) for column in columns))


@dataclass(frozen=True, eq=False)
class Spell:
    """From the seam in one ride to that in the next."""

    plan: Locomotion | DogPlan
    start: float
    end: float
    before: Carriage | None
    after: Carriage | None

    def pose(self, seconds: np.ndarray) -> Poses:
        poses, move = pose(self.plan, seconds), self.after.at(seconds) if self.after else Move()
        if self.before:
            move = move @ self.before.at(seconds) @ self.before.moves[-1].inverse
        for ride in (self.before, self.after):
            if ride and ride.belt and isinstance(self.plan, Locomotion):
                self._keep_feet(self.plan, ride, seconds, poses)
        poses = moved(poses, move.shift, move.turn)
        poses.hips[:, 2] += move.rise
        return poses

    def _keep_feet(self, plan: Locomotion, ride: Carriage, seconds: np.ndarray, poses: Poses) -> None:
        """While the body takes on the belt's speed, each foot keeps to the belt or to the floor that it landed on."""
        tempo, size = plan.scale.tempo, plan.scale.size
        for index, side in enumerate(SIDES):
            steps, slip = [step for step in plan.footsteps if step.side == index], np.zeros(len(seconds), complex)
            for step, following in zip(steps, [*steps[1:], None], strict=True):
                land = max(step.land * tempo, self.start)
                lift, next_land = (following.lift * tempo, following.land * tempo) if following else (1e9, 2e9)
                if lift < ride.times[0] or land > ride.times[-1]:
                    continue
                stance = np.clip(seconds, land, max(lift, land))
                is_on = abs(np.diff(ride.at(land + SETTLES + np.array([0, 0.1])).shift)[0]) > 0.05 * abs(ride.belt)
                own = is_on * ride.belt * (stance - land) - (ride.at(stance).shift - ride.at(land).shift)
                slip += own * (1 - smoothstep(seconds, lift, next_land))
            if len(rows := np.flatnonzero(np.abs(slip) > 1e-4 * size)):
                times = seconds[rows] / tempo
                hips = (poses.hips[rows] - raised(slip[rows])) / size
                leg = leg_rotations(plan.body, side, plan.feet[index], times, hips, poses.rotations[rows, 0],
                                    plan.course.sampler(times)(plan.pelvis.yaw))
                for joint, turn in zip(LEG_JOINTS, leg, strict=True):
                    poses.rotations[rows, INDEX[f"{joint}.{side}"]] = turn


@dataclass(frozen=True, eq=False)
class Carried:
    spells: list[Spell]

    @property
    def course(self) -> Course:
        """Up to the first ride."""
        return self.spells[0].plan.course

    @property
    def footsteps(self) -> list[Footstep]:
        return self.spells[0].plan.footsteps + [step for spell in self.spells[1:] for step in spell.plan.footsteps
                                                if step.land > 0]

    def pose(self, seconds: np.ndarray) -> Poses:
        poses = self.spells[0].pose(np.minimum(seconds, self.spells[0].end + CROSSFADE))
        for spell in self.spells[1:]:
            if len(rows := np.flatnonzero(seconds > spell.start - CROSSFADE)):
                later = spell.pose(np.minimum(seconds[rows], spell.end + CROSSFADE))
                share = smoothstep(seconds[rows], spell.start - CROSSFADE, spell.start + CROSSFADE)[:, None]
                poses.hips[rows] += share * (later.hips - poses.hips[rows])
                poses.rotations[rows] = rotation.mix(poses.rotations[rows], later.rotations, share)
        return poses
