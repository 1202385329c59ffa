"""Says why there is no way from one spot to another, and where."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...body.plane import raised
from ..arrays import spans
from ..places.place import Place
from ..surface.clearance import Spots
from ..surface.floors import ABOVE, OPEN
from ..surface.mesh import NONE
from .graph import Graph

TRESPASS = 1000  # what a metre that is not for the mover counts for, in looking for the least of them
RIM_POINTS = 20_000


class Breaks:
    def __init__(self, graph: Graph, places: Sequence[Place]) -> None:
        self.graph, self.terrain, self.places = graph, graph.terrain, places
        self._known: dict[tuple[int, int], tuple[str, np.ndarray]] = {}

    def between(self, start: Spots, goal: np.ndarray, stop: Spots) -> tuple[str, np.ndarray]:
        """The cause with its remedy, and the point of the break. One gets no nearer to `goal` than `stop`."""
        clear, whole = self.graph.clear, self.terrain.whole
        floor, near = int(whole.locate(goal[None])[0]), clear.snap(goal[None])
        island, far = int(clear.islands[start.cell[0]]), int(clear.islands[near.cell[0]])
        reached = self.graph.islands_from(island)
        if floor != NONE and not self.terrain.allowed[floor]:
            return f"The goal is on {self._name(floor)}, which is not for {self.terrain.mover.plural}. Move the " \
                   "goal, or let them use that place", goal
        if far in reached:
            return f"The goal is in an obstacle, or in too tight a spot, beside {self._name(stop.floor[0])}. Move it " \
                   "onto open floor", stop.points[0]
        if (island, far) not in self._known:
            self._known[island, far] = self._trespass(reached, near) or self._closest(reached, far)
        return self._known[island, far]

    def one_way(self, goal: Spots) -> tuple[str, np.ndarray]:
        return f"Every way to {self._name(goal.floor[0])} goes against a one-way place. Turn one round, or make it " \
               "two-way", goal.points[0]

    def _name(self, floor: int) -> str:
        tag = self.terrain.whole.tag[floor]
        if tag < 0:
            return "open ground" if tag == OPEN else "the untagged floor"
        return f'the {self.places[tag].kind.replace("_", " ")} "{self.places[tag].name}"'

    def _least_barred(self, reached: np.ndarray, goal: Spots) -> list[int]:
        """The cells of the way that has least that is not for the mover. Empty unless floor goes all the way."""
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import dijkstra

        terrain, whole, clear = self.terrain, self.terrain.whole, self.graph.clear
        cell, side = np.nonzero(whole.twin != NONE)
        other, middle = whole.across[cell, side], whole.middles[cell, side]
        length = np.abs(middle - whole.centres[cell]) + np.abs(middle - whole.centres[other]) + 1e-6
        barred = terrain.floors.twin[cell, side] == NONE
        bare = (whole.tag[cell] == OPEN) | (whole.tag[other] == OPEN)
        cost = length + barred * TRESPASS * np.where(bare, 1e6, 1 + length)
        costs = csr_matrix((cost, (cell, other)), shape=(len(whole.tag),) * 2)
        left, following = dijkstra(costs, indices=goal.floor[0], return_predecessors=True)
        own = clear.floor[np.isin(clear.islands, reached)]
        way = [int(own[left[own].argmin()])]
        if left[way[0]] >= TRESPASS * 1e6:
            return []
        while following[way[-1]] >= 0:
            way.append(int(following[way[-1]]))
        return way

    def _trespass(self, reached: np.ndarray, goal: Spots) -> tuple[str, np.ndarray] | None:
        """The first thing on that way that bars the mover."""
        terrain, whole, way = self.terrain, self.terrain.whole, self._least_barred(reached, goal)
        who = terrain.mover.plural
        for here, there in pairwise(way):
            edge = whole.across[here].tolist().index(there)
            if terrain.floors.twin[here, edge] != NONE:
                continue
            at = raised(whole.middles[here, edge], whole.height(np.array(here), whole.middles[here, edge]))
            if not terrain.allowed[there]:
                return f"The way from {self._name(here)} leads over {self._name(there)}, which is not for {who}. " \
                       "Add a place that is, such as a crosswalk or a ramp", at
            cause = "a step too high" if terrain.too_high[here, edge] else "oncoming traffic" \
                if terrain.usable[there] else "a slope too steep"
            return f"On {self._name(there)} there is {cause} for {who}. Add a way round it", at
        return None

    def _closest(self, reached: np.ndarray, far: int) -> tuple[str, np.ndarray]:
        """Where the two sides come closest."""
        from scipy.spatial import cKDTree

        ours, theirs = self._rim(reached), self._rim(np.array([far]))
        distance, nearest = cKDTree(theirs.points).query(ours.points)
        here, there = ours[distance.argmin():][:1], theirs[nearest[distance.argmin()]:][:1]
        first, second = self._name(here.floor[0]), self._name(there.floor[0])
        where = f"on {first}" if first == second else f"between {first} and {second}"
        at, floors, radius = (here.points[0] + there.points[0]) / 2, self.terrain.floors, self.graph.radius
        if floors.islands[here.floor[0]] == floors.islands[there.floor[0]]:
            return f"The way {where} is narrower than the {2 * radius:.2g} m that is needed. Widen it", at
        if (rise := abs(here.height[0] - there.height[0])) > ABOVE / 2:
            return f"There is a rise of {rise:.2g} m {where}. Add stairs, a ramp or a lift", at
        last = floors.reach(here.floor, here.place, there.place)[0]
        if self.terrain.whole.solid[last].any():
            return f"A wall or an obstacle closes the way {where}. Open it, or leave it out of the Ground", at
        return f"There is a gap of {max(distance.min() - 2 * radius, 0):.2g} m {where}. Close it with a floor", at

    def _rim(self, islands: np.ndarray) -> Spots:
        clear = self.graph.clear
        _, _, start, end = clear.shore
        wanted = np.flatnonzero(np.isin(clear.islands[start.cell], islands))
        way = (end.place - start.place)[wanted]
        count = np.ceil(np.abs(way) / max(np.abs(way).sum() / RIM_POINTS, 0.05)).astype(int)
        edge, index = spans(0, count)
        cells, places = start.cell[wanted[edge]], start.place[wanted[edge]] + way[edge] * index / count[edge]
        return clear.spots(cells, places + (clear.centres[cells] - places) * 1e-5)
