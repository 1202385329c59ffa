"""One step of a motion from the library, as its script sees it. Times are seconds, and lengths the world's units."""

import importlib
import math
import random
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..body.easing import smoothstep
from ..body.rotation import wrap
from ..mind.tree import Step
from ..motion import parts
from ..motion.assemblies.assembly import Assembly, Phase, unfold, widened
from ..motion.cue import Cue
from .orders.order import NOWHERE, Order
from .orders.travel import CRUISE, walk_order

if TYPE_CHECKING:
    from .actor import Actor

# A script yields the time at which to go on, or None for the next tick. It succeeds by returning.
Script = Generator[float | None, None, None]

VARIETY = 0.07  # by which a phase's time and size differ from one performance to the next
MANNER_LIMITS = 0.6, 1.3
GLANCE = 0.35  # reference seconds for the head to find what it looks at


class Failure(Exception):
    """Fails the step. The message goes on from the step's name: "can't reach the cup, which is too high"."""


class Play:
    def __init__(self, actor: "Actor", step: Step, assembly: Assembly, chance: random.Random) -> None:
        self.actor, self.step, self.assembly, self.chance = actor, step, assembly, chance
        self.side = "L" if step.side == "left" else "R"  # the hand or foot that leads
        self.target = actor.world.rows[step.target] if step.target else NOWHERE
        self.following: Step | None = None  # the step sure to come next
        self.claimed: set[str] = set()  # parts that nothing else may use
        self.cues: list[Cue] = []  # they end with the step; a script takes one out to let it last

    @property
    def chart(self) -> parts.Chart:
        return parts.mirrored(self.assembly.parts) if self.side == "L" else self.assembly.parts

    @property
    def legs_are_busy(self) -> bool:
        """With another step."""
        return "legs" in self.actor.busy_parts(self)

    @property
    def can_step(self) -> bool:
        return not self.actor.seated and not self.legs_are_busy

    @property
    def walks_on(self) -> bool:
        """Whether a walk or run is sure to come next."""
        return self.following is not None and self.following.motion in CRUISE

    def acting(self, motion: str, pace: float | None = None) -> "Play":
        """The same step, with the phases of another motion. Their cues end together."""
        step = replace(self.step, pace=pace or self.step.pace)
        other = Play(self.actor, step, self.actor.library[motion], self.chance)
        other.side, other.cues = self.side, self.cues
        return other

    def script(self) -> Script:
        if self.assembly.parts.get("legs") == "essential":
            yield from self.until(self.actor.get_up(self.step.pace))
        yield from importlib.import_module(f".scripts.{self.assembly.script}", __package__).act(self)

    def claim(self, side: str | None = None) -> None:
        """Take the essential parts, on the other side if one is busy and none was asked for."""
        either = side is None and self.step.side == "auto"
        first = side or self.side
        for tried in (first, "R" if first == "L" else "L")[:1 + either]:
            self.side = tried
            busy = parts.essential(self.chart) & self.actor.busy_parts(self)
            if not busy:
                self.claimed = parts.essential(self.chart)
                return
        raise Failure(f"needs the {parts.PARTS[min(busy)]}, {self.actor.why_taken(min(busy))}")

    def cue(self) -> Cue:
        actor = self.actor
        cue = Cue(actor.reference_body, self.chart, actor.now, self.assembly.recovery * actor.tempo / self.step.pace)
        cue.motion = self.assembly.name
        self.cues.append(cue)
        actor.cues.append(cue)
        return cue

    def phases(self, *names: str) -> tuple[Phase, ...]:
        """Of the assembly, by name. One that the animator has removed is left out."""
        return tuple(phase for name in names for phase in self.assembly.phases if phase.name == name)

    def seconds_of(self, *names: str) -> float:
        """That those phases take, but for chance and feelings."""
        return sum(phase.seconds for phase in self.phases(*names)) * self.actor.tempo / self.step.pace

    def key(self, cue: Cue, phases: Iterable[Phase], start: float, seconds: float | None = None) -> float:
        """Key phases from `start`, in their own time or else in `seconds` altogether. Returns when they end."""
        variety = VARIETY * self.step.varies
        haste, breadth = self._manner()
        speed, size = (each * self.chance.uniform(1 - variety, 1 + variety)
                       for each in (self.step.pace * haste, self.step.size * breadth))
        unfolded = unfold(tuple(phases), self.actor.library, self.side == "L", speed / self.actor.tempo, size)
        stretch = seconds / sum(phase.seconds for phase in unfolded) if seconds and unfolded else 1.0
        for phase in unfolded:
            cue.perform(widened(phase, breadth), start, phase.seconds * stretch)
            start += phase.seconds * stretch
        return start

    def key_phase(self, cue: Cue, name: str, start: float, at_least: float) -> float:
        """As `key`, for a phase that takes `at_least` so many reference seconds, even if it was removed."""
        return max(self.key(cue, self.phases(name), start), start + at_least * self.actor.tempo)

    def _manner(self) -> tuple[float, float]:
        """What feelings make of a gesture's speed and size, where the animator has left those at 1."""
        if not (self.assembly.is_free_form or self.assembly.script == "to_face") or "legs" in self.claimed:
            return 1.0, 1.0
        manner = self.actor.director.expression.manner(self.actor.row)
        speed, size = (float(np.clip(manner.factor(f"gesture_{each}"), *MANNER_LIMITS)) for each in ("speed", "size"))
        resizes = self.step.size == 1 and self.assembly.is_free_form
        return speed if self.step.pace == 1 else 1.0, size if resizes else 1.0

    def watch(self, cue: Cue, point: np.ndarray) -> None:
        """Keep the eyes on a point in the world. Call it on every tick if the point moves."""
        now, keys = self.actor.now, cue.controls.get("look")
        since = now - (keys.times[0] if keys else now)
        cue.follow("look", now, point, float(smoothstep(since, 0, GLANCE * self.actor.tempo)))

    def until(self, time: float, each_tick: Callable[[], None] | None = None) -> Script:
        while self.actor.now < time - 1e-6:
            if each_tick:
                each_tick()
            yield None if each_tick else time

    def obey(self, order: Order) -> Script:
        """Give the legs an order, and wait until it is carried out."""
        actor = self.actor
        actor.take_legs(self, order)
        yield None
        while not actor.orders.arrived[actor.row]:
            yield None
        actor.free_legs(self)

    def halt(self) -> Script:
        if self.actor.speed > 0.05 * self.actor.size:
            yield from self.obey(Order())

    def go_to(self, point: complex) -> Script:
        yield from self.obey(walk_order(self.actor, point))

    def pass_by(self, corner: complex) -> Script:
        order = walk_order(self.actor, corner)
        yield from self.obey(replace(order, gap=0.12 * self.actor.size, exit_speed=0.65 * order.cruise))

    def turn_to(self, heading: float, within: float = math.radians(8)) -> Script:
        turn = float(wrap(heading - self.actor.heading))
        if abs(turn) > within:
            yield from self.obey(Order(bearing=self.actor.heading + turn))


def both(*scripts: Script) -> Script:
    """Runs scripts side by side, until all have ended. Each is run on every tick."""
    running = list(scripts)
    try:
        while running := [script for script in running if next(script, math.nan) is not math.nan]:
            yield None
    finally:
        for script in scripts:
            script.close()


def in_turn(*scripts: Script) -> Script:
    for script in scripts:
        yield from script


def during(script: Script, each_tick: Callable[[], None]) -> Script:
    for _ in both(script):
        each_tick()
        yield None
