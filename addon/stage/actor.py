"""One character acting its tree: turns each step into orders, and says when it has ended."""

import math
import random
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..body.body import Body
from ..body.rotation import wrap
from ..mind.running.runner import Runner
from ..mind.tree import Node, Status, Step
from ..motion.assemblies.assembly import of_kind
from ..motion.cue import Cue
from ..motion.gait import WALK_SPEED, reference_body
from ..motion.legs.footsteps import Footstep
from ..world.steering import TICK
from .act import Act, set_going
from .chronicle import Chronicle
from .climbing.down import Perch, watch_edges
from .history import History
from .minds.appraisal import Appraisal
from .orders.order import NOWHERE, Order
from .play import Play, Script
from .posture import Committed, Posture

if TYPE_CHECKING:
    from .director import Director

LATE = 0.15  # seconds after its pin


class Actor:
    def __init__(self, director: "Director", row: int) -> None:
        self.director, stage = director, director.stage
        self.role, self.row, self.orders, self.cast = stage.roles[row], row, director.orders, director.actors
        self.world, self.meetings, self.props = director.world, director.meetings, director.props
        self.library = of_kind(stage.library, self.role.body.kind)
        self.size, self.tempo = self.role.scale.size, self.role.scale.tempo
        self.seed = zlib.crc32(f"{stage.seed}/{self.role.name}".encode())
        self.resume_tick = stage.resume_tick if self.role.history else 0
        self.acts: list[Act] = []
        self.legs: Act | Play | None = None
        self.eyes: Act | None = None
        self.cues: list[Cue] = []
        self.occupied: dict[str, object] = {}  # parts that stay in use between steps, and what by: a held prop, a seat
        self.posture: Posture | None = None  # a seat or a climb, which outlasts its step
        self.perches: list[Perch] = []
        self._edges: Script | None = None
        self.outcomes: dict[str, tuple[int, bool]] = {}
        self.warnings: list[str] = []
        self.status = Status.RUNNING
        self._runs: Counter[str] = Counter()
        self._thinking, self.minds = director.thinking, director.thinking.minds
        self._runner = Runner(self._thinking.trees[row], self.minds, row, random.Random(self.seed))
        self._commanded = [other for other, rows in self._thinking.commanders.items() if row in rows]

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def now(self) -> float:
        return self.tick * TICK

    @property
    def place(self) -> complex:
        return complex(self.orders.movers.place[self.row])

    @property
    def heading(self) -> float:
        return float(self.orders.movers.heading[self.row])

    @property
    def speed(self) -> float:
        return float(abs(self.world.velocity[self.row]))

    @property
    def floor(self) -> float:
        return self.orders.slopes.heights[self.row]

    @property
    def seated(self) -> bool:
        return self.posture is not None and bool(self.posture.hips.any())

    @cached_property
    def reference_body(self) -> Body:
        return reference_body(self.role.body)

    @property
    def walk_speed(self) -> float:
        return WALK_SPEED * self.size / self.tempo

    def unwrapped(self, heading: float) -> float:
        """The same direction, as a bearing that it gets to the short way round."""
        return self.heading + float(wrap(heading - self.heading))

    def act(self) -> None:
        if self.row in self.meetings.guests:  # its tree stands still meanwhile, unless others depend on it
            if self._commanded:
                self._think(False)
            self.orders.alarm[self.row] = self.now
            return
        self._advance_scripts()
        ended = [act for act in self.acts if act.has_ended()]
        for act in ended:
            self._conclude(act)
        if self._think(bool(ended)):
            self._advance_scripts()
        commanders = self._thinking.commanders.get(self.row, ())
        is_commanded = any(self.cast[row]._runner.status is Status.RUNNING for row in commanders)
        self.status = Status.RUNNING if is_commanded else self._runner.status
        alarms = [time for act in self.acts for time in (act.earliest, act.latest) if time > self.now + TICK / 2]
        alarms += [act.wake_at for act in self.acts if act.play and (act.script or act.earliest <= self.now)]
        is_alert = self._watch_edges() or self.tick < self.resume_tick
        self.orders.alarm[self.row] = self.now if is_alert else min([*alarms, self._runner.wake_at]) - TICK / 2

    def wake(self, at: float = 0.0) -> None:
        """Has its tree ticked at that time, or as soon as may be."""
        self._runner.wake_at = min(self._runner.wake_at, at)
        self.orders.alarm[self.row] = min(self.orders.alarm[self.row], at)

    def _think(self, has_news: bool) -> bool:
        """Ticks the tree, if anything that it waits for has come."""
        runner = self._runner
        if not (has_news or self.now >= runner.wake_at or runner.decisions.is_due(self.tick)):
            return False
        was_running, self._thinking.acting = runner.status is Status.RUNNING, self.row
        runner.tick(self.now)
        self._thinking.acting = None
        if was_running and runner.status is not Status.RUNNING:
            for row in self._commanded:
                self.cast[row].wake(self.now + TICK / 2)
            if runner.status is Status.FAILURE and runner.failed:
                self.minds.story.tell(self.row, self.now, "The tree ends", runner.why_failed, runner.failed)
                self.warn(runner.failed, f"failed after {self.now:.1f} s, which ends the tree. "
                          "To go on from there, put it under a Selector with another branch")
        return True

    def _conclude(self, act: Act) -> None:
        if approved := self.approved(act.key):
            act.failed = not approved[1]
        act.status = Status.FAILURE if act.failed else Status.SUCCESS
        self.outcomes[act.key] = self.tick, not act.failed
        act.cancel()
        self.minds.announce(self.row, act.step, not act.failed)
        if appraisal := self.director.system(Appraisal):
            appraisal.step_ended(self, act)
        for row in self._thinking.commanders.get(self.row, ()):
            self.cast[row].wake(self.now + TICK / 2)
        if act.step.end is not None and self.now > act.step.end + LATE:
            self.warn(act.step, f"ends {self.now - act.step.end:.1f} s after its pin. Move the pin later")

    def history(self, states: np.ndarray, footsteps: list[Footstep]) -> History:
        return History(states, footsteps, self.outcomes, self._runner.decisions.made,
                       Chronicle.of(self.minds, self.row, self.director.stage.seconds))

    def _watch_edges(self) -> bool:
        """Whether it is up on something, or on its way down."""
        self._edges = self._edges or watch_edges(self)
        try:
            next(self._edges)
        except StopIteration:
            self._edges = None
        return self._edges is not None

    def _advance_scripts(self) -> None:
        # Scripts start after all the steps of a Parallel have begun, and those that ask for a side choose first.
        for act in sorted(self.acts, key=lambda act: act.step.side == "auto"):
            act.advance()

    def busy_parts(self, asker: Play | None = None) -> set[str]:
        """The parts that anything but `asker` can't do without."""
        claims = [act.play.claimed for act in self.acts if act.play and act.play is not asker]
        return set(self.occupied).union(*claims, () if self.legs in (None, asker) else ["legs"])

    def why_taken(self, part: str) -> str:
        """Goes on from the name of a busy part."""
        for thing in self.props.held_by(self).values():
            if self.occupied.get(part) is thing:
                return f'which holds "{thing.name}". Have that put down or given away first'
        return "which something else is using"

    def warn(self, node: Node, text: str) -> None:
        warning = f'{self.role.name}: "{node.name}" in "{node.tree}" {text}'
        if warning not in self.warnings:
            self.warnings.append(warning)

    def begin(self, step: Step, following: Step | None) -> Act:
        act = Act(self, step, self._key(step))
        target = self.world.rows[step.target] if step.target else NOWHERE
        if target == self.row:
            # In a shared tree the leader is told to follow itself. It has nothing to do, which is no failure.
            act.status = Status.SUCCESS
            return act
        set_going(act, target, following)
        if self._thinking.acting != self.row:
            self.orders.alarm[self.row] = 0.0
        if self._thinking.acting not in (None, self.row):  # on the next tick, whichever of the two acts first
            act.wake_at = self.now + TICK
        self.acts.append(act)
        return act

    def get_up(self, pace: float = 1.0) -> float:
        """Leaves any posture. Returns when the character is on its feet."""
        return self.posture.leave(pace) if self.posture else self.now

    def take_legs(self, taker: Act | Play, order: Order) -> None:
        self.get_up()
        self.legs, self.orders.arrived[self.row] = taker, False
        self.orders.give(self.row, order)

    def free_legs(self, taker: Act | Play | None) -> None:
        if taker is not None and taker is self.legs:
            self.legs = None
            self.orders.give(self.row, Order())

    @contextmanager
    def legs_borrowed(self) -> Iterator[None]:
        """A walk that has the legs waits meanwhile, and then goes on."""
        walk = next((act for act in self.acts if act is self.legs), None)
        if walk is None:
            yield
            return
        order, has_goal, left = self.orders.told(self.row), walk.has_goal, walk.latest - self.now
        walk.has_goal, walk.latest = False, math.inf
        self.free_legs(walk)
        try:
            yield
        finally:
            walk.has_goal, walk.latest = has_goal, self.now + left
            if walk in self.acts:
                self.take_legs(walk, order)

    def commit(self, until: float, place: complex) -> None:
        """The legs finish what they have begun, which ends at `place`, before they take any order."""
        self.posture = Committed(until)
        self.orders.hold(self.row, until, place)

    def _key(self, node: Node) -> str:
        name = f"{node.tree}/{node.name}"
        self._runs[name] += 1
        return f"{name}/{self._runs[name]}"

    def approved(self, key: str) -> tuple[int, bool] | None:
        """How this run of a leaf ended in the earlier take, if that was in the frames that are kept."""
        outcome = self.role.history.outcomes.get(key) if self.role.history else None
        return outcome if outcome and outcome[0] < self.resume_tick else None
