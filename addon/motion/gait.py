"""How a reference body with a 0.85 m leg steps at each speed, and how other bodies scale from it.

Bodies of any size move alike at the same Froude number, so lengths scale with the leg and times with its square root.
All of addon/motion works in the reference body's metres and seconds, and only `pose` returns to the world's.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..body.body import Body

LEG = 0.85
GRAVITY = 9.81
WALK_SPEED = 1.24  # Froude number 0.429, the free walking speed in Schwartz et al. 2008
RUN_SPEED = 3.0
TOP_SPEED = 7.0
ANKLE_SETBACK = 0.025  # people stand with their hips a little ahead of their ankles
TEMPO_LIMITS = (0.5, 3.0)  # a doll would step faster than the frames pass, and a colossus would seem to stand still

PRESET = Path(__file__).resolve().parents[2] / "presets" / "gait.json"


@dataclass(frozen=True)
class Scale:
    size: float  # world units in a reference metre
    tempo: float  # seconds in a reference second

    @classmethod
    def of(cls, body: Body, metres_per_unit: float) -> "Scale":
        size = body.leg_length / LEG
        return cls(size, float(np.clip(np.sqrt(size * metres_per_unit), *TEMPO_LIMITS)))


def reference_body(body: Body) -> Body:
    """The same proportions on a leg of the reference length."""
    return body.scaled(LEG / body.leg_length)


Table = dict[str, list[float]]


@cache
def styles() -> dict[str, Table]:
    """For "walk" and for "run": each figure of the gait, at each of the listed speeds. See docs/locomotion.md."""
    preset = json.loads(PRESET.read_text(encoding="utf-8"))
    return {"walk": preset["walk"], "run": preset["run"]}


@dataclass(frozen=True, eq=False)
class Style:
    """The gait's figures at some speeds. `run` goes from 0 for a walk to 1 for a run."""

    speed: np.ndarray
    run: np.ndarray
    tables: dict[str, Table] = field(default_factory=styles)
    changes: Mapping[str, tuple[np.ndarray | float, np.ndarray | float]] = field(default_factory=dict)  # factor, offset

    @cached_property
    def _ever_runs(self) -> bool:
        return bool(self.run.any())

    def __getitem__(self, figure: str) -> np.ndarray:
        walking, running = self.tables.values()
        value = np.interp(self.speed, walking["speed"], walking[figure])
        if self._ever_runs:
            value += self.run * (np.interp(self.speed, running["speed"], running[figure]) - value)
        if figure in self.changes:
            factor, offset = self.changes[figure]
            return value * factor + offset
        return value

    def curve(self, figure: str, count: int) -> list[np.ndarray]:
        """The inner control points of a Bézier curve, stored as `figure` with a number."""
        return [self[f"{figure}{number}"] for number in range(1, count + 1)]
