"""All bellies as arrays, and the shape that their action lines give them in any pose.

A belly is slices of points round its line, between two tips. Its tendons keep their length, so it takes up all of the
line's change, and its slices swell or thin so that it keeps its volume.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..body.rotation import dot, length, unit
from .muscle import MOST_TENDON, Belly, Muscle

SLICES, POINTS = 5, 6  # with the tips, the 32 points of the paper's coarsest triceps
SHORTEST = 0.45  # of its rest length. A belly can't shorten more, and its tendons go slack
GATHER = 0.4  # how far full tension draws the slices toward the middle
STOUTEST = 0.21  # depth over length. On a short, thick limb more would rise as a lump
SWELLS = (0.2, 2.5)


@dataclass(frozen=True, eq=False)
class Posed:
    """Arrays that start (frames, bellies)."""

    lines: np.ndarray  # (…, points, 3)
    size: np.ndarray  # the scale of its bones
    stations: np.ndarray  # (…, slices + 2): how far along the line the tips and slices are
    centres: np.ndarray  # (…, slices + 2, 3)
    axes: np.ndarray  # (…, slices, 3, 3): rows outward, sideways and along
    swell: np.ndarray  # its radii over those at rest
    rings: np.ndarray  # (…, slices, points, 3)


class Bellies:
    def __init__(self, muscles: Sequence[Muscle], bones: Mapping[str, int], slices: int = SLICES,
                 points: int = POINTS) -> None:
        self.each = bellies = [belly for muscle in muscles for belly in muscle.bellies]
        self.muscle = np.repeat(np.arange(len(muscles)), [len(muscle.bellies) for muscle in muscles])
        self.tone = np.array([muscle.tone for muscle in muscles])[self.muscle]
        longest = max(len(belly.line) for belly in bellies)
        lines = [belly.line + belly.line[-1:] * (longest - len(belly.line)) for belly in bellies]
        self.bones = np.array([[bones[point.bone] for point in line] for line in lines])
        self.lines = np.array([[point.at for point in line] for line in lines], float)
        self.bed_bones = np.array([bones[belly.bed.bone] for belly in bellies])
        self.beds = np.array([belly.bed.at for belly in bellies], float)

        lengths = line_lengths(self.lines)
        shares = np.array([belly.tendons for belly in bellies], float)
        self.tendons = shares / np.maximum(shares.sum(axis=1) / MOST_TENDON, 1)[:, None] * lengths[:, None]
        self.spans = lengths - self.tendons.sum(axis=1)
        self.shares = np.linspace(0, 1, slices + 2)
        angles = np.arange(points) * 2 * np.pi / points
        self.star = np.c_[np.cos(angles), np.sin(angles)]
        bulk = np.array([muscle.bulk for muscle in muscles])[self.muscle]
        self.radii = np.array([ellipse(belly, angles) * _profile(belly, self.shares, angles) for belly in bellies])
        self.radii *= (lengths * bulk)[:, None, None]
        # From its bed to its top. One that was pared to fit the skin swells nearly as if whole.
        whole = 2 * lengths * bulk * [belly.thickness for belly in bellies]
        self.girth = self.radii.mean(axis=2).max(axis=1)
        self.depths = np.min([whole, 3 * self.girth, STOUTEST * self.spans * bulk], axis=0)
        self.relaxed = np.array([belly.relaxed for belly in bellies])

        self.centres = along(self.lines, self.tendons[:, :1] + self.spans[:, None] * self.shares)
        self._tangents = unit(self.centres[:, 2:] - self.centres[:, :-2])
        self.chord = unit(self.centres[:, -1] - self.centres[:, 0])
        self.outward = square_to(self.centres[:, 1:-1].mean(axis=1) - self.beds, self.chord)
        self._outward = _swung(self.outward[:, None], self.chord[:, None], self._tangents)
        axes = np.stack([self._outward, np.cross(self._tangents, self._outward), self._tangents], axis=-2)
        self.rays = self.star @ axes[..., :2, :]  # (bellies, slices, points, 3)
        self.volumes = volume(self.centres, self.centres[:, 1:-1, None] + self.radii[..., None] * self.rays)

    @classmethod
    def of_one(cls, belly: Belly, slices: int = SLICES, points: int = POINTS) -> "Bellies":
        """For its shape at rest, which needs no rig."""
        return cls([Muscle("", (belly,))], {point.bone: 0 for point in (*belly.line, belly.bed)}, slices, points)

    def __len__(self) -> int:
        return len(self.each)

    def pose(self, moves: np.ndarray, tension: np.ndarray | None = None) -> Posed:
        """`moves` (frames, bones, 4, 4) take each bone from rest to its pose. `tension` is (frames, muscles)."""
        held = moves[:, self.bones]
        lines = np.einsum("fbkij,bkj->fbki", held[..., :3, :3], self.lines) + held[..., :3, 3]
        scales = np.cbrt(np.linalg.det(moves[..., :3, :3]))[:, self.bed_bones]
        size = np.maximum(np.abs(scales), 1e-9)
        total = line_lengths(lines)
        tendons = self.tendons * size[..., None]
        span = np.minimum(np.maximum(total - tendons.sum(axis=2), SHORTEST * self.spans * size), total)
        start = (total - span) * self.tendons[:, 0] / np.maximum(self.tendons.sum(axis=1), 1e-30)
        shares = np.tile(self.shares, (*span.shape, 1))
        if tension is not None:
            shares[..., 1:-1] += (0.5 - self.shares[1:-1]) * GATHER * tension[:, self.muscle, None]
        stations = start[..., None] + span[..., None] * shares
        centres = along(lines, stations)

        turns = moves[:, self.bed_bones, :3, :3].swapaxes(-1, -2)
        tangents = unit(centres[:, :, 2:] - centres[:, :, :-2])
        outward = square_to(_swung(unit(self._outward @ turns), unit(self._tangents @ turns), tangents), tangents)
        sideways = np.cross(tangents, outward) * np.where(scales < 0, -1, 1)[..., None, None]
        axes = np.stack([outward, sideways, tangents], axis=-2)
        spokes = self.star @ axes[..., :2, :] * (self.radii * size[..., None, None])[..., None]
        # It lies on its bed, so its inner side stays where it is.
        lift = -spokes[:, :, :, len(self.star) // 2, None]
        swell, rings = np.ones_like(span), centres[:, :, 1:-1, None] + spokes
        for _ in range(2):  # once is exact only for a straight belly
            swell = np.clip(swell * self.shortfall(centres, rings, size), *SWELLS)
            grown = swell[..., None, None, None]
            rings = centres[:, :, 1:-1, None] + spokes * grown + lift * (grown - 1)
        return Posed(lines, size, stations, centres, axes, swell, rings)

    def shortfall(self, centres: np.ndarray, rings: np.ndarray, size: np.ndarray) -> np.ndarray:
        """The factor on its radii that gives each belly its volume back."""
        wanted = self.volumes * size**3
        return np.sqrt((wanted + 1e-60) / np.maximum(volume(centres, rings), 1e-3 * wanted + 1e-60))


def along(lines: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Points (…, n, 3) at distances (…, n) along polylines (…, points, 3)."""
    steps = np.diff(lines, axis=-2)
    lengths = length(steps)[..., None, :]
    covered = np.clip(distances[..., None] - (lengths.cumsum(axis=-1) - lengths), 0, lengths)
    return lines[..., :1, :] + covered @ unit(steps)


