"""A set as its walkers know it. Everything in and out is in world units, and is worked out when first asked for."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from numpy.typing import ArrayLike

from ..body.plane import cross, flat
from ..errors import Refusal
from ..progress import Work
from .places.passages import Passage, find_passages
from .places.place import MOVERS, Place, plain
from .routes.answers import answer
from .routes.breaks import Breaks
from .routes.graph import Graph
from .routes.route import Link, Route, Unreachable
from .routes.scatter import scatter
from .routes.terrain import PLACES_ONLY, Terrain
from .surface.columns import STEP
from .surface.floors import OPEN, UNTAGGED, Floors, find_floors, finding_floors
from .surface.mesh import NONE
from .surface.walls import NOTHING, Walls, find_walls

ALL_LINKS = "*"  # a kind of link to avoid
REACH = 0.5  # metres beyond its radius that a mover may end from a goal that it can't stand on
PERCH = 10.0  # m²: an untagged island smaller than this is the top or the inside of a thing


class Walkable:
    def __init__(self, triangles: np.ndarray, size: float = 1.0, level: float = 0.0, tags: np.ndarray | None = None,
                 places: Sequence[Place] = ()) -> None:
        """`size` is a metre in world units, and `level` the height of the open ground where there is no floor.

        `tags` has, for each of the triangles (n, 3, 3), an index into `places`, UNTAGGED or OBSTACLE.
        """
        self.triangles, self.size, self.level, self.places = triangles, size, level, tuple(places)
        self.tags = np.full(len(triangles), UNTAGGED) if tags is None else tags
        self.links: list[Link] = []
        self._terrains: dict[tuple[str, int], Terrain] = {}
        self._graphs: dict[tuple, tuple[Graph, Breaks]] = {}

    def resized(self, size: float) -> "Walkable":
        """The same set for bodies of another size, without the links."""
        return self if size == self.size else Walkable(self.triangles, size, self.level, self.tags, self.places)

    @cached_property
    def is_tagged(self) -> bool:
        return bool((self.tags >= 0).any())

    @cached_property
    def is_plain(self) -> bool:
        """There is nothing to go round."""
        heights = self.triangles[..., 2]
        return not len(heights) or bool((self.tags == UNTAGGED).all() and np.ptp(heights) <= STEP * self.size
                                        and heights.max() <= self.level + STEP * self.size)

    @cached_property
    def floors(self) -> Floors:
        """In metres."""
        return find_floors(*self._set_in_metres())

    def prepare(self) -> Work[None]:
        """Works out the floors now, which takes long in a district, and yields the share done."""
        yield from finding_floors(*self._set_in_metres())

    def terrain(self, mover: str = "pedestrian", strays: int | None = None) -> Terrain:
        """In metres. By default a mover keeps to the places if there are any, and else to the floor if there is any."""
        if mover not in MOVERS:
            raise Refusal(f'There is no mover "{mover}". Choose one of {", ".join(MOVERS)}')
        if strays is None:
            strays = PLACES_ONLY if self.is_tagged else UNTAGGED if self._has_floor else OPEN
        if (mover, strays) not in self._terrains:
            self._terrains[mover, strays] = Terrain(self.floors, self.places, mover, strays)
        return self._terrains[mover, strays]

    def walls(self, mover: str = "pedestrian") -> Walls:
        """Of the floors and of the open ground. Where one passes into the other, the floor has an EDGE."""
        terrain, size = self.terrain(mover, OPEN), self.size
        floors, bare = terrain.floors, self.floors.tag == OPEN
        walls = find_walls(self.floors, floors.cut(bare[:, None] != bare[floors.across]), terrain.usable)
        kept = np.flatnonzero(walls.kind != NOTHING)
        after = np.where(walls.kind[walls.after[kept]] == NOTHING, NONE, np.searchsorted(kept, walls.after[kept]))
        return Walls(walls.start[kept] * size, walls.end[kept] * size, walls.low[kept] * size, walls.high[kept] * size,
                     walls.kind[kept], after)

    def place_at(self, points: ArrayLike) -> np.ndarray:
        """For each point (n, 3), the index of the place under it; negative if there is none."""
        cells = self.floors.locate(self._metres(points))
        return np.where(cells == NONE, OPEN, self.floors.tag[cells])

    def heights(self, points: ArrayLike) -> np.ndarray:
        """Of the floor under each point (n, 3). Where there is none, the point's own."""
        points = self._metres(points)
        cells = self.floors.locate(points)
        return np.where(cells == NONE, points[:, 2], self.floors.height(cells, flat(points))) * self.size

    def lineage(self, place: int | None) -> list[int]:
        """A place and those that it lies in, from the inside out."""
        found: list[int] = []
        while place is not None and place >= 0 and place not in found:
            found.append(place)
            place = self.places[place].parent
        return found

    def named(self, word: str) -> list[int]:
        """The places with this name, type or label, and all that lie in them."""
        wanted = plain(word)
        wanted = wanted.removeprefix("the ") if wanted not in self._called else wanted
        return self._called.get(wanted, [])

    def activities(self, place: int) -> list[str]:
        """Its own, and those of the places that it lies in."""
        return list(dict.fromkeys(each for outer in self.lineage(place) for each in self.places[outer].activities))

    @cached_property
    def passages(self) -> list[Passage]:
        return find_passages(self.floors, self.size)

    def add_link(self, link: Link) -> None:
        if not (np.isfinite([*link.start, *link.end, link.seconds, link.length or 0]).all()
                and min(link.seconds, link.length or 0) >= 0):
            raise Refusal(f'The {link.kind} "{link.name}" has a bad end, time or length. Give it numbers from 0 up')
        self.links.append(link)
        self._graphs.clear()

    def random_points(self, count: int, rng: np.random.Generator, mover: str = "pedestrian",
                      places: Sequence[int] | None = None, radius: float | None = None) -> np.ndarray:
        """(count, 3), evenly by area and clear of walls: in these places, or all, or else on the main floor."""
        terrain = self.terrain(mover)
        return scatter(terrain, self._radius(mover, radius), count, rng, places) * self.size

    def route(self, start: ArrayLike, goal: ArrayLike, mover: str = "pedestrian", radius: float | None = None,
              fastest: bool = False, via: Sequence[ArrayLike] = (), reach: float = 0.0,
              avoid: tuple[str, ...] = ()) -> Route:
        """As `routes`, for one. Raises Unreachable."""
        stops = np.array([start, *via, goal], float)
        legs: list[Route] = []
        for index, stop in enumerate(stops[1:]):
            origin = legs[-1].points[-1] if legs else stops[0]
            (leg,) = self.routes(origin, stop, mover, radius, fastest, reach * (index == len(via)), avoid)
            if isinstance(leg, Unreachable):
                raise Unreachable(str(leg), leg.at, reduce(Route.then, [*legs, leg.route]) if leg.route else None)
            legs.append(leg)
        return reduce(Route.then, legs)

    def routes(self, starts: ArrayLike, goals: ArrayLike, mover: str = "pedestrian", radius: float | None = None,
               fastest: bool = False, reach: ArrayLike = 0.0, avoid: tuple[str, ...] = ()) -> list[Route | Unreachable]:
        """The best route from each start (n, 3) to its goal, which takes no link of a kind to `avoid`.

        An end that is not on clear floor is moved to the nearest that is; a goal by no more than `reach`, or a step.
        Untagged floor is used only where the places don't lead to the goal, and open ground only where no floor does.
        """
        starts, goals = np.broadcast_arrays(self._metres(starts), self._metres(goals))
        self.terrain(mover, PLACES_ONLY if self.is_tagged else UNTAGGED)  # refuses an unknown mover
        metres = self._radius(mover, radius)
        slack = np.broadcast_to(np.divide(reach, self.size), len(starts)) + metres + REACH
        needed = np.minimum(self._stands_on(starts), self._stands_on(goals))
        nowhere = f"There is no place for {MOVERS[mover].plural}, or none wide enough. Tag one in the Places panel"
        found: list[Route | Unreachable] = [Unreachable(nowhere, start) for start in starts * self.size]
        waiting = np.ones(len(starts), bool)
        on_foot = mover in ("pedestrian", "wheelchair")
        tiers = [PLACES_ONLY] * self.is_tagged + [UNTAGGED, OPEN] * (on_foot or not self.is_tagged)
        for strays in tiers:
            may_skip = strays != tiers[-1]
            last = np.where((needed == OPEN) | (not self.is_tagged), tiers[-1], max(tiers[-1], UNTAGGED))
            rows = np.flatnonzero(waiting & (strays >= last) & ((needed >= strays) | (not may_skip)))
            if len(rows) and len(self.terrain(mover, strays).clearance(metres).twin):
                graph, breaks = self._graph(mover, strays, metres, fastest, avoid)
                answers = answer(graph, breaks, starts[rows], goals[rows], slack[rows], last[rows] == strays)
                for row, each in zip(rows, answers, strict=True):
                    if each is not None:
                        found[row], waiting[row] = each, False
        return found

    def _graph(self, mover: str, strays: int, radius: float, fastest: bool,
                 avoid: tuple[str, ...]) -> tuple[Graph, Breaks]:
        avoid = avoid if self.links else ()
        key = mover, strays, radius, fastest, avoid
        if key not in self._graphs:
            links = [link for link in self.links if mover in link.movers and not {link.kind, ALL_LINKS} & set(avoid)
                     and (fastest or not link.fastest_only)]
            graph = Graph(self.terrain(mover, strays), radius, fastest, links, self.size)
            self._graphs[key] = graph, Breaks(graph, self.places)
        return self._graphs[key]

    @cached_property
    def _called(self) -> dict[str, list[int]]:
        called: dict[str, list[int]] = {}
        for index in range(len(self.places)):
            around = [self.places[outer] for outer in self.lineage(index)]
            for word in {plain(word) for place in around for word in (place.name, place.kind, *place.labels)}:
                called.setdefault(word, []).append(index)
        return called

    @cached_property
    def _roomy(self) -> np.ndarray:
        return np.bincount(self.floors.islands, self.floors.areas)[self.floors.islands] >= PERCH

    @cached_property
    def _has_floor(self) -> bool:
        """Of its own, as against a few obstacles that stand on nothing."""
        floors, triangles = self.floors, self.triangles / self.size
        joined = np.isin(floors.islands, floors.islands[floors.tag == OPEN]) & (floors.tag != OPEN)
        low = flat(triangles[triangles[..., 2].max(axis=1) < self.level / self.size + STEP])
        upward = cross(low[:, 1] - low[:, 0], low[:, 2] - low[:, 0]).clip(0) / 2  # a box's bottom faces down
        return bool(max(floors.areas[joined].sum(), upward.sum()) >= PERCH)

    def _stands_on(self, points: np.ndarray) -> np.ndarray:
        cells = self.floors.locate(points)
        return np.where(cells == NONE, OPEN, np.where(self._roomy[cells], self.floors.tag[cells], PLACES_ONLY))

    def _set_in_metres(self) -> tuple[np.ndarray, np.ndarray, float]:
        sound = np.isfinite(self.triangles).all(axis=(1, 2))
        return self.triangles[sound] / self.size, self.tags[sound], self.level / self.size

    def _metres(self, points: ArrayLike) -> np.ndarray:
        metres = np.asarray(points, float).reshape(-1, 3) / self.size
        if not np.isfinite(metres).all():
            raise Refusal("A point on the way is not a number. Check the objects that it comes from")
        return metres

    def _radius(self, mover: str, radius: float | None) -> float:
        return MOVERS[mover].radius if radius is None else max(round(radius / self.size * 20), 1) / 20
