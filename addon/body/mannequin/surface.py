"""Skinned surfaces of quads, and the few modelling steps that the mannequin is made with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..easing import smoothstep
from ..skeleton import INDEX, JOINTS, other_side

Weights = Mapping[str, ArrayLike]  # joint -> one weight, or one for each point
MM = 0.001
MOST_WEIGHTS = 4  # on one point: what game engines take
WEIGHT_STEPS = 64  # weights are whole steps, so that many points share each value and Blender takes them in few calls
FLIP = np.array([1.0, -1.0, 1.0])
OTHER_SIDE = np.array([INDEX[other_side(joint.name)] for joint in JOINTS])


class Paint(IntEnum):
    SKIN = 0
    SHIRT = 1
    SHORTS = 2
    WHITE = 3
    HAIR = 4
    IRIS = 5
    PUPIL = 6
    LIPS = 7


@dataclass(frozen=True, eq=False)
class QuadSkin:
    points: np.ndarray  # (points, 3)
    fat: np.ndarray  # (points, 3): how far each point moves from the average build to the heaviest
    weights: np.ndarray  # (points, joints)
    quads: np.ndarray  # (quads, 4), anticlockwise from outside
    paints: np.ndarray  # (quads,)

    @cached_property
    def shares(self) -> list[tuple[int, float, list[int]]]:
        """Each joint with each weight that it has, and the points on which it has it."""
        points, joints = np.divmod(np.flatnonzero(self.weights != 0), self.weights.shape[1])
        weights = self.weights[points, joints]
        order = np.lexsort((weights, joints))
        points, joints, weights = points[order].tolist(), joints[order], weights[order]
        firsts = np.flatnonzero(np.r_[True, (joints[1:] != joints[:-1]) | (weights[1:] != weights[:-1]), True]).tolist()
        return [(joints.item(first), weights.item(first), points[first:end]) for first, end in pairwise(firsts)]


class Cage:
    """A surface being modelled, ring by ring. Rings run anticlockwise, seen from where the next ring will be."""

    def __init__(self) -> None:
        self.points = np.empty((0, 3))
        self._fat = np.empty((0, 3))
        self._weights = np.empty((0, len(JOINTS)))
        self._quads: list[tuple[int, ...]] = []
        self._paints: list[Paint] = []

    def add(self, points: np.ndarray, weights: Weights, fat: ArrayLike = 0.0) -> np.ndarray:
        """Adds points and returns their indices."""
        table = np.zeros((len(points), len(JOINTS)))
        for joint, weight in weights.items():
            table[:, INDEX[joint]] = weight
        self.points = np.concatenate([self.points, points])
        self._fat = np.concatenate([self._fat, np.broadcast_to(fat, points.shape)])
        self._weights = np.concatenate([self._weights, table / table.sum(axis=1, keepdims=True)])
        return np.arange(len(self.points) - len(points), len(self.points))

    def strip(self, first: np.ndarray, second: np.ndarray, paint: Paint) -> None:
        """Joins two open rows of points."""
        self._quads += zip(first[:-1], first[1:], second[1:], second[:-1], strict=True)
        self._paints += [paint] * (len(first) - 1)

    def bridge(self, first: np.ndarray, second: np.ndarray, paint: Paint) -> np.ndarray:
        """Joins two closed rings, and returns the second."""
        self.strip(np.append(first, first[0]), np.append(second, second[0]), paint)
        return second

    def close(self, ring: np.ndarray, paint: Paint) -> None:
        """Ends a tube with a ladder of quads, whose first rung joins the ring's last point to its first."""
        half = len(ring) // 2
        self.strip(ring[:half], ring[half:][::-1], paint)

    def fan(self, row: np.ndarray, pole: int, paint: Paint) -> None:
        """Joins an open row, of an odd number of points, to one point."""
        self._quads += [(*row[start:start + 3], pole) for start in range(0, len(row) - 1, 2)]
        self._paints += [paint] * (len(row) // 2)

    def tube(self, rings: list[np.ndarray], paint: Paint) -> None:
        """Joins rings into a shape that is closed at both ends."""
        self.close(rings[0][::-1], paint)
        for first, second in pairwise(rings):
            self.bridge(first, second, paint)
        self.close(rings[-1], paint)

    def surface(self) -> QuadSkin:
        return _pruned(QuadSkin(self.points, self._fat, self._weights, np.array(self._quads), np.array(self._paints)))


def bump(points: np.ndarray, centre: ArrayLike, radii: ArrayLike) -> np.ndarray:
    """A bell: 1 at `centre`, and about a third at `radii` from it."""
    return np.exp(-np.square((points - centre) / radii).sum(axis=-1))


def oval(degrees: np.ndarray, squareness: float = 2.0) -> tuple[np.ndarray, np.ndarray]:
    """The cosine and sine of a superellipse: a circle at 2, and more of a box above."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    radius = (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (-1 / squareness)
    return cos * radius, sin * radius


def curve(at: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The other columns of `table`, read off a smooth curve where its first column is `at`. Level past the ends."""
    knots, values = table[:, 0], table[:, 1:]
    slopes = np.gradient(values, knots, axis=0)
    span = np.clip(np.searchsorted(knots, at) - 1, 0, len(knots) - 2)
    width = np.diff(knots)[span, None]
    t = np.clip((at - knots[span])[:, None] / width, 0, 1)
    eased = values[span] + (values[span + 1] - values[span]) * smoothstep(t, 0, 1)
    return (eased + width * t * (1 - t) * ((1 - t) * slopes[span] - t * slopes[span + 1])).T


def joined(*parts: QuadSkin) -> QuadSkin:
    starts = np.cumsum([0] + [len(part.points) for part in parts[:-1]])
    return QuadSkin(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.fat for part in parts]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.quads + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.paints for part in parts]))


