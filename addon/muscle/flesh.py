"""From an animation to shapes and their values: a bulge for each muscle, and a few shapes for all the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..progress import Work
from .bellies import Bellies
from .compression import Compression
from .simulation import Animation, Block, simulate
from .skin import Binding, bulge_value
from .tissue import Tissue

MOST_SHAPES, MOST_BULGES, FEW = 100, 80, 16
AIM, BOUND = 0.1e-3, 0.8e-3  # metres, RMS: what a few shapes try for, and what more are spent on
FELT = 0.5e-3  # metres: a vertex that never moves this far does not count toward the error


@dataclass(frozen=True, eq=False)
class Flesh:
    """Shapes are (shapes, moved vertices, 3) in the armature's space, and values (frames, shapes) from 0 to 1."""

    moved: np.ndarray
    muscles: np.ndarray  # that have a bulge. Their shapes come first, and jiggle's after them
    shapes: np.ndarray
    values: np.ndarray
    error: float  # metres on a body of ordinary size, RMS over the moved vertices


def skin_offsets(binding: Binding, block: Block, moves: np.ndarray) -> np.ndarray:
    """The simulated skin, before skinning: (frames, 3 * moved vertices)."""
    offsets = np.ascontiguousarray(bulge_value(block.swell, binding.relaxed).astype(np.float32) @ binding.bulges)
    for row in np.flatnonzero(block.awake.any(axis=1)):
        offsets[row] += binding.unskinned(binding.shaken(block.jiggle[row]), moves[block.frames][row]).ravel()
    return offsets


def make_flesh(bellies: Bellies, binding: Binding, animation: Animation, tissue: Tissue, metre: float,
               driven: bool = False) -> Work[Flesh]:
    """If the bulges are to be `driven`, the other shapes hold only what joint angles can't tell: jiggle and tension."""
    muscles, members, shares = _bulges(bellies, binding)
    count = len(animation.moves)
    compression, values = Compression(3 * len(binding.moved)), np.empty((count, len(muscles)))
    farthest = np.zeros(3 * len(binding.moved), np.float32)
    for block in simulate(bellies, animation, tissue, metre):
        offsets = skin_offsets(binding, block, animation.moves)
        farthest = np.maximum(farthest, np.abs(offsets).max(axis=0))
        values[block.frames] = np.maximum(bulge_value(block.swell, bellies.relaxed) @ shares, 0)
        told = bulge_value(bellies.pose(animation.moves[block.frames]).swell, bellies.relaxed) if driven else (
            values[block.frames] @ members)
        compression.add((offsets - told.astype(np.float32) @ binding.bulges) / np.float32(metre))
        yield block.frames.stop / count

    felt = max(int((farthest.reshape(-1, 3).max(axis=1) > FELT * metre).sum()), 1)
    errors = np.sqrt(compression.errors() / (count * felt))
    extra = min(max(min(int((errors > AIM).sum()), FEW), int((errors > BOUND).sum())),
                MOST_SHAPES - len(muscles) - 1, len(compression.shapes))
    if not extra and errors[0] > AIM / 20:  # one short shake in a long take is small only on average
        extra = min(FEW // 4, len(compression.shapes))
    jiggles, amounts = _never_negative(compression.shapes[:extra] * metre, compression.values(extra))
    shapes = np.vstack([members.astype(np.float32) @ binding.bulges, jiggles], dtype=np.float32)
    return Flesh(binding.moved, muscles, shapes.reshape(len(shapes), -1, 3), np.hstack([values, amounts]),
                 float(errors[extra]))


def _never_negative(shapes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same sums from values of 0 to 1, since Blender's glTF importer and some engines clamp negative ones.

    Each frame's values are raised until none is negative, and one more shape, the opposite of all, takes that back.
    """
    peaks = np.abs(values).max(axis=0)
    shapes, values = shapes * peaks[:, None], values / peaks
    lift = -values.min(axis=1, initial=0, keepdims=True)
    shapes, values = np.vstack([shapes, -shapes.sum(axis=0)]), np.hstack([values + lift, lift])
    peaks = values.max(axis=0)
    used = peaks > 1e-9
    return shapes[used] * peaks[used, None], values[:, used] / peaks[used]


def _bulges(bellies: Bellies, binding: Binding) -> Sequence[np.ndarray]:
    """The muscles that push the skin most; which bellies each has; and each belly's say in its muscle's value."""
    pushes = np.asarray(binding.bulges.multiply(binding.bulges).sum(axis=1), float).ravel()
    totals = np.bincount(bellies.muscle, pushes)
    muscles = np.sort(np.argsort(-totals, kind="stable")[:min(MOST_BULGES, int((totals > 0).sum()))])
    members = (muscles[:, None] == bellies.muscle).astype(float)
    return muscles, members, (members * pushes / totals[muscles, None]).T
