"""Bellies through an animation, a block of frames at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .bellies import Bellies
from .springs import Springs
from .tissue import Tissue

BLOCK = 32  # frames


@dataclass(frozen=True, eq=False)
class Animation:
    moves: np.ndarray  # (frames, bones, 4, 4): each bone from rest in the armature's space to its pose in the world
    tension: np.ndarray  # (frames, muscles)
    frame_rate: float


@dataclass(frozen=True, eq=False)
class Block:
    """Arrays that start (frames, bellies), in the world."""

    frames: slice
    swell: np.ndarray
    centres: np.ndarray
    rings: np.ndarray  # (…, slices, points, 3): the masses
    jiggle: np.ndarray  # how far each is from where it would come to rest
    awake: np.ndarray


def simulate(bellies: Bellies, animation: Animation, tissue: Tissue, metre: float) -> Iterator[Block]:
    springs, count = Springs(bellies, tissue, metre), len(animation.moves)
    seconds = 1 / animation.frame_rate
    for start in range(0, count, BLOCK):
        frames = np.arange(start, min(start + BLOCK, count))
        around = np.clip(np.r_[start - 1, frames, frames[-1] + 1], 0, count - 1)
        posed = bellies.pose(animation.moves[around], animation.tension[around])
        size, axes, swell, centres = posed.size[1:-1], posed.axes[1:-1], posed.swell[1:-1], posed.centres[1:-1]
        metres = (size * metre)[..., None, None, None]
        accelerations = np.diff(posed.rings, 2, axis=0) @ axes.swapaxes(-1, -2) / (seconds**2 * metres)
        accelerations[(frames == 0) | (frames == count - 1)] = 0  # a take may start and end at speed
        stations = posed.stations[1:-1] / metres[..., 0, 0]
        shifts, awake = [], []
        for row, tension in enumerate(animation.tension[frames][:, bellies.muscle]):
            shifts.append(springs.step(seconds, accelerations[row], swell[row], stations[row], tension))
            awake.append(springs.awake)
        still = posed.rings[1:-1]
        rings = still + np.array(shifts) @ axes * metres
        # The constraint force keeps the volume only to first order.
        excess = np.where(awake, np.clip(bellies.shortfall(centres, rings, size), 0.5, 2) - 1, 0)
        rings += (rings - rings.mean(axis=3, keepdims=True)) * excess[..., None, None, None]
        yield Block(slice(start, frames[-1] + 1), swell, centres, rings, rings - still, np.array(awake))