def mirrored(left: QuadSkin) -> QuadSkin:
    """Both sides from the left one, welded where it touches the middle plane."""
    count = len(left.points)
    seam = np.abs(left.points[:, 1]) < 1e-9
    weights, fat = left.weights.copy(), left.fat.copy()
    weights[seam] = (weights[seam] + weights[seam][:, OTHER_SIDE]) / 2
    fat[seam, 1] = 0
    right = QuadSkin(left.points * FLIP, fat * FLIP, weights[:, OTHER_SIDE], left.quads[:, ::-1], left.paints)
    both = joined(replace(left, weights=weights, fat=fat), right)
    welded = np.concatenate([np.arange(count), np.arange(count) + count * ~seam])
    return _pruned(replace(both, quads=welded[both.quads]))


def subdivided(cage: QuadSkin) -> QuadSkin:
    """One Catmull-Clark step on a closed surface. Fat and weights are smoothed along with the points."""
    corners = np.hstack([cage.points, cage.fat, cage.weights])
    quads, count = cage.quads, len(corners)
    ahead = np.roll(quads, -1, axis=1)
    names, sides = np.unique((np.minimum(quads, ahead) * count + np.maximum(quads, ahead)).ravel(), return_inverse=True)
    faces = corners[quads].mean(axis=1)
    beside = np.argsort(sides, kind="stable").reshape(-1, 2) // 4
    edges = (corners[names // count] + corners[names % count] + faces[beside].sum(axis=1)) / 4
    valence = np.bincount(quads.ravel())
    order = np.argsort(quads.ravel(), kind="stable")
    around = np.add.reduceat(faces[order // 4] + corners[ahead.ravel()[order]], np.cumsum(valence) - valence)
    moved = (around / valence[:, None] + (valence[:, None] - 2) * corners) / valence[:, None]

    values = np.concatenate([moved, edges, faces])
    middles = count + sides.reshape(-1, 4)
    centres = np.broadcast_to(count + len(edges) + np.arange(len(quads))[:, None], quads.shape)
    finer = np.stack([quads, middles, centres, np.roll(middles, 1, axis=1)], axis=-1).reshape(-1, 4)
    return QuadSkin(values[:, :3], values[:, 3:6], values[:, 6:], finer, np.repeat(cage.paints, 4))


def _pruned(surface: QuadSkin) -> QuadSkin:
    used, quads = np.unique(surface.quads.ravel(), return_inverse=True)
    points, fat, weights = surface.points[used], surface.fat[used], surface.weights[used]
    return QuadSkin(points, fat, weights, quads.reshape(-1, 4), surface.paints)


def limited(weights: np.ndarray) -> np.ndarray:
    # Lowering all by the first weight that is dropped leaves no step in the skin, and treats both sides alike.
    dropped = np.sort(weights, axis=1)[:, -MOST_WEIGHTS - 1, None]
    kept = np.maximum(weights - dropped, 0)
    steps = np.round(kept / kept.sum(axis=1, keepdims=True) * WEIGHT_STEPS + 1e-6)
    return steps / steps.sum(axis=1, keepdims=True)