def line_lengths(lines: np.ndarray) -> np.ndarray:
    return length(np.diff(lines, axis=-2)).sum(axis=-1)


def closed(centres: np.ndarray, rings: np.ndarray) -> np.ndarray:
    """The rings, with each tip as one more."""
    first, last = (np.broadcast_to(centres[..., [end], None, :], rings[..., :1, :, :].shape) for end in (0, -1))
    return np.concatenate([first, rings, last], axis=-3)


def volume(centres: np.ndarray, rings: np.ndarray) -> np.ndarray:
    # With the coordinate first and the bellies last, each product runs along memory.
    grid = np.moveaxis(closed(centres, rings) - centres[..., :1, None, :], (-1, -3, -2), (0, 1, 2)).copy()
    turned = np.roll(grid, -1, axis=2)
    sums = grid + turned
    (x, y, z), one, other = sums[:, :-1] + sums[:, 1:], turned[:, 1:] - grid[:, :-1], grid[:, 1:] - turned[:, :-1]
    cones = (x * (one[1] * other[2] - one[2] * other[1]) + y * (one[2] * other[0] - one[0] * other[2])
             + z * (one[0] * other[1] - one[1] * other[0]))
    return np.abs(cones.sum(axis=(0, 1))) / 24


def square_to(vectors: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Unit vectors at right angles to unit `axes`: the nearest, or any for one that lies along its axis."""
    square = vectors - dot(vectors, axes)[..., None] * axes
    lost = length(square) <= 1e-6 * length(vectors)
    if lost.any():
        square[lost] = np.cross(axes[lost], np.eye(3)[np.abs(axes[lost]).argmin(axis=-1)])
    return unit(square)


def ellipse(belly: Belly, angles: np.ndarray) -> np.ndarray:
    return 1 / np.hypot(np.cos(angles) / belly.thickness, np.sin(angles) / belly.width)


def _profile(belly: Belly, shares: np.ndarray, angles: np.ndarray) -> np.ndarray:
    if not belly.shape:
        return np.outer(np.sin(np.pi * shares[1:-1]) ** 0.7, np.ones(len(angles)))
    known = np.linspace(0, 2 * np.pi, len(belly.shape[0]), endpoint=False)
    rings = np.pad([np.interp(angles, known, ring, period=2 * np.pi) for ring in belly.shape], ((1, 1), (0, 0)))
    return np.array([np.interp(shares[1:-1], np.linspace(0, 1, len(rings)), column) for column in rings.T]).T


def _swung(vectors: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """`vectors`, which are square to `start`, after the shortest turn from there to `end`."""
    return vectors - (dot(vectors, end) / np.maximum(1 + dot(start, end), 1e-6))[..., None] * (start + end)
