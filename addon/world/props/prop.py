"""Objects that characters handle. A prop's own axes start at the middle of its box, and measure in world units."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...body import rotation
from ..steering import TICK

Kind = Literal["portable", "door", "seat", "fixed"]


@dataclass(frozen=True, eq=False)
class Placement:
    """A position (..., 3) and a rotation (..., 4). They compose with `@`, as matrices do."""

    position: np.ndarray
    turn: np.ndarray

    def __matmul__(self, inner: "Placement") -> "Placement":
        return Placement(self.point(inner.position), rotation.multiply(self.turn, inner.turn))

    def __getitem__(self, rows: int | slice | np.ndarray) -> "Placement":
        return Placement(self.position[rows], self.turn[rows])

    @property
    def inverse(self) -> "Placement":
        back = rotation.inverse(self.turn)
        return Placement(-rotation.rotate(back, self.position), back)

    @property
    def place(self) -> complex:
        return complex(self.position[0], self.position[1])

    def point(self, own: ArrayLike) -> np.ndarray:
        return self.position + rotation.rotate(self.turn, own)

    def direction(self, own: ArrayLike) -> np.ndarray:
        return rotation.rotate(self.turn, own)

    def between_ticks(self, seconds: ArrayLike) -> "Placement":
        """Of placements that are one tick apart, from time zero. Before and after them the ends hold."""
        ticks = np.clip(np.asarray(seconds, float) / TICK, 0, len(self.position) - 1)
        before, after = self[np.floor(ticks).astype(int)], self[np.ceil(ticks).astype(int)]
        share = np.asarray(ticks % 1)
        return Placement(before.position + share[..., None] * (after.position - before.position),
                         rotation.mix(before.turn, after.turn, share))


def stacked(placements: list[Placement]) -> Placement:
    return Placement(np.array([each.position for each in placements]), np.array([each.turn for each in placements]))


@dataclass(frozen=True, eq=False)
class Door:
    """In the prop's own axes. A positive angle turns it anticlockwise, seen from above."""

    hinge: np.ndarray  # a point on the axis
    axis: np.ndarray  # upward
    handle: np.ndarray  # in the middle of the leaf's thickness
    normal: np.ndarray  # of the leaf: the way that a positive angle moves the handle
    stand_off: float  # from `handle` to where a hand holds it, on either face
    swing: tuple[float, float] = (-math.pi / 2, math.pi / 2)  # the least and most angle; 0 is as it stands

    def turned(self, angle: ArrayLike) -> Placement:
        turn = rotation.about(self.axis, angle)
        return Placement(self.hinge - rotation.rotate(turn, self.hinge), turn)


@dataclass(frozen=True, eq=False)
class Seat:
    """In the prop's own axes."""

    surface: np.ndarray  # the middle of what is sat on
    front: np.ndarray  # the way that a sitter faces
    depth: float  # from `surface` to the front edge
    width: float  # from `surface` to either side
    has_back: bool  # without one, it can be sat on from any side


@dataclass(frozen=True, eq=False)
class Prop:
    name: str
    kind: Kind  # as marked, or else as the steps use it
    path: Placement  # the animator's: a row for each tick, or a single one where it never moves
    half: np.ndarray  # (3,): of the box round it and its children
    grip: np.ndarray | None = None  # where the animator wants it held
    door: Door | None = None
    seat: Seat | None = None
    is_round: bool = False  # it rolls
    parent: str | None = None  # the prop that it hangs from, and rides on until it is taken

    def extent(self, turn: np.ndarray, direction: ArrayLike) -> float:
        """How far it reaches from its middle along a unit direction in the world."""
        along = rotation.rotate(rotation.inverse(turn), direction) * self.half
        return float(np.linalg.norm(along) if self.is_round else np.abs(along).sum())

    def skin(self, turn: np.ndarray, direction: ArrayLike) -> float:
        """How far from its middle a ray along a unit direction in the world leaves it."""
        along = np.abs(rotation.rotate(rotation.inverse(turn), direction)) / np.maximum(self.half, 1e-9)
        return float(1 / (np.linalg.norm(along) if self.is_round else along.max()))
