"""The anatomy view as colored triangles: bellies, tendons and simple bones."""

import numpy as np

from ..body.rotation import length, unit
from .bellies import Bellies, along, closed, square_to

SLICES, POINTS = 9, 10
STRETCHED, RESTING, CONTRACTED = (0.2, 0.3, 0.75), (0.68, 0.17, 0.17), (1.0, 0.8, 0.15)
TENDON, BONE = (0.88, 0.9, 0.95), (0.85, 0.8, 0.66)
SWELLS = (0.85, 1.0, 1.25)  # at which a belly has those three colors
TENDON_RADIUS, BONE_RADIUS = 0.003, 0.011  # metres
_KNOBS = np.array([(0, 0), (0.02, 1.4), (0.08, 1.5), (0.2, 0.9), (0.8, 0.9), (0.92, 1.4), (0.98, 1.3), (1, 0)])

Mesh = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # points, normals, colors and triangles


def anatomy(bellies: Bellies, moves: np.ndarray, tension: np.ndarray, bones: np.ndarray, metre: float,
            chosen: int = -1) -> Mesh:
    """One pose. `bones` are (n, 2, 3), and like `metre` in the world. The `chosen` muscle is drawn paler."""
    posed = bellies.pose(moves[None], tension[None])
    swell = posed.swell[0] / np.clip(posed.swell[0], 1, bellies.relaxed)
    colors = np.array([np.interp(swell, SWELLS, shades)
                       for shades in zip(STRETCHED, RESTING, CONTRACTED, strict=True)]).T
    colors[bellies.muscle == chosen] += (1 - colors[bellies.muscle == chosen]) * 0.45
    lines, stations = posed.lines[0], posed.stations[0]
    corners = np.pad(length(np.diff(lines, axis=1)).cumsum(axis=1), ((0, 0), (1, 0)))
    tendons = np.concatenate([along(lines, np.minimum(corners, stations[:, 1:2])),
                              along(lines, np.maximum(corners, stations[:, -2:-1]))])
    stretches = np.stack([tendons[:, :-1], tendons[:, 1:]], axis=2).reshape(-1, 2, 3)
    parts = [_surface(closed(posed.centres[0], posed.rings[0]), colors),
             _surface(_rods(stretches, np.array([(0, 1), (1, 1)]), TENDON_RADIUS * metre), np.array([TENDON])),
             _surface(_rods(bones, _KNOBS, BONE_RADIUS * metre), np.array([BONE]))]
    starts = np.cumsum([0, *(len(part[0]) for part in parts[:-1])])
    points, normals, shades = (np.concatenate([part[column] for part in parts]) for column in range(3))
    return points, normals, shades, np.concatenate([part[3] + start for part, start in zip(parts, starts, strict=True)])


def _rods(ends: np.ndarray, outline: np.ndarray, radius: float) -> np.ndarray:
    ends = ends[length(ends[:, 1] - ends[:, 0]) > 0.1 * radius]
    spans = ends[:, 1] - ends[:, 0]
    first = square_to(np.ones_like(spans), unit(spans))
    angles = np.arange(6) * np.pi / 3
    spokes = np.c_[np.cos(angles), np.sin(angles)] @ np.stack([first, np.cross(unit(spans), first)], axis=1)
    spokes *= np.minimum(radius, 0.3 * length(spans))[:, None, None]
    centres = ends[:, :1] + outline[:, :1] * spans[:, None]
    return centres[:, :, None] + outline[:, 1, None, None] * spokes[:, None]


def _surface(grid: np.ndarray, colors: np.ndarray) -> Mesh:
    """Tubes (n, rings, points, 3), with a color for each or for all."""
    index = np.arange(grid[..., 0].size).reshape(grid.shape[:-1])
    turned = np.roll(index, -1, axis=2)
    triangles = np.stack([index[:, :-1], turned[:, :-1], turned[:, 1:], index[:, :-1], turned[:, 1:], index[:, 1:]], -1)
    normals = unit(grid - grid.mean(axis=2, keepdims=True))
    return (grid.reshape(-1, 3), normals.reshape(-1, 3),
            np.broadcast_to(colors[:, None, None], grid.shape).reshape(-1, 3), triangles.reshape(-1, 3))
