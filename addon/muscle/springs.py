"""Every belly's surface as masses and springs, in one array, integrated by fourth-order Runge-Kutta.

The state is how far each mass is from where its action line would hold it, along its slice's axes and in metres on a
body of ordinary size. The line's acceleration shakes it. So neither the world's scale nor a jump across it is felt.
Arrays are (masses, 3, bellies), which makes each kind of spring one product with a small matrix.
"""

import math
from collections.abc import Callable

import numpy as np

from ..body.rotation import unit
from .bellies import Bellies, closed
from .tissue import Tissue

ANCHOR = (2 * math.pi * 5.0) ** 2  # 1/s²: how stiffly an ordinary mass is held to its line
ALONG, AROUND, BEND_ALONG, BEND_AROUND = 1.2, 0.4, 0.4, 0.2  # the springs, as multiples of that
GIRTH = 0.03  # metres: the radius of a belly of ordinary mass
TENSED = 2.0  # stiffness that full tension adds
SWAY, MOST_SWAY = 0.55, 0.9  # of its girth: what a steady pull can move an ordinary belly, and what anything can
CUT = 300.0  # m/s². Nothing alive does more, so the character was put somewhere else
STILL = 2e-5  # metres
STABLE = 2.2  # the step times the fastest rate; Runge-Kutta holds up to 2.6


class Springs:
    def __init__(self, bellies: Bellies, tissue: Tissue, metre: float) -> None:
        """`metre` is in the armature's units."""
        count, slices, points = bellies.radii.shape
        self._tissue, self._tone = tissue, bellies.tone
        self._girth = np.clip(bellies.girth / metre, 1e-6, 1.2 * GIRTH)  # a cartoon's huge limb would be jelly
        heft = np.maximum(self._girth / GIRTH, 0.55)
        self._mass, self._most_shake = tissue.mass * heft, SWAY * self._girth * ANCHOR / heft
        self._edges, along, bends = _mesh(slices, points)
        # A finer chain needs stiffer links to be as stiff from end to end.
        linear = (ALONG * tissue.elasticity_along * ((slices + 1) / 6) ** 2, AROUND * tissue.elasticity_around)
        angular = (BEND_ALONG * tissue.curvature_along, BEND_AROUND * tissue.curvature_around)
        self._stretches = np.ascontiguousarray(self._edges[:, :-2])
        self._pulls = (self._stretches.T * np.where(along, *linear)).astype(np.float32)
        self._holds = (np.eye(slices * points) + sum(
            stiffness * bend.T @ bend for stiffness, bend in zip(angular, bends, strict=True))).astype(np.float32)
        self._stiffest = 1 + 4 * sum(linear) + 4 * sum(angular)
        self._spokes = _columns(np.pad(bellies.radii[..., None] * bellies.star, ((0, 0),) * 3 + ((0, 1),)) / metre)
        self._points = points
        self._normals = _normals(bellies)
        self.shift = np.zeros((slices * points, 3, count), np.float32)
        self._speed, self._shake = np.zeros_like(self.shift), np.zeros_like(self.shift)
        self.awake = np.zeros(count, bool)
        self.substeps = 0  # in the last step

    def step(self, seconds: float, acceleration: np.ndarray, swell: np.ndarray, stations: np.ndarray,
             tension: np.ndarray) -> np.ndarray:
        """Takes the lines' accelerations and returns the masses' shifts, both (bellies, slices, points, 3)."""
        stiffness = ANCHOR * self._tone * (1 + TENSED * tension) / self._mass
        shake = -_columns(acceleration)
        hardest = np.sqrt(_squares(shake).max(axis=0)) + 1e-9
        most = self._most_shake
        shake *= np.where(hardest < CUT, np.tanh(hardest / most) * most / hardest, 0).astype(np.float32)
        stirred = _squares(self.shift) + (_squares(self._speed) + _squares(shake) / stiffness) / stiffness
        self.awake = stirred.max(axis=0) > STILL**2
        self.shift[..., ~self.awake] = self._speed[..., ~self.awake] = 0
        self.substeps = 0
        if self.awake.any():
            self._integrate(np.flatnonzero(self.awake), seconds, shake, stiffness, swell, stations)
        self._shake = shake
        return self.shift.transpose(2, 0, 1).reshape(acceleration.shape).copy()

    def _integrate(self, awake: np.ndarray, seconds: float, shake: np.ndarray, stiffness: np.ndarray,
                   swell: np.ndarray, stations: np.ndarray) -> None:
        x, v, before, after = (each.take(awake, axis=2) for each in (self.shift, self._speed, self._shake, shake))
        force = self._forces(awake, stiffness[awake].astype(np.float32), swell[awake], stations[awake])
        fastest = math.sqrt(stiffness[awake].max()) * max(math.sqrt(self._stiffest), 2 * self._tissue.damping)
        self.substeps = math.ceil(seconds * fastest / STABLE)
        h, change = seconds / self.substeps, (after - before) / (2 * self.substeps)
        for _ in range(self.substeps):
            middle = before + change
            a1 = force(x, v, before)
            v2 = v + h / 2 * a1
            a2 = force(x + h / 2 * v, v2, middle)
            v3 = v + h / 2 * a2
            a3 = force(x + h / 2 * v2, v3, middle)
            v4, before = v + h * a3, middle + change
            a4 = force(x + h * v3, v4, before)
            x, v = x + h / 6 * (v + 2 * (v2 + v3) + v4), v + h / 6 * (a1 + 2 * (a2 + a3) + a4)
        held = np.minimum(MOST_SWAY * self._girth[awake] / (np.sqrt(_squares(x).max(axis=0)) + 1e-12), 1)
        self.shift[..., awake], self._speed[..., awake] = x * held, v * held

    def _forces(self, awake: np.ndarray, stiffness: np.ndarray, swell: np.ndarray,
                stations: np.ndarray) -> Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]:
        """Per unit of mass. The springs are at rest in the shape that the line gives the belly now."""
        rest = np.pad(self._spokes[..., awake] * swell.astype(np.float32), ((0, 2), (0, 0), (0, 0)))
        rest[:-2, 2], rest[-2:, 2] = np.repeat(stations.T[1:-1], self._points, axis=0), stations.T[[0, -1]]
        rest_edges = _applied(self._edges, rest)
        rest_lengths = np.sqrt(_squares(rest_edges) + 1e-16)
        damping, normals = 2 * self._tissue.damping * np.sqrt(stiffness), self._normals.take(awake, axis=2)

        def force(shift: np.ndarray, speed: np.ndarray, shake: np.ndarray) -> np.ndarray:
            edges = rest_edges + _applied(self._stretches, shift)
            edges *= (1 - rest_lengths / np.sqrt(_squares(edges) + 1e-16))[:, None]
            total = shake - stiffness * (_applied(self._pulls, edges) + _applied(self._holds, shift)) - damping * speed
            # The constraint on volume, by inverse dynamics: just the pressure that cancels any push to change it.
            return total - normals * np.einsum("pib,pib->b", total, normals)

        return force


