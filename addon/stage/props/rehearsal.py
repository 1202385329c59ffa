"""Tries a cue out on the spot, to learn where a fast hand or foot will be. So an edited preset still meets its ball."""

from dataclasses import dataclass, replace

import numpy as np

from ...body.body import forward_kinematics
from ...body.rotation import Z
from ...body.skeleton import INDEX
from ...motion.course import Track
from ...motion.cue import Cue, Keys
from ...motion.landmarks import grip_point, hand_goal
from ...motion.locomotion import plan_locomotion
from ...motion.pose import pose
from ...world.props.prop import Placement
from ...world.steering import TICK
from ..play import Play


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """A row for each tick of the cue, for a character that stands at the origin and faces +x."""

    play: Play
    positions: np.ndarray
    turns: np.ndarray

    @classmethod
    def of(cls, play: Play, draft: Cue, seconds: float) -> "Rehearsal":
        role, still = play.actor.role, np.zeros(2)
        track = Track(TICK, still + 0j, still, still, still, still, still)
        plan = plan_locomotion(role.body, role.scale, track, seconds, 0.0, None, play.actor.seed, cues=[draft])
        return cls(play, *forward_kinematics(role.body, pose(plan, np.arange(int(seconds / TICK) + 2) * TICK)))

    def joint(self, name: str) -> Placement:
        return Placement(self.positions[:, INDEX[name]], self.turns[:, INDEX[name]])

    def hand_goal(self, side: str, tick: int) -> np.ndarray:
        hand = self.joint(f"hand.{side}")[tick]
        return hand_goal(hand.point(grip_point(self.play.actor.role.body, side)),
                         hand.direction((0, -1 if side == "L" else 1, 0)), hand.direction(-Z))


def new_draft(play: Play) -> Cue:
    """A cue that starts at time zero, and that nobody performs yet."""
    return Cue(play.actor.reference_body, play.chart, 0.0, play.assembly.recovery)


def perform(play: Play, draft: Cue) -> Cue:
    """The draft's keys on a cue that starts now."""
    cue, now = play.cue(), play.actor.now
    shifted: dict[str, Keys] = {
        control: replace(keys, times=[now + time for time in keys.times]) for control, keys in draft.controls.items()}
    cue.controls.update(shifted)
    return cue
