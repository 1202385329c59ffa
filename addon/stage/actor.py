"""One character acting its tree: turns each step into orders, and says when it has ended."""

import random
import zlib
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..body.body import Body
from ..mind.running.runner import Runner
from ..mind.tree import Node, Status, Step
from ..motion.assemblies.assembly import of_kind
from ..motion.blend import steps_back
from ..motion.cue import Cue
from ..motion.footsteps import Footstep
from ..motion.gait import reference_body
from ..world.steering import TICK
from .act import Act, set_going
from .appraisal import Appraisal
from .chronicle import Chronicle
from .descent import Perch, watch_edges
from .history import History
from .orders import NOWHERE, Order
from .play import Failure, Play, Script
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
        self._directed = [other for other, rows in self._thinking.directors.items() if row in rows]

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

    def act(self) -> None:
        if self.row in self.meetings.guests:  # its tree stands still meanwhile, unless others depend on it
            if self._directed:
                self._think(False)
            self.orders.alarm[self.row] = self.now
            return
        self._advance_scripts()
        ended = [act for act in self.acts if self._has_ended(act)]
        for act in ended:
            self._conclude(act)
        if self._think(bool(ended)):
            self._advance_scripts()
        directors = self._thinking.directors.get(self.row, ())
        is_directed = any(self.cast[row]._runner.status is Status.RUNNING for row in directors)
        self.status = Status.RUNNING if is_directed else self._runner.status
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
            for row in self._directed:
                self.cast[row].wake(self.now + TICK / 2)
            if runner.status is Status.FAILURE and runner.failed:
                self.minds.story.tell(self.row, self.now, "The tree ends", runner.why_failed, runner.failed)
                self.warn(runner.failed, f"failed after {self.now:.1f} s, which ends the tree. "
                          "To go on from there, put it under a Selector with another branch")
        return True

    def _conclude(self, act: Act) -> None:
        act.failed = not approved[1] if (approved := self.approved(act.key)) else act.failed
        act.status = Status.FAILURE if act.failed else Status.SUCCESS
        self.outcomes[act.key] = self.tick, not act.failed
        self._release(act)
        self.minds.announce(self.row, act.step, not act.failed)
        if appraisal := self.director.system(Appraisal):
            appraisal.step_ended(self, act)
        for row in self._thinking.directors.get(self.row, ()):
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
            if act.script is None or act.wake_at > self.now + TICK / 2:
                continue
            try:
                act.wake_at = max(next(act.script) or 0.0, self.now + TICK)
            except StopIteration:
                act.script = None
            except Failure as failure:
                act.script, act.failed, act.earliest = None, True, 0.0
                if (act.step.tree, act.step.key or act.step.name) not in self._thinking.expected:
                    self.warn(act.step, str(failure))
                self.minds.story.tell(self.row, self.now, f"Fails at {act.step.name}", f"it {failure}", act.step)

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
        act = Act(step, self._key(step), self._release)
        target = self.world.rows[step.target] if step.target else NOWHERE
        if target == self.row:
            # In a shared tree the leader is told to follow itself. It has nothing to do, which is no failure.
            act.status = Status.SUCCESS
            return act
        set_going(self, act, target, following)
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

    def _release(self, act: Act) -> None:
        if act in self.acts:
            self.acts.remove(act)
        if act.script:
            act.script.close()
        self.free_legs(act.play or act)
        for cue in act.play.cues if act.play else ():
            cue.end = min(cue.end, self.now)
            back = max((land for _, land in steps_back(cue, self.tempo).values()), default=0.0)
            if back > self.now and self.legs is None and not self.seated and self.speed < 0.05 * self.size:
                self.posture = Committed(back)
                self.orders.hold(self.row, back, self.place)
        if act is self.eyes:
            self.eyes, self.orders.look[self.row] = None, NOWHERE

    def _has_ended(self, act: Act) -> bool:
        if self.tick < self.resume_tick:
            approved = self.approved(act.key)
            return approved is not None and approved[0] <= self.tick
        now = self.now + TICK / 2
        if act.play:
            met = act.script is None
        elif act is self.legs:
            met = self.orders.arrived[self.row]
        else:  # a step whose legs or eyes were taken by another has nothing left to wait for
            met = act is not self.eyes or self.orders.facing[self.row]
        return now >= act.latest or bool(act.has_goal and met and now >= act.earliest)

    def _key(self, node: Node) -> str:
        name = f"{node.tree}/{node.name}"
        self._runs[name] += 1
        return f"{name}/{self._runs[name]}"

    def approved(self, key: str) -> tuple[int, bool] | None:
        """How this run of a leaf ended in the earlier take, if that was in the frames that are kept."""
        outcome = self.role.history.outcomes.get(key) if self.role.history else None
        return outcome if outcome and outcome[0] < self.resume_tick else None
