"""Everyone on the set in one steered crowd, on routes that may take lifts and rides. Metres and seconds."""

from collections.abc import Callable, Collection

import numpy as np

from ...body.plane import raised
from ...world.avoidance.crowd import Crowd
from ...world.avoidance.walls import segments_of
from ...world.routes.route import Link, Route, Unreachable
from ...world.slopes import HALVING_SLOPE
from ...world.surface.floors import OPEN
from ...world.surface.mesh import NONE
from ...world.walkable import ALL_LINKS, Walkable

STEPS_TO_A_LOOK = 4
AT_LINK = 4.0  # its start is the head of a queue, and the ride leads them to the tail
KERB = 0.2
AHEAD = 0.35  # looked at twice over, for a slope
SAME_WAY = 3.0  # a companion this near takes the leader's route

Links = list[tuple[int, Link]]


class Throng:
    def __init__(self, walkable: Walkable, points: np.ndarray) -> None:
        self.walkable, count = walkable, len(points)
        self._is_level = _is_level(walkable, points)
        self.crowd = Crowd(points, segments_of(walkable.walls()) / walkable.size, router=self._reroute,
                           floor=None if self._is_level else self._floor)
        self.steered = np.zeros(count, bool)  # the rest are obstacles, which their owner moves
        self.waiting = np.zeros(count, bool)  # it stands, as at a signal, and keeps its path
        self.riding = np.zeros(count, bool)  # from when it reaches a link until `go_on`
        self.carried = np.zeros(count, bool)  # it is shown standing, wherever it is put
        self.pace = self.crowd.speed.copy()  # on the level
        self.rides: dict[str, Callable[[np.ndarray, Link], None]] = {}  # by the kind of link, for the instanced
        self.brains: list[Callable[[Crowd], None]] = []  # called before each step
        self._looked_from = self.crowd.height.copy()
        self._onward: dict[int, tuple[Link, np.ndarray, Links]] = {}

    @property
    def travelling(self) -> np.ndarray:
        travelling = self.crowd.going | self.riding
        travelling[list(self._onward)] = True
        return travelling

    def send(self, rows: np.ndarray, goals: np.ndarray, leaders: np.ndarray, kinds: Collection[str],
             reach: float = 0.0) -> np.ndarray:
        """Each goes to its goal (n, 3), by links of these kinds only. Returns who can't get there, and goes nearer.

        `leaders` has for each the index in `rows` of one who has the same goal.
        """
        walkable, size, starts = self.walkable, self.walkable.size, self.crowd.points[rows]
        leaders = np.where(np.linalg.norm(starts - starts[leaders], axis=1) < SAME_WAY, leaders, np.arange(len(rows)))
        asked, answer = np.unique(leaders, return_inverse=True)
        avoid = tuple(sorted({link.kind for link in walkable.links} - set(kinds)))
        found = walkable.routes(starts[asked] * size, goals[asked] * size, fastest=bool(walkable.links),
                                reach=reach * size, avoid=avoid)
        routes = [each.route if isinstance(each, Unreachable) else each for each in found]
        self.halt(rows)
        self._follow([(row, route.points / size, route.links) for row, index in zip(rows.tolist(), answer, strict=True)
                      if (route := routes[index]) is not None])
        return np.array([isinstance(each, Unreachable) for each in found])[answer]

    def halt(self, rows: np.ndarray) -> None:
        self.crowd.going[rows] = False
        for row in rows.tolist() if self._onward else ():
            self._onward.pop(row, None)

    def is_on_last_leg(self) -> np.ndarray:
        last = self.crowd.going & ~self.riding
        last[list(self._onward)] = False
        return last

    def reach_links(self) -> dict[Link, list[int]]:
        """Those who have just come to each link. They are riding from now on."""
        crowd = self.crowd
        reached: dict[Link, list[int]] = {}
        for row, (link, _, _) in self._onward.items():
            away = abs(crowd.place[row] - complex(*link.start[:2]) / self.walkable.size)
            if not self.riding[row] and (max(away, crowd.left[row]) < AT_LINK or not crowd.going[row]):
                self.riding[row], crowd.going[row] = True, False
                reached.setdefault(link, []).append(row)
        return reached

    def go_on(self, rows: np.ndarray | int) -> None:
        """They have come to the end of their link."""
        rows = np.atleast_1d(rows)
        self.riding[rows] = self.carried[rows] = False
        self.crowd.drift[rows] = 0
        self._follow([(row, *self._onward.pop(row)[1:]) for row in rows.tolist() if row in self._onward])

    def step(self) -> None:
        crowd = self.crowd
        crowd.held = np.where(self.riding & self.steered, crowd.held, self.waiting | ~self.steered)
        if crowd.steps % STEPS_TO_A_LOOK == 0:
            self.set_speeds()
        for brain in self.brains:
            brain(crowd)
        crowd.step()

    def set_speeds(self) -> None:
        crowd = self.crowd
        rows = np.flatnonzero(~self.riding)
        crowd.speed[rows] = self.pace[rows]
        if not self._is_level:
            paths, climbed = crowd.waypoints, np.abs(crowd.height - self._looked_from)
            to_climb = np.abs(paths.height[paths.next] - crowd.height)
            rows, self._looked_from = rows[(np.maximum(to_climb, 4 * climbed) > KERB)[rows]], crowd.height.copy()
        if not self._is_level and len(rows):
            place, here, step = crowd.place[rows], crowd.height[rows], AHEAD * np.exp(1j * crowd.heading[rows])
            behind, ahead = self._floor(place - step, here), self._floor(place + step, here)
            rise = np.maximum(np.abs(ahead - behind), np.abs(self._floor(place + 2 * step, ahead) - here))
            crowd.speed[rows] /= 1 + np.minimum(rise / (2 * AHEAD * HALVING_SLOPE), 1.1) ** 2

    def _follow(self, ways: list[tuple[int, np.ndarray, Links]]) -> None:
        paths = []
        for row, points, links in ways:
            if links:
                (at, link), *later = links
                self._onward[row] = link, points[at + 1:], [(index - at - 1, each) for index, each in later]
                points = points[:at + 1]
            paths.append(points[1:] if len(points) > 1 else points)
        self.crowd.send([row for row, _, _ in ways], paths)

    def _floor(self, place: np.ndarray, near: np.ndarray) -> np.ndarray:
        return self.walkable.heights(raised(place, near) * self.walkable.size) / self.walkable.size

    def _reroute(self, start: np.ndarray, goal: np.ndarray) -> np.ndarray:
        size = self.walkable.size
        (found,) = self.walkable.routes(start * size, goal * size, avoid=(ALL_LINKS,))
        route = found if isinstance(found, Route) else found.route
        return start if route is None else route.points[min(1, len(route.points) - 1):] / size


def _is_level(walkable: Walkable, points: np.ndarray) -> bool:
    """Is all the floor that can be reached from these points, so that nobody need look for it."""
    floors, under = walkable.floors, walkable.floors.locate(points)
    cells = np.flatnonzero(np.isin(floors.islands, floors.islands[under[under != NONE]]) & (floors.tag != OPEN))
    if walkable.links or not len(cells):
        return False
    return bool(np.ptp(floors.height(cells, floors.centres[cells])) < 0.005)
