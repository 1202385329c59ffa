"""A step under way, and how each kind of step is set going."""

import cmath
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..body.rotation import wrap
from ..mind.clip_step import ClipStep
from ..mind.tree import Status, Step
from ..motion.catalog import BUILT_IN
from ..world.steering import TICK
from .clip_play import ClipPlay
from .orders import NOWHERE, Order
from .play import Play, Script
from .travel import CRUISE, travel_order

if TYPE_CHECKING:
    from .actor import Actor

IDLE_SECONDS = 2.0


@dataclass(eq=False)
class Act:
    """A step under way. It ends once its goal is met, but not before `earliest`, and at `latest` in any case."""

    step: Step
    key: str
    release: Callable[["Act"], None]
    earliest: float = 0.0
    latest: float = math.inf
    has_goal: bool = True
    status: Status = Status.RUNNING
    play: Play | None = None  # a motion from the library, whose goal is its script's end
    script: Script | None = None
    wake_at: float = 0.0
    failed: bool = False

    def cancel(self) -> None:
        self.release(self)


def set_going(actor: "Actor", act: Act, target: int, following: Step | None) -> None:
    """Gives it the legs, the eyes or a script, and the times between which it ends."""
    step = act.step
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
        turn = float(wrap(cmath.phase(step.place - actor.place) - actor.heading))
        actor.take_legs(act, Order(bearing=actor.heading + turn))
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
