"""One character acting its tree: turns each step into orders, and says when it has ended."""

import cmath
import math
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..body.rotation import wrap
from ..mind.runner import Runner
from ..mind.tree import Node, Status, Step
from ..motion.gait import RUN_SPEED, TOP_SPEED, WALK_SPEED
from ..world.steering import TICK
from .orders import NOWHERE, Order, Orders
from .stage import Role

CRUISE = {"walk": WALK_SPEED, "run": RUN_SPEED, "follow_curve": WALK_SPEED, "follow": WALK_SPEED}
IDLE_SECONDS = 2.0
FOLLOWING_GAP = 0.4  # reference metres behind a point, so that a follower doesn't tread on it
LATE = 0.15  # seconds after its pin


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

    def cancel(self) -> None:
        self.release(self)


class Actor:
    def __init__(self, role: Role, row: int, orders: Orders, seed: int, resume_tick: int) -> None:
        self.role, self.row, self.orders, self.seed = role, row, orders, seed
        self.resume_tick = resume_tick if role.history else 0
        self.tick = 0
        self.acts: list[Act] = []
        self.legs: Act | None = None
        self.eyes: Act | None = None
        self.outcomes: dict[str, tuple[int, bool]] = {}
        self.warnings: list[str] = []
        self.status = Status.RUNNING
        self.alarm = 0.0  # it need not be asked before this time, unless it arrives or faces its target
        self._runs: Counter[str] = Counter()
        self._runner = Runner(role.tree, self, random.Random(seed))

    @property
    def now(self) -> float:
        return self.tick * TICK

    def act(self, tick: int) -> None:
        self.tick = tick
        ended = [act for act in self.acts if self._has_ended(act)]
        for act in ended:
            act.status = Status.SUCCESS
            self.outcomes[act.key] = tick, True
            self._release(act)
            if act.step.end is not None and self.now > act.step.end + LATE:
                self.warn(act.step, f"ends {self.now - act.step.end:.1f} s after its pin. Move the pin later")
        if self.status is Status.RUNNING and (ended or tick == 0 or self.now >= self._runner.wake_at):
            self.status = self._runner.tick(self.now)
            if self.status is Status.FAILURE and self._runner.failed:
                self.warn(self._runner.failed, f"failed after {self.now:.1f} s, which ends the tree. "
                          "To go on from there, put it under a Selector with another branch")
        alarms = [time for act in self.acts for time in (act.earliest, act.latest) if time > self.now + TICK / 2]
        wake_at = self._runner.wake_at if self.status is Status.RUNNING else math.inf
        self.alarm = self.now if tick < self.resume_tick else min([*alarms, wake_at]) - TICK / 2

    def warn(self, node: Node, text: str) -> None:
        warning = f'{self.role.name}: "{node.name}" in "{node.tree}" {text}'
        if warning not in self.warnings:
            self.warnings.append(warning)

    def begin(self, step: Step, following: Step | None) -> Act:
        act = Act(step, self._key(step), self._release)
        target = self.orders.world.rows[step.target] if step.target else NOWHERE
        if target == self.row:
            # In a shared tree the leader is told to follow itself. It has nothing to do, which is no failure.
            act.status = Status.SUCCESS
            return act
        timed = self.now + step.seconds if step.seconds else None
        if step.motion in CRUISE:
            order = self._travel(step, target, following)
            act.has_goal = order.to_point or order.on_route or order.target != NOWHERE
            act.has_goal &= not (order.following and (timed or step.end is not None))
            act.latest = timed or math.inf
            self._take_legs(act, order)
        elif step.motion == "face":
            act.earliest = timed or 0.0
            act.latest = timed if timed and self.legs else math.inf
            self.eyes, self.orders.look[self.row], self.orders.facing[self.row] = act, target, False
        elif step.motion == "idle":
            act.has_goal, act.latest = False, timed or self.now + IDLE_SECONDS
        else:
            turned = self.orders.movers.heading[self.row] + step.angle if step.motion == "turn" else math.nan
            self._take_legs(act, Order(bearing=turned))
        if step.end is not None:
            act.earliest = step.end
            act.latest = math.inf if act.has_goal and act is self.legs else step.end
        self.acts.append(act)
        return act

    def is_near(self, node: Node, target: str, distance: float) -> bool:
        key, world = self._key(node), self.orders.world
        near = bool(world.distance(self.orders.movers.place[self.row], world.rows[target]) <= distance)
        self.outcomes[key] = self._approved(key) or (self.tick, near)
        return self.outcomes[key][1]

    def _travel(self, step: Step, target: int, following: Step | None) -> Order:
        movers, world, size = self.orders.movers, self.orders.world, self.role.scale.size
        place, heading = complex(movers.place[self.row]), float(movers.heading[self.row])
        order = Order(cruise=self._cruise(step), eases=not step.speed, running=step.motion == "run")
        deadline = math.inf if step.end is None else step.end
        if step.target is not None and step.target in world.routes.spans:
            along, end = world.routes.joining(step.target, place, size), world.routes.spans[step.target][1]
            before, last = world.routes.point(np.array([max(end - 0.1 * size, along), end]))
            return replace(order, on_route=True, along=along, route_end=end, deadline=deadline,
                           exit_speed=self._exit_speed(step, following, last, cmath.phase(last - before)))
        if target != NOWHERE:
            gap = step.distance or world.natural_gap(target, size)
            if step.motion == "follow":
                gap = gap or FOLLOWING_GAP * size * (world.rests_from[target] > self.tick)
                return Order(target=target, gap=gap, cruise=step.speed or math.inf, following=True)
            goal, passable = complex(world.place[target]), gap == 0 or step.ending == "pass"
            exit_speed = self._exit_speed(step, following, goal, cmath.phase(goal - place)) if passable else 0.0
            return replace(order, target=target, gap=gap, exit_speed=exit_speed, deadline=deadline)
        if step.distance:
            goal = place + cmath.rect(step.distance, heading)
            return replace(order, point=goal, to_point=True, deadline=deadline,
                           exit_speed=self._exit_speed(step, following, goal, heading))
        return replace(order, bearing=heading)

    def _cruise(self, step: Step) -> float:
        unit = float(self.orders.movers.unit_speed[self.row])
        if step.speed > TOP_SPEED * unit:
            self.warn(step, f"asks for more than this body's top speed, {TOP_SPEED * unit:.3g}, which is used instead")
        return min(step.speed, TOP_SPEED * unit) or CRUISE[step.motion] * unit

    def _exit_speed(self, step: Step, following: Step | None, goal: complex, heading: float) -> float:
        """How fast to pass the goal: not at all, unless more travel follows, and slower the sharper the corner."""
        if step.ending == "stop" or following is None or following.motion not in CRUISE:
            return self._cruise(step) if step.ending == "pass" else 0.0
        world, speed = self.orders.world, min(self._cruise(step), self._cruise(following))
        if following.target is None:
            return speed
        onward = complex(world.place[world.rows[following.target]]) - goal
        if following.target in world.routes.spans and abs(onward) < self.role.scale.size:
            start, _ = world.routes.spans[following.target]
            onward = complex(world.routes.point(np.array(start + self.role.scale.size / 2))) - goal
        corner = abs(wrap(cmath.phase(onward) - heading))
        unit = float(self.orders.movers.unit_speed[self.row])
        cornering = float(np.interp(corner, (0.25, 0.8, 1.6, 2.4), (TOP_SPEED, 2.2, 0.8, 0))) * unit
        stoppable = math.sqrt(2 * abs(onward) / self.role.scale.size) * unit
        return min(speed, max(cornering, 0.5 * unit * (step.ending == "pass")), stoppable)

    def _take_legs(self, act: Act, order: Order) -> None:
        self.legs, self.orders.arrived[self.row] = act, False
        self.orders.give(self.row, order)

    def _release(self, act: Act) -> None:
        if act in self.acts:
            self.acts.remove(act)
        if act is self.legs:
            self.legs = None
            self.orders.give(self.row, Order())
        if act is self.eyes:
            self.eyes, self.orders.look[self.row] = None, NOWHERE

    def _has_ended(self, act: Act) -> bool:
        if self.tick < self.resume_tick:
            approved = self._approved(act.key)
            return approved is not None and approved[0] <= self.tick
        now = self.now + TICK / 2
        # A step whose legs or eyes were taken by another has nothing left to wait for.
        met = (
            self.orders.arrived[self.row] if act is self.legs else act is not self.eyes or self.orders.facing[self.row]
        )
        return now >= act.latest or bool(act.has_goal and met and now >= act.earliest)

    def _key(self, node: Node) -> str:
        name = f"{node.tree}/{node.name}"
        self._runs[name] += 1
        return f"{name}/{self._runs[name]}"

    def _approved(self, key: str) -> tuple[int, bool] | None:
        """How this run of a leaf ended in the earlier take, if that was in the frames that are kept."""
        outcome = self.role.history.outcomes.get(key) if self.role.history else None
        return outcome if outcome and outcome[0] < self.resume_tick else None