def _mesh(slices: int, points: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Linear springs as differences of masses, with the two tips last; which of them run along; and angular springs,
    along and around, as each mass less the middle of two neighbours."""
    count = slices * points
    masses = np.eye(count + 2, dtype=np.float32)
    grid = np.vstack([np.full(points, count), np.arange(count).reshape(slices, points), np.full(points, count + 1)])
    own, left, right = grid[1:-1], np.roll(grid[1:-1], 1, axis=1), np.roll(grid[1:-1], -1, axis=1)
    edges = np.vstack([masses[grid[1:].ravel()] - masses[grid[:-1].ravel()], masses[right.ravel()] - masses[:-2]])
    bends = [(masses[own.ravel()] - (masses[one.ravel()] + masses[other.ravel()]) / 2)[:, :-2]
             for one, other in ((grid[:-2], grid[2:]), (left, right))]
    return edges, np.arange(len(edges)) < count + points, bends


def _normals(bellies: Bellies) -> np.ndarray:
    """The way that the masses of each belly would move to change its volume fastest."""
    heights = bellies.spans[:, None] * bellies.shares
    rings = np.zeros((*bellies.radii.shape, 3))
    rings[..., :2], rings[..., 2] = bellies.radii[..., None] * bellies.star, heights[:, 1:-1, None]
    grid = closed(heights[..., None] * (0, 0, 1), rings)
    normals = np.cross(np.roll(rings, -1, axis=2) - np.roll(rings, 1, axis=2), grid[:, 2:] - grid[:, :-2])
    return _columns(unit(normals.reshape(len(rings), -1) / bellies.spans[:, None] ** 2).reshape(rings.shape))


def _columns(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values.reshape(len(values), -1, 3).transpose(1, 2, 0), np.float32)


def _applied(matrix: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (matrix @ values.reshape(len(values), -1)).reshape(len(matrix), 3, -1)


def _squares(values: np.ndarray) -> np.ndarray:
    return np.einsum("pib,pib->pb", values, values)
