"""Where a mover's floor ends."""

from dataclasses import dataclass

import numpy as np

from ..arrays import components
from .floors import MARGIN, OPEN, Floors
from .mesh import NONE

# An obstacle; a ledge; a place or a step that is not for this mover; the end of the floor, where open ground goes on.
SOLID, DROP, BORDER, EDGE = range(4)
NOTHING = 4  # the open ground's side of an EDGE, and its far end
STRAIGHT = 3e-4  # pieces that stray no further from a line are one wall
TIER = 0.25  # a wall that climbs is cut at about this height, so that it belongs to one storey


@dataclass(frozen=True, eq=False)
class Walls:
    """Segments with the walkable side on their left."""

    start: np.ndarray
    end: np.ndarray
    low: np.ndarray  # the least and greatest height of the floor along the foot
    high: np.ndarray
    kind: np.ndarray
    after: np.ndarray  # the wall that starts where this one ends, if there is one


def find_walls(whole: Floors, own: Floors, usable: np.ndarray) -> Walls:
    """`own` is the `whole`, cut wherever the mover can't pass; `usable` are its cells."""
    edges, after = own.rim(usable)
    start, end = own.ends(edges)
    heights = np.array([own.height(edges // 3, start), own.height(edges // 3, end)])
    beyond = whole.across.ravel()[edges]
    kind = np.where(beyond == NONE, np.where(whole.solid.ravel()[edges], SOLID, DROP),
                    np.where(whole.tag[beyond] == OPEN, EDGE, BORDER))
    far = np.abs(end - start) >= 2 * MARGIN - 1
    kind[(whole.tag[edges // 3] == OPEN) & (far | ((beyond != NONE) & usable[beyond]))] = NOTHING

    way, tier = end - start, np.floor(heights.mean(axis=0) / TIER + 0.43)
    turn = np.abs(np.angle(way[after] * way.conj()))
    runs_on = (turn < 0.02) & (turn * np.minimum(np.abs(way), np.abs(way[after])) < STRAIGHT)
    runs_on &= (kind[after] == kind) & (tier[after] == tier)
    run = components(len(edges), np.flatnonzero(runs_on), after[runs_on])
    runs_on &= np.isin(run, run[~runs_on])  # a circle so smooth that it has no end stays in pieces
    run = components(len(edges), np.flatnonzero(runs_on), after[runs_on])
    last = np.flatnonzero(~runs_on)[np.argsort(run[~runs_on])]
    first = after[last][np.argsort(run[after[last]])]
    low, high = np.full(len(last), np.inf), np.full(len(last), -np.inf)
    np.minimum.at(low, run, heights.min(axis=0))
    np.maximum.at(high, run, heights.max(axis=0))
    return Walls(start[first], end[last], low, high, kind[last], run[after[last]])
