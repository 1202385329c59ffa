"""The things that characters go to, follow and face. Places on the ground are complex: x + yi."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..body.plane import distances_along, outside_rectangle


@dataclass(frozen=True, eq=False)
class Target:
    """`place`, `yaw` and `height` have one entry for each tick, or a single one where it never moves."""

    kind: Literal["point", "solid", "person"]
    place: np.ndarray
    yaw: np.ndarray = field(default_factory=lambda: np.zeros(1))
    height: np.ndarray = field(default_factory=lambda: np.zeros(1))  # of a point, a solid's centre or a person's hips
    half_height: float = 0.0
    half: complex = 0j  # a solid's half width and half depth, along its own axes
    size: float = 0.0  # a person's, in world units to a reference metre
    curve: np.ndarray | None = None  # a curve's points

    @property
    def rests_from(self) -> int:
        """The tick after which it never moves."""
        moves = np.flatnonzero(np.abs(np.diff(self.place)) > 1e-6)
        return int(moves[-1]) + 1 if len(moves) else 0


def distance_to_edge(offset: np.ndarray, yaw: np.ndarray, half: np.ndarray) -> np.ndarray:
    """From a place at `offset` from a rectangle's centre to the rectangle. Zero inside it."""
    return outside_rectangle(offset * np.exp(-1j * yaw), half)


class Curves:
    """All curves laid end to end on one ruler, so that one lookup serves a whole crowd."""

    GAP = 1.0

    def __init__(self, curves: dict[str, np.ndarray]) -> None:
        self.spans: dict[str, tuple[float, float]] = {}
        marks, points, start = [np.array([-self.GAP])], [np.zeros(1, complex)], 0.0
        for name, curve in curves.items():
            along = start + distances_along(curve)
            marks.append(along)
            points.append(curve)
            self.spans[name] = start, float(along[-1])
            start = along[-1] + self.GAP
        self._marks, self._points = np.concatenate(marks), np.concatenate(points)

    def point(self, along: np.ndarray) -> np.ndarray:
        return np.interp(along, self._marks, self._points)

    def joining(self, name: str, place: complex, within: float) -> float:
        """Where to join a curve: at its start, unless `place` is already beside it before its end."""
        start, end = self.spans[name]
        along = np.linspace(start, end, min(int((end - start) / within * 10) + 2, 10_000))
        away = np.abs(self.point(along) - place)
        nearest = int(away.argmin())
        beside = away[0] > within > away[nearest] and end - along[nearest] > within
        return float(along[nearest]) if beside else start
