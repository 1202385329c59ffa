"""One motion as performed by one character: keys on controls. Times are seconds, and world points are world units.

A control is "joint/axis", with one number; "hand.R@space", with `hand_goal`'s ten; or "look", with a world point.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..body.body import Body
from .anatomy import SHIFTS
from .assemblies.assembly import Phase, Primitive
from .landmarks import ELBOW, hand_goal, landmark
from .legs.ascent import Ascent
from .legs.beat import Beat
from .parts import Chart


@dataclass(eq=False)
class Keys:
    """A control passes smoothly through its values, and counts as much as its weight."""

    times: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    values: list[np.ndarray] = field(default_factory=list)

    def add(self, time: float, weight: float, value: np.ndarray) -> None:
        while self.times and self.times[-1] > time - 1e-6:
            del self.times[-1], self.weights[-1], self.values[-1]
        self.times.append(time)
        self.weights.append(weight)
        self.values.append(value)


@dataclass(eq=False)
class Cue:
    body: Body  # at the reference size
    parts: Chart
    start: float
    recovery: float  # seconds in which it fades after its end
    end: float = math.inf
    controls: dict[str, Keys] = field(default_factory=dict)
    ascent: Ascent | None = None  # of a cue that climbs onto something
    beat: Beat | None = None  # that the feet keep, with a partner's
    motion: str = ""  # the name of its assembly, and each phase with its start and end, for the face to follow
    phases: list[tuple[str, float, float]] = field(default_factory=list)

    def move(self, control: str, start: float, end: float, value: ArrayLike) -> None:
        """Take a control to `value` between two times. One that was free fades in."""
        goal, keys = np.atleast_1d(np.asarray(value, float)), self.controls.setdefault(control, Keys())
        if not keys.times or keys.weights[-1] == 0:
            keys.add(max(start, keys.times[-1] + 1e-3) if keys.times else start, 0, goal)
        elif keys.times[-1] < start - 1e-6:
            keys.add(start, 1, keys.values[-1])
        keys.add(end, 1, goal)
        if "@" in control:
            self._release_hand(control.partition("@")[0], start, end, keep=control)

    def follow(self, control: str, time: float, value: ArrayLike, weight: float = 1.0) -> None:
        """One key, for a control that follows something tick by tick."""
        self.controls.setdefault(control, Keys()).add(time, weight, np.atleast_1d(np.asarray(value, float)))

    def release(self, control: str, start: float, end: float) -> None:
        keys = self.controls.get(control)
        if keys and keys.weights[-1] > 0:
            if keys.times[-1] < start - 1e-6:
                keys.add(start, keys.weights[-1], keys.values[-1])
            keys.add(end, 0, keys.values[-1])

    def perform(self, phase: Phase, start: float, seconds: float) -> None:
        """`phase` must be unfolded."""
        self.phases.append((phase.name, start, start + seconds))
        for move in phase.moves:
            if isinstance(move, Primitive):
                self._primitive(move, start, start + seconds)

    def _primitive(self, move: Primitive, start: float, end: float) -> None:
        side = move.joint[-1]
        if move.release:
            for control in self.controls:
                if control.startswith((f"{move.joint}/", f"{move.joint}@")):
                    self.release(control, start, end)
        elif move.at:
            space, point = landmark(self.body, move.at, side, [move.goal.get(a, 0) for a in SHIFTS])
            goal = hand_goal(point, move.palm, move.fingers, move.goal.get("elbow", ELBOW))
            self.move(f"{move.joint}@{space}", start, end, goal)
        else:
            for axis, value in move.goal.items():
                self.move(f"{move.joint}/{axis}", start, end, value)
            if move.joint.startswith("upper_arm"):
                self._release_hand(f"hand.{side}", start, end)

    def _release_hand(self, hand: str, start: float, end: float, keep: str = "") -> None:
        for control in self.controls:
            if control.startswith(f"{hand}@") and control != keep:
                self.release(control, start, end)
