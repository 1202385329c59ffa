"""People as smart objects see them, whether they are characters or rows of a crowd, and their queues."""

import cmath
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...body.plane import raised
from ..places.place import MOVERS
from ..routes.route import Link
from ..steering import TICK
from ..surface.mesh import NONE
from ..walkable import Walkable

APART, LONGEST = 0.75, 40  # metres between those in a queue, and how many places it has
BENDS = np.exp(1j * np.radians([0, 30, -30, 60, -60, 90, -90]))
JOINS_WITHIN = 2.0  # metres from the end of the queue
LED_WITHIN = 1.2  # metres from its place in it, from which one no longer minds the others

Doing = Iterator[None]  # yields once a tick


@dataclass(frozen=True, eq=False)
class People:
    """Everyone who is on their own feet."""

    place: np.ndarray
    height: np.ndarray
    heading: np.ndarray
    velocity: np.ndarray


class Rider:
    is_committed = False  # it is too late to turn back

    @property
    def place(self) -> complex:
        raise NotImplementedError

    @property
    def height(self) -> float:
        raise NotImplementedError

    @property
    def is_settled(self) -> bool:
        """It stands where it was told to, and faces that way."""
        raise NotImplementedError

    def go(self, place: complex, height: float, facing: complex = 0j, led: bool = True, passes: bool = False) -> None:
        """Called on each tick. One who is `led` goes straight, and minds neither walls nor people."""
        raise NotImplementedError

    def carry(self, to: complex, height: float, turn: float = 0.0, belt: complex = 0j) -> None:
        """The floor takes it there, on this tick and on each until `set_down`. `belt` is an escalator's velocity."""
        raise NotImplementedError

    def set_down(self) -> None:
        raise NotImplementedError

    def give_floor(self, corners: np.ndarray, height: float) -> None:
        """What it is about to step on is no part of the ground."""

    def pass_by(self, place: complex, height: float, within: float = 0.35) -> Doing:
        while abs(place - self.place) > within:
            self.go(place, height, passes=True)
            yield

    def stand_at(self, place: complex, height: float, facing: complex) -> Doing:
        self.go(place, height, facing)
        yield
        while not self.is_settled:
            self.go(place, height, facing)
            yield


Ride = Callable[[Rider], Doing]  # from anywhere near a link's start to its end


def link(ends: list[tuple[complex, float]], seconds: float, kind: str, name: str, size: float,
         step_free: bool = True, length: float | None = None) -> Link:
    """In the world's units, of which `size` are a metre."""
    (start, end), movers = ((p.real * size, p.imag * size, z * size) for p, z in ends), ("pedestrian", "wheelchair")
    return Link(start, end, seconds, kind, name, movers if step_free else movers[:1], length=length and length * size,
                fastest_only=kind == "bus")


def pause(seconds: float) -> Doing:
    for _ in range(round(seconds / TICK)):
        yield


class Queue:
    """A line that runs back from its head, and bends where the floor ends. First come, first served."""

    def __init__(self, head: complex, height: float, facing: complex, back: complex = 0j) -> None:
        self.head, self.height, self._facing, self._back = head, height, facing, back or -facing
        self.riders: list[Rider] = []
        self._places = [head]

    def lay_out(self, walkable: Walkable) -> None:
        clear, way = walkable.terrain().clearance(MOVERS["pedestrian"].radius), self._back
        while len(self._places) < LONGEST:
            tries = self._places[-1] + APART * way * BENDS
            free = np.abs(tries[:, None] - self._places).min(axis=1) > 0.9 * APART
            for share in (0.5, 1, 1.4):
                found = clear.find(raised(self._places[-1] + share * APART * way * BENDS, self.height))
                free &= (found.cell != NONE) & (np.abs(found.height - self.height) < 0.3)
            if not free.any():
                return
            self._places.append(complex(tries[free.argmax()]))
            way *= BENDS[free.argmax()]

    def wait(self, rider: Rider, is_served: Callable[[], object]) -> Doing:
        """Joins it and moves up, and ends at the head once `is_served`. The rider must then `leave`."""
        def is_near() -> bool:
            return min(abs(each - rider.place) for each in self._places[:len(self.riders) + 1]) < JOINS_WITHIN

        while not (is_near() and abs(rider.height - self.height) < 1):
            rider.go(self._place(len(self.riders)), self.height, led=False, passes=not self.riders)
            yield
        self.riders.append(rider)
        while (nth := self.riders.index(rider)) or abs(self.head - rider.place) > LED_WITHIN or not is_served():
            place = self._place(nth)
            facing = cmath.rect(1, cmath.phase(self._place(nth - 1) - place)) if 0 < nth < len(self._places) else 0j
            rider.go(place, self.height, facing or self._facing,
                     led=nth < len(self._places) and abs(place - rider.place) < LED_WITHIN)
            yield

    def leave(self, rider: Rider) -> None:
        if rider in self.riders:
            self.riders.remove(rider)

    def _place(self, nth: int) -> complex:
        return self._places[min(nth, len(self._places) - 1)]


class Fixture:
    """What a smart object does. Most do only some of it."""

    queues: list[Queue]

    def rides(self, size: float) -> dict[Link, Ride]:
        return {}

    def barred(self) -> list[np.ndarray]:
        """Triangles that nobody walks through unless the object leads them."""
        return []

    def step(self, now: float, people: People) -> None:
        """On each tick, before its riders."""

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        """For each of its objects by name, the matrices that take it from where the animator has it."""
        return {}


def logged(values: list[float], seconds: np.ndarray) -> np.ndarray:
    return np.interp(seconds / TICK, np.arange(len(values)), values)
