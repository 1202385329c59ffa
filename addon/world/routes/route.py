"""What is asked of the route finder and what it answers, in world units."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import flat
from ...errors import Refusal

Point = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Link:
    """A way from one point to another that is not walked, such as a lift or a ride."""

    start: Point
    end: Point
    seconds: float  # with the wait
    kind: str = "link"
    name: str = ""
    movers: tuple[str, ...] = ("pedestrian", "wheelchair")
    both_ways: bool = False
    length: float | None = None  # what it adds to a route; by default the straight line
    fastest_only: bool = False  # a shortest route never takes it


@dataclass(frozen=True, eq=False)
class Route:
    points: np.ndarray  # (k, 3): the start, the corners and the end, on the floor
    length: float  # as on a map
    seconds: float  # at the mover's usual speed
    places: list[int]  # those passed, in order
    entries: np.ndarray  # (len(places), 3): where each is entered
    links: list[tuple[int, Link]]  # from points[i] to points[i + 1] is this link

    @property
    def path(self) -> np.ndarray:
        return flat(self.points)

    def then(self, other: "Route") -> "Route":
        """This route, and another that starts where it ends."""
        same = int(bool(self.places) and self.places[-1:] == other.places[:1])
        return Route(np.r_[self.points, other.points[1:]], self.length + other.length, self.seconds + other.seconds,
                     self.places + other.places[same:], np.r_[self.entries, other.entries[same:]],
                     self.links + [(at + len(self.points) - 1, link) for at, link in other.links])


class Unreachable(Refusal):
    """The message names the break, which is at `at`. `route` goes as near to the goal as one can get."""

    def __init__(self, message: str, at: np.ndarray, route: Route | None = None) -> None:
        super().__init__(message)
        self.at, self.route = at, route

    @property
    def nearest(self) -> np.ndarray:
        return self.at if self.route is None else self.route.points[-1]
