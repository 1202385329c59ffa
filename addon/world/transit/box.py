"""The upright box round a thing, and the matrices that move one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...body.easing import smoothstep
from ...body.plane import cross, flat, outside_rectangle, raised
from ..arrays import quads

CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


@dataclass(frozen=True)
class Box:
    centre: complex
    axis: complex  # its own x, as a unit
    half: complex
    low: float
    high: float

    @classmethod
    def round(cls, points: np.ndarray, axis: complex) -> "Box":
        points = points.reshape(-1, 3)
        own = flat(points) / axis
        least, most = complex(own.real.min(), own.imag.min()), complex(own.real.max(), own.imag.max())
        return cls((least + most) / 2 * axis, axis, (most - least) / 2, points[:, 2].min(), points[:, 2].max())

    def turned(self, by: complex) -> "Box":
        """The same box with its x along 1, i, -1 or -i of the present one."""
        half = complex(self.half.imag, self.half.real) if abs(by.imag) > 0.5 else self.half
        return Box(self.centre, self.axis * by, half, self.low, self.high)

    @property
    def lengthwise(self) -> "Box":
        return self if self.half.real >= self.half.imag else self.turned(1j)

    @property
    def corners(self) -> np.ndarray:
        return self.at(CORNERS.real * self.half.real + 1j * CORNERS.imag * self.half.imag)

    def at(self, own: Any) -> Any:
        return self.centre + own * self.axis

    def own(self, places: Any) -> Any:
        return (places - self.centre) / self.axis

    def away(self, places: Any) -> Any:
        """Zero inside."""
        return outside_rectangle(self.own(places), self.half)

    def sheet(self, heights: Any) -> np.ndarray:
        """Its ground plan as two triangles."""
        return quads(raised(self.corners, heights))


@dataclass(frozen=True, eq=False)
class Piece:
    """An object, where the animator has it."""

    name: str
    box: Box
    origin: complex


def shifted(by: Any, rise: Any = 0.0) -> np.ndarray:
    """Matrices (n, 4, 4)."""
    by, rise = np.broadcast_arrays(np.asarray(by, complex), rise)
    matrices = np.tile(np.eye(4), (by.size, 1, 1))
    matrices[:, :3, 3] = raised(by.ravel(), rise.ravel())
    return matrices


def rotated(angles: Any, axes: tuple[int, int] = (0, 1)) -> np.ndarray:
    """Matrices that turn the first of `axes` toward the second."""
    matrices, (a, b) = np.tile(np.eye(4), (np.size(angles), 1, 1)), axes
    matrices[:, a, a] = matrices[:, b, b] = np.cos(angles)
    matrices[:, a, b], matrices[:, b, a] = -np.sin(angles), np.sin(angles)
    return matrices


def slid(leaves: list[Piece], opening: np.ndarray) -> dict[str, np.ndarray]:
    """Each by its own width, away from the middle of them all."""
    middle, moves = np.mean([leaf.box.centre for leaf in leaves] or [0]), {}
    for leaf in leaves:
        box = leaf.box.lengthwise
        side = -1 if box.own(middle).real > 0.01 else 1
        moves[leaf.name] = shifted(side * 1.9 * box.half.real * box.axis * smoothstep(opening))
    return moves


def swung(leaves: list[Piece], opening: np.ndarray, way: complex) -> dict[str, np.ndarray]:
    """Each about its origin: along `way` where the opening is positive, and against it where it is negative."""
    angles = np.sign(opening) * smoothstep(np.abs(opening)) * np.pi / 2
    return {leaf.name: shifted(leaf.origin) @ rotated(angles * (-1 if ((leaf.box.centre - leaf.origin) / way).imag > 0
                                                                else 1)) @ shifted(-leaf.origin) for leaf in leaves}


def toward(value: float, goal: float, most: float) -> float:
    return goal if abs(goal - value) <= most else value + most * (1 if goal > value else -1)


def levels_at(triangles: np.ndarray, place: complex) -> list[float]:
    """The heights of all faces over and under a place, from the lowest up."""
    corners = flat(triangles) - (place + 1e-4 + 2e-4j)  # off any seam
    areas = cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])
    hit = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
    return sorted(((areas[hit] * triangles[hit, :, 2]).sum(axis=1) / areas[hit].sum(axis=1)).tolist())
