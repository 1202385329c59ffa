"""A step under way, and how each kind of step is set going."""

import cmath
import math
import random
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..mind.clip_step import ClipStep
from ..mind.tree import Status, Step
from ..motion.blend import steps_back
from ..motion.catalog import BUILT_IN
from ..world.steering import TICK
from .clip_play import ClipPlay
from .orders.order import NOWHERE, Order
from .orders.travel import CRUISE, travel_order
from .play import Failure, Play, Script

if TYPE_CHECKING:
    from .actor import Actor

IDLE_SECONDS = 2.0


@dataclass(eq=False)
class Act:
    """A step under way. It ends once its goal is met, but not before `earliest`, and at `latest` in any case."""

    actor: "Actor"
    step: Step
    key: str
    earliest: float = 0.0
    latest: float = math.inf
    has_goal: bool = True
    status: Status = Status.RUNNING
    play: Play | None = None  # a motion from the library, whose goal is its script's end
    script: Script | None = None
    wake_at: float = 0.0
    failed: bool = False

    def advance(self) -> None:
        """Runs its script, if that is due."""
        actor, step = self.actor, self.step
        if self.script is None or self.wake_at > actor.now + TICK / 2:
            return
        try:
            self.wake_at = max(next(self.script) or 0.0, actor.now + TICK)
        except StopIteration:
            self.script = None
        except Failure as failure:
            self.script, self.failed, self.earliest = None, True, 0.0
            if (step.tree, step.key or step.name) not in actor.director.thinking.expected:
                actor.warn(step, str(failure))
            actor.minds.story.tell(actor.row, actor.now, f"Fails at {step.name}", f"it {failure}", step)

    def has_ended(self) -> bool:
        actor = self.actor
        if actor.tick < actor.resume_tick:
            approved = actor.approved(self.key)
            return approved is not None and approved[0] <= actor.tick
        now = actor.now + TICK / 2
        if self.play:
            met = self.script is None
        elif self is actor.legs:
            met = actor.orders.arrived[actor.row]
        else:  # a step whose legs or eyes were taken by another has nothing left to wait for
            met = self is not actor.eyes or actor.orders.facing[actor.row]
        return now >= self.latest or bool(self.has_goal and met and now >= self.earliest)

    def cancel(self) -> None:
        """Gives back all that it has of the body."""
        actor = self.actor
        if self in actor.acts:
            actor.acts.remove(self)
        if self.script:
            self.script.close()
        actor.free_legs(self.play or self)
        for cue in self.play.cues if self.play else ():
            cue.end = min(cue.end, actor.now)
            back = max((land for _, land in steps_back(cue, actor.tempo).values()), default=0.0)
            if back > actor.now and actor.legs is None and not actor.seated and actor.speed < 0.05 * actor.size:
                actor.commit(back, actor.place)
        if self is actor.eyes:
            actor.eyes, actor.orders.look[actor.row] = None, NOWHERE


def set_going(act: Act, target: int, following: Step | None) -> None:
    """Gives it the legs, the eyes or a script, and the times between which it ends."""
    actor, step = act.actor, act.step
    timed = actor.now + step.seconds if step.seconds else None
    if isinstance(step, ClipStep) or step.motion in actor.library:
        chance = random.Random(f"{actor.seed}/{act.key}")
        act.play = (ClipPlay(actor, step, actor.role.clips[step.clip], chance) if isinstance(step, ClipStep)
                    else Play(actor, step, actor.library[step.motion], chance))
        act.play.following, act.script = following, act.play.script()
    elif step.motion not in BUILT_IN:
        act.failed, act.latest = True, actor.now + TICK
        actor.warn(step, f"is not a motion that a {actor.role.body.kind} has. Choose another")
    elif step.motion in CRUISE:
        order = travel_order(actor, step, target, following)
        if step.place is not None:
            order = replace(order, point=step.place, to_point=True, bearing=math.nan, exit_speed=0.0)
        act.has_goal = order.to_point or order.on_curve or order.target != NOWHERE
        act.has_goal &= not (order.following and (timed or step.end is not None))
        act.latest = timed or math.inf
        actor.take_legs(act, order)
    elif step.motion == "face" and step.place is not None:
        actor.take_legs(act, Order(bearing=actor.unwrapped(cmath.phase(step.place - actor.place))))
    elif step.motion == "face":
        act.earliest = timed or 0.0
        act.latest = timed if timed and actor.legs else math.inf
        actor.eyes, actor.orders.look[actor.row], actor.orders.facing[actor.row] = act, target, False
    elif step.motion == "idle":
        act.has_goal, act.latest = False, timed or actor.now + IDLE_SECONDS
    else:
        turned = actor.heading + step.angle if step.motion == "turn" else math.nan
        actor.take_legs(act, Order(bearing=turned))
    if step.end is not None:
        act.earliest = step.end
        act.latest = math.inf if act.play or (act.has_goal and act is actor.legs) else step.end
