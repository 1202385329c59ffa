"""Models with lumps of clay that melt into each other, and skins the result with quads. Lengths are millimetres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..mannequin.surface import QuadSkin
from ..rotation import dot, length
from .skeleton import DOG

Ball = tuple[float, float, float, float]  # centre and radius
Painter = Callable[[np.ndarray], np.ndarray]  # from points to their paints


@dataclass(frozen=True)
class Lump:
    """Tapers from one ball to another, and moves with a joint."""

    joint: str
    start: Ball
    end: Ball
    squash: tuple[float, float, float] = (1, 1, 1)
    melt: float = 20  # how far it blends with the lumps before it; negative to carve them

    def mirrored(self) -> "Lump":
        start, end = ((x, -y, z, radius) for x, y, z, radius in (self.start, self.end))
        return Lump(self.joint.replace(".L", ".R"), start, end, self.squash, self.melt)

    def distance(self, points: np.ndarray) -> np.ndarray:
        along = np.subtract(self.end[:3], self.start[:3]) / self.squash
        away = (points - self.start[:3]) / self.squash
        share = np.clip(away @ along / max(along @ along, 1e-9), 0, 1)
        radius = self.start[3] + share * (self.end[3] - self.start[3])
        return (length(away - share[..., None] * along) - radius) * min(self.squash)

    def bounds(self) -> np.ndarray:
        balls = np.array([self.start, self.end])
        reach = balls[:, 3:] * self.squash + 1.5 * abs(self.melt)
        return np.array([(balls[:, :3] - reach).min(axis=0), (balls[:, :3] + reach).max(axis=0)])

    def added_to(self, field: np.ndarray, points: np.ndarray) -> np.ndarray:
        own, melt = self.distance(points), abs(self.melt)
        sign = np.sign(self.melt)
        return sign * (
            np.minimum(sign * field, own) - np.maximum(melt - np.abs(sign * field - own), 0) ** 2 / (4 * melt)
        )


def model(lumps: Sequence[Lump], cell: float, paint: Painter | int) -> QuadSkin:
    points, quads = _net(lumps, cell)
    edges = _edges(quads)
    points = _settled(lumps, _averaged(points, edges))
    paints = paint(points[quads].mean(axis=1)) if callable(paint) else np.full(len(quads), paint)
    # Along a border between two paints, draw the staircase of quads out into a line.
    names = np.sort(edges, axis=1) @ (len(points), 1)
    order = np.argsort(names, kind="stable").reshape(-1, 2)
    border = edges[order[paints[order[:, 0] // 4] != paints[order[:, 1] // 4]].ravel()]
    for _ in range(4):
        points = (points + _averaged(points, border)) / 2
    points = _settled(lumps, points)
    return QuadSkin(points, 0 * points, _weights(lumps, points, edges), quads, paints)


def rubbed(surface: QuadSkin, strength: np.ndarray, times: int) -> QuadSkin:
    """Smoothed, as much as each point's `strength` from 0 to 1 says."""
    points, edges = surface.points, _edges(surface.quads)
    for _ in range(times):
        points = points + 0.8 * strength[:, None] * (_averaged(points, edges) - points)
    return replace(surface, points=points)


def _edges(quads: np.ndarray) -> np.ndarray:
    return np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1).reshape(-1, 2)


def _net(lumps: Sequence[Lump], cell: float) -> tuple[np.ndarray, np.ndarray]:
    """A point in each cell of a grid that the surface crosses, and a quad round each edge that it crosses."""
    boxes = np.array([lump.bounds() for lump in lumps]) / cell
    low, high = np.floor(boxes[:, 0].min(axis=0)).astype(int) - 2, np.ceil(boxes[:, 1].max(axis=0)).astype(int) + 3
    grid = (np.moveaxis(np.indices(tuple(high - low)), 0, -1) + low) * cell
    field = np.full(grid.shape[:3], 1e3)
    for lump, box in zip(lumps, boxes - low, strict=True):
        near = tuple(slice(int(start) - 1, int(end) + 2) for start, end in box.T)
        field[near] = lump.added_to(field[near], grid[near])
    inside, rings = field < 0, []
    for axis in range(3):
        along, first, second = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        crossed = np.argwhere(inside != np.roll(inside, -1, axis))
        ring = crossed[:, None] - np.array([first + second, second, 0 * along, first])
        rings.append(np.where(inside[tuple(crossed.T)][:, None, None], ring, ring[:, ::-1]))
    cells, quads = np.unique(np.ravel_multi_index(tuple(np.concatenate(rings).reshape(-1, 3).T), inside.shape),
                             return_inverse=True)
    return grid.reshape(-1, 3)[cells] + cell / 2, quads.reshape(-1, 4)


def _field(lumps: Sequence[Lump], points: np.ndarray) -> np.ndarray:
    field = np.full(len(points), 1e3)
    for lump in lumps:
        low, high = lump.bounds()
        near = ((points > low - 10) & (points < high + 10)).all(axis=1)
        field[near] = lump.added_to(field[near], points[near])
    return field


def _settled(lumps: Sequence[Lump], points: np.ndarray) -> np.ndarray:
    """Moved onto the surface, by a step of Newton's method."""
    field = _field(lumps, points)
    slope = np.stack([_field(lumps, points + 0.05 * axis) - field for axis in np.eye(3)], axis=-1) / 0.05
    return points - slope * (field / np.maximum(dot(slope, slope), 0.15))[:, None]


def _averaged(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Each point's neighbours' mean, or its own value if it has none."""
    counts = np.bincount(edges[:, 0], minlength=len(values))[:, None]
    sums = np.stack([np.bincount(edges[:, 0], column[edges[:, 1]], len(values)) for column in values.T], axis=-1)
    return np.where(counts > 0, sums / np.maximum(counts, 1), values)


def _weights(lumps: Sequence[Lump], points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Each point goes with the nearest lumps, and shares that along the skin."""
    solid = [lump for lump in lumps if lump.melt > 0]
    distances = np.array([lump.distance(points) for lump in solid])
    weights = np.zeros((len(points), len(DOG.joints)))
    for lump, nearness in zip(solid, np.exp((distances.min(axis=0) - distances) / 6), strict=True):
        joint = DOG.index[lump.joint]
        weights[:, joint] = np.maximum(weights[:, joint], nearness)
    weights /= weights.sum(axis=1, keepdims=True)
    for _ in range(6 * (len({lump.joint for lump in solid}) > 1)):
        weights = _averaged(weights, edges)
    return weights
