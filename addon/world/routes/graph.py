"""The graph of all straight lines that a best route can be made of, and the search in it.

It spans all places at once, so what a place costs depends on where it is entered and left, and the route is the best
of all, not only within the places that it passes.
"""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Buckets, least
from ..surface.clearance import Spots
from ..surface.mesh import NONE
from .route import Link
from .sight import all_round, corners, in_sight
from .terrain import Terrain

LINK_REACH = 3.0  # a link whose end is further than this from the mover's floor is of no use to it
SAME_COST, SAME_WAY = 1e-4, 0.01  # the second in radians
MOST_DISTANCES = 4_000_000  # held at once
MOST_VIEWS = 2000  # ends of routes whose lines of sight are kept, since walkers and vehicles share their goals


class Graph:
    def __init__(self, terrain: Terrain, radius: float, fastest: bool, links: Sequence[Link], size: float) -> None:
        from scipy.sparse import csr_matrix

        self.terrain, self.radius, self.fastest, self.size = terrain, radius, fastest, size
        self.clear = clear = terrain.clearance(radius)
        ends = np.array([(link.start, link.end) for link in links], float).reshape(-1, 3) / size
        stops, gates = clear.snap(ends), clear.find(terrain.gates(fastest))
        self.posts = posts = all_round(stops + gates[gates.cell != NONE]) + corners(clear)
        self._filed = Buckets(posts.spots.cell, len(clear.twin))

        count, (source, target, cost) = len(posts.spots), self._straight_lines()
        lines = len(cost)
        near = (np.linalg.norm(stops.points - ends, axis=1) <= LINK_REACH).reshape(-1, 2).all(axis=1)
        rides = {(2 * index + way, 2 * index + 1 - way): link for index, link in enumerate(links) if near[index]
                 for way in range(1 + link.both_ways)}
        boards, alights = np.array(list(rides), int).reshape(-1, 2).T
        fares = [link.seconds if fastest else self.length_of(link) for link in rides.values()]
        source, target, cost = np.r_[source, boards], np.r_[target, alights], np.r_[cost, fares]
        best = least(source * count + target, cost)  # a walk beside a link is taken unless the link is better
        best = best[np.isfinite(cost[best])]
        self.rides = {pair: rides[pair] for pair in
                      ((int(source[at]), int(target[at])) for at in best[best >= lines])}
        walks = best[best < lines]
        spare = _redundant(source[walks], target[walks], cost[walks], posts.spots.place)
        best = np.setdiff1d(best, walks[spare], assume_unique=True)
        self._backward = csr_matrix((cost[best] + 1e-9, (target[best], source[best])), shape=(count, count))
        self._ferries = clear.islands[stops.cell[boards]], clear.islands[stops.cell[alights]]
        self._views: dict[tuple[complex, int], np.ndarray] = {}

    def _straight_lines(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From post to post, each way: the source, the target and the cost."""
        spots, count = self.posts.spots, len(self.posts.spots)
        first, second = in_sight(self.clear, self.posts, self.posts, self._filed)
        pairs = np.unique((np.minimum(first, second) * count + np.maximum(first, second))[first != second])
        first, second = np.divmod(pairs, max(count, 1))
        there, back = self.terrain.costs(spots[first], spots.place[second], self.fastest)
        return np.r_[first, second], np.r_[second, first], np.r_[there, back]

    def length_of(self, link: Link) -> float:
        return (math.dist(link.start, link.end) if link.length is None else link.length) / self.size

    def islands_from(self, island: int) -> np.ndarray:
        """Those that can be reached, on foot or by links."""
        reached = np.array([island])
        while len(more := np.union1d(reached, self._ferries[1][np.isin(self._ferries[0], reached)])) > len(reached):
            reached = more
        return reached

    def search(self, starts: Spots, goals: Spots) -> list[list[int] | None]:
        """For each start and its goal, the posts between them, or None if there is no way."""
        last, direct = self.clear.reach(starts.cell, starts.place, goals.place)
        direct = np.flatnonzero(direct & (last == goals.cell))
        best = np.full(len(starts), np.inf)
        best[direct] = self.terrain.costs(starts[direct], goals.place[direct], self.fastest)[0]
        found: list[list[int] | None] = [[] if cost < np.inf else None for cost in best]
        straight_is_best = not self.rides and (self.terrain.is_even or not self.fastest)
        rest = np.flatnonzero(np.isinf(best) | (not straight_is_best))
        if not len(rest) or not len(self.posts.spots):
            return found

        # One search, backward from a goal, serves all who share that goal.
        _, distinct, goal = np.unique(goals.points[rest], axis=0, return_index=True, return_inverse=True)
        goal = goal.ravel()
        views = self._views_from(starts[rest] + goals[rest[distinct]])
        walker, first, to_first = _sightlines(views[:len(rest)], 0)
        arrival, final, from_final = _sightlines(views[len(rest):], 1)
        count = len(self.posts.spots)
        at_once = int(np.clip(MOST_DISTANCES // count, 1, 256))
        for low in range(0, len(distinct), at_once):
            some = (arrival >= low) & (arrival < low + at_once)
            left, following = self._to_goals(arrival[some] - low, final[some], from_final[some],
                                             min(at_once, len(distinct) - low))
            lines = np.flatnonzero((goal[walker] >= low) & (goal[walker] < low + at_once))
            total = to_first[lines] + left[goal[walker[lines]] - low, first[lines]]
            for at in least(walker[lines], total):
                row, post = walker[lines[at]], int(first[lines[at]])
                if total[at] < best[rest[row]] - 1e-6:
                    found[rest[row]] = _chain(post, following[goal[row] - low], count)
        return found

    def _views_from(self, spots: Spots) -> list[np.ndarray]:
        """For each, a row for every post that it sees: the post, the cost of going there, and of coming from there."""
        if len(self._views) > MOST_VIEWS:
            self._views.clear()
        keys = list(zip(spots.place.tolist(), spots.cell.tolist(), strict=True))
        if new := {key: row for row, key in enumerate(keys) if key not in self._views}:
            eyes = spots[np.array(list(new.values()))]
            eye, post = in_sight(self.clear, all_round(eyes), self.posts, self._filed)
            lines = np.column_stack([post, *self.terrain.costs(eyes[eye], self.posts.spots.place[post], self.fastest)])
            ends = np.cumsum(np.bincount(eye, minlength=len(new)))
            self._views.update(zip(new, np.split(lines[np.argsort(eye, kind="stable")], ends[:-1]), strict=True))
        return [self._views[key] for key in keys]

    def _to_goals(self, goal: np.ndarray, post: np.ndarray, cost: np.ndarray, goals: int) -> tuple[np.ndarray, ...]:
        """For each goal and each post: the cost of the rest of the way, and the next post on it."""
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import dijkstra

        graph, order = self._backward, np.argsort(goal, kind="stable")
        count = graph.shape[0]
        rows = np.r_[graph.indptr, graph.nnz + np.cumsum(np.bincount(goal, minlength=goals))]
        grown = csr_matrix((np.r_[graph.data, cost[order] + 1e-9], np.r_[graph.indices, post[order]], rows),
                           shape=(count + goals, count + goals))
        return dijkstra(grown, indices=count + np.arange(goals), return_predecessors=True)


def _chain(post: int, following: np.ndarray, posts: int) -> list[int]:
    """From that post on to a goal. Goals are numbered after the posts."""
    chain = []
    while post < posts:
        chain.append(post)
        post = following.item(post)
    return chain


def _sightlines(views: list[np.ndarray], way: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which view, a post in it, and the cost of going there (way 0) or of coming from there (1)."""
    lines, view = np.concatenate(views), np.repeat(np.arange(len(views)), [len(each) for each in views])
    open_ = lines[:, 1 + way] < np.inf
    return view[open_], lines[open_, 0].astype(int), lines[open_, 1 + way]


def _redundant(source: np.ndarray, target: np.ndarray, cost: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The lines that cost the same in two parts, as along a straight street. They come sorted by their ends."""
    if not len(source):
        return np.zeros(0, int)
    way, keys = places[target] - places[source], source * len(places) + target
    order = np.lexsort((np.abs(way), np.rint(np.angle(way) / SAME_WAY), source))
    near, far = order[:-1], order[1:]
    wanted = target[near] * len(places) + target[far]
    rest = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return far[(source[near] == source[far]) & (keys[rest] == wanted) & (np.maximum(cost[near], cost[rest]) < cost[far])
               & (cost[near] + cost[rest] <= cost[far] + SAME_COST)]
