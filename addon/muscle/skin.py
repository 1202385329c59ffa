"""How bellies push the skin.

A vertex's push depends only on where it is and which bones it follows, never on its neighbours or its normal. So split
seams stay shut, and clothes move with the skin under them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..body.easing import smoothstep
from ..body.rig.turns import from_matrix
from ..body.rotation import dot, length, rotate, unit
from .bellies import Bellies

Weights = tuple[np.ndarray, np.ndarray, np.ndarray]  # vertex, bone and weight. A vertex's add up to 1 or 0

FULL_SWELL = 0.3  # the skin is taut, and follows a belly's radii no farther than this share
RELIEF = 3.0  # the skin rises by more than one belly does, which stands for those under it too
THINNING = 0.2  # what the skin follows of a belly that is longer than relaxed: a stretched muscle is mostly at work
JIGGLE = 0.8  # the share of its shaking
OVERHANG = 0.12  # of a belly's length: how far past its tips the skin feels it
ARCS = (0.5, 1.5)  # radians round the bone, to each side
FADE = (2.4, 4.0)  # times the height of a belly's top over its bone


@dataclass(frozen=True, eq=False)
class Skin:
    """All of a character's meshes as one, at rest in the armature's space."""

    points: np.ndarray  # (vertices, 3)
    weights: Weights
    keeps_volume: np.ndarray  # (vertices,): skinned by quaternions


def bulge_value(swell: np.ndarray, relaxed: np.ndarray | float) -> np.ndarray:
    """From -1 to 1, and 0 in the rest pose."""
    return np.tanh((THINNING * (swell - 1) + (1 - THINNING) * np.maximum(swell - relaxed, 0)) / FULL_SWELL)


class Binding:
    """Offsets are (frames, 3 * moved vertices), before skinning."""

    def __init__(self, bellies: Bellies, skin: Skin, kin: Sequence[Sequence[int]], bones: int) -> None:
        """`kin` lists for each belly the bones whose skin it may move."""
        from scipy.sparse import csr_matrix

        weights = csr_matrix((skin.weights[2], skin.weights[:2]), shape=(len(skin.points), bones), dtype=np.float32)
        found = [_felt(bellies, belly, skin.points, weights @ np.isin(np.arange(bones), own).astype(np.float32))
                 for belly, own in enumerate(kin)]
        vertex, belly_of, hold, ways, shares = map(np.concatenate, zip(*found, strict=True))
        self.moved, row = np.unique(vertex, return_inverse=True)
        # Where bellies overlap, the skin takes their mean, in which thick ones count for more.
        count, slices = len(self.moved), bellies.radii.shape[1]
        crowding, girth = np.bincount(row, hold, count)[row], bellies.girth[belly_of]
        hold = hold * girth * crowding / np.bincount(row, hold * girth, count)[row] / (1 + crowding**3) ** (1 / 3)

        pushes = ways * (hold * FULL_SWELL * RELIEF * bellies.depths[belly_of])[:, None]
        self.relaxed = bellies.relaxed
        self.bulges = csr_matrix((pushes.ravel(), (np.repeat(belly_of, 3), (3 * row[:, None] + np.arange(3)).ravel())),
                                 shape=(len(bellies), 3 * count), dtype=np.float32)
        nearness = np.exp(-((shares[:, None] - bellies.shares[1:-1]) * (slices + 1)) ** 2 / 2) + 1e-12
        nearness *= (JIGGLE * hold / nearness.sum(axis=1))[:, None]
        self._follows = csr_matrix(
            (nearness.ravel(), (np.repeat(row, slices), (slices * belly_of[:, None] + np.arange(slices)).ravel())),
            shape=(count, len(bellies) * slices), dtype=np.float32)
        self._facing = (1 + bellies.star[:, 0]) / len(bellies.star)  # the skin lies on a slice's outer side
        self._weights, self._keeps_volume = weights[self.moved], np.flatnonzero(skin.keeps_volume[self.moved])

    def shaken(self, jiggle: np.ndarray) -> np.ndarray:
        """How far the masses' jiggle moves the skin in the world: (moved vertices, 3) for one frame."""
        return self._follows @ (self._facing @ jiggle).reshape(-1, 3).astype(np.float32)

    def unskinned(self, offsets: np.ndarray, moves: np.ndarray) -> np.ndarray:
        """What to add to the rest shape, so that skinning by `moves` (bones, 4, 4) makes it these world offsets."""
        sizes = np.cbrt(np.linalg.det(moves[:, :3, :3]))
        scale = max(float(np.median(np.abs(sizes))), 1e-12)
        blended = self._weights @ (moves[:, :3, :3].reshape(-1, 9) / scale).astype(np.float32)
        if len(self._keeps_volume):
            blended[self._keeps_volume] = self._by_quaternions(moves, sizes) / scale
        a, b, c, d, e, f, g, h, i = np.ascontiguousarray(blended.T)
        x, y, z = np.ascontiguousarray(offsets.T) / np.float32(scale)
        first, second, third = e * i - f * h, f * g - d * i, d * h - e * g
        determinant = a * first + b * second + c * third
        # Where a joint folds the skin flat, no offset would do, and none must grow without bound.
        inverse = determinant / np.maximum(determinant**2, 0.04)
        return np.stack([(first * x + (c * h - b * i) * y + (b * f - c * e) * z) * inverse,
                         (second * x + (a * i - c * g) * y + (c * d - a * f) * z) * inverse,
                         (third * x + (b * g - a * h) * y + (a * e - b * d) * z) * inverse], axis=1)

    def _by_quaternions(self, moves: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        weights = self._weights[self._keeps_volume]
        turns = from_matrix(moves[:, :3, :3] / np.where(sizes == 0, 1, sizes)[:, None, None])
        # Each vertex's bones are taken the short way round from its first.
        leading = np.repeat(weights.indices[weights.indptr[:-1]], np.diff(weights.indptr))
        signed = weights.copy()
        signed.data *= np.where(dot(turns[weights.indices], turns[leading]) < 0, -1, 1)
        columns = rotate(unit(signed @ turns)[:, None], np.eye(3))
        return columns.swapaxes(1, 2).reshape(-1, 9) * (weights @ sizes)[:, None]


def _felt(bellies: Bellies, belly: int, points: np.ndarray, belongs: np.ndarray) -> tuple[np.ndarray, ...]:
    """The vertices that feel a belly, that belly for each, and their `_reach`. `belongs` is their weight on its kin."""
    near = np.flatnonzero(belongs > 0)
    hold, ways, shares = _reach(bellies, belly, points[near])
    hold *= smoothstep(belongs[near])
    felt = (hold > 1e-4) & (bellies.girth[belly] > 0)
    return near[felt], np.full(felt.sum(), belly), hold[felt], ways[felt], shares[felt]


def _reach(bellies: Bellies, belly: int, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each point: how much it feels the belly, the way that it is pushed, and how far along the belly it is."""
    centres, chord, outward = bellies.centres[belly], bellies.chord[belly], bellies.outward[belly]
    radii, middle = bellies.radii[belly], centres[1:-1].mean(axis=0)
    shares = (points - centres[0]) @ chord / max(float((centres[-1] - centres[0]) @ chord), 1e-30)
    height = max(float((middle - bellies.beds[belly]) @ outward), float(radii[:, 0].max()), 1e-30)
    away = points - (middle - height * outward)
    away -= np.outer(away @ chord, chord)
    distance, ways = length(away), unit(away)
    top = height + radii[:, 0].max()
    arc = np.clip(2.4 * radii.max() / height, *ARCS)
    lengthwise = smoothstep((0.5 + OVERHANG - np.abs(shares - 0.5)) / (0.5 + OVERHANG))
    around = smoothstep(1 - np.arccos(np.clip(ways @ outward, -1, 1)) / arc)
    outwards = (1 - smoothstep(distance / top, *FADE)) * smoothstep(distance, 0, 0.6 * height)
    return lengthwise * around * outwards, ways, np.clip(shares, 0, 1)
