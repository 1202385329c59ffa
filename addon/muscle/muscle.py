"""Muscles on one armature at rest, in its own space."""

from dataclasses import dataclass

import numpy as np

Vector = tuple[float, float, float]
Shape = tuple[tuple[float, ...], ...]

MOST_MUSCLES, MOST_BELLIES, MOST_POINTS = 200, 12, 12  # on a rig, in a muscle and on a line
MOST_TENDON = 0.9  # of a line, both together


@dataclass(frozen=True)
class Point:
    bone: str
    at: Vector


@dataclass(frozen=True)
class Belly:
    line: tuple[Point, ...]  # the action line: origin, control points, insertion
    bed: Point  # on the bone that it lies on. It swells away from there
    # These are shares of the line's length at rest.
    tendons: tuple[float, float]
    width: float  # the largest radius along the skin
    thickness: float  # and toward it
    # For each slice, radii round from the outward side, as shares of that ellipse. Empty for a spindle.
    shape: Shape = ()
    relaxed: float = 1.0  # its swell with the arms hanging, where the rest pose holds them up and so stretches it

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff([point.at for point in self.line], axis=0), axis=1).sum())


@dataclass(frozen=True)
class Muscle:
    name: str
    bellies: tuple[Belly, ...]
    bulk: float = 1.0  # times the radii
    tone: float = 1.0  # times the stiffness


def vector(values: np.ndarray) -> Vector:
    x, y, z = map(float, values)
    return x, y, z


def as_shape(radii: np.ndarray) -> Shape:
    return tuple(map(tuple, radii.round(4).tolist()))


def mirrored_shape(shape: Shape) -> Shape:
    return tuple((ring[0], *ring[:0:-1]) for ring in shape)
