"""A lift: its car, the landings that it finds beside its shaft, and the order in which it answers calls."""

from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations

import numpy as np

from ...body.easing import smoothstep
from ...errors import Refusal
from ..routes.route import Link
from ..steering import TICK
from .box import Box, Piece, levels_at, shifted, slid
from .cabins import ROW, Cabin, Standing, Stop
from .riders import Doing, Fixture, People, Queue, Ride, Rider, link, logged

HEADROOM = 1.9
MOST_LANDINGS = 40
USUAL_WAIT = 25.0  # seconds, with getting in and out
SHUNNED = 25.0  # metres that it adds to a shortest route, so that it is left to those who need it


class Lift(Fixture):
    def __init__(self, car: Piece, triangles: np.ndarray, leaves: list[Piece], ground: np.ndarray,
                 speed: float) -> None:
        """The x of the car's box points out of its door. `triangles` are the car's, and `ground` all others."""
        self._name, self._leaves, self._speed, box = car.name, leaves, speed, car.box
        floor = max([each for each in levels_at(triangles, box.centre) if each < box.low + 0.5], default=box.low)
        self._sides: dict[Stop, complex] = {}
        for level, side in _landings(box, floor, ground).items():
            wall = box.turned(side)
            queue = Queue(wall.at(wall.half.real + 0.9 + 0.75j), level, -wall.axis)
            self._sides[Stop(queue, wall.at(wall.half.real + 1.3 - 0.3j))] = side
        if not 2 <= len(self._sides) <= MOST_LANDINGS:
            raise Refusal(f'The lift "{car.name}" needs from 2 to {MOST_LANDINGS} floors beside it, and finds '
                          f"{len(self._sides)}. Move it to where the floors come up to its shaft")
        depths = np.arange(0.4 - box.half.real, max(box.half.real - 0.35, 0.41 - box.half.real), ROW)
        sides = (box.half.imag - 0.45) * np.array([1, -1]) if box.half.imag > 0.7 else [0]
        self._cabin = Cabin(replace(box, low=floor), [Standing(complex(x, y), 1) for x in depths for y in sides])
        self.queues = [stop.queue for stop in self._sides]
        self._calls: dict[Rider, Stop] = {}
        self._log, self._service = [floor], self._serve()

    def rides(self, size: float) -> dict[Link, Ride]:
        return {link([(start.queue.head, start.queue.height), (end.exit, end.queue.height)],
                     USUAL_WAIT + abs(end.queue.height - start.queue.height) / self._speed, "lift", self._name, size,
                     length=SHUNNED): partial(self._ride, start, end) for start, end in permutations(self._sides, 2)}

    def barred(self) -> list[np.ndarray]:
        return [self._cabin.box.sheet(queue.height) for queue in self.queues]

    def step(self, now: float, people: People) -> None:
        next(self._service)
        self._cabin.log_doors()
        self._log.append(self._cabin.box.low)

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        seconds = seconds + TICK  # the logs begin before the first tick
        heights, box = logged(self._log, seconds), self._cabin.box
        moves, opening = {self._name: shifted(0j, heights - self._log[0])}, logged(self._cabin.doors, seconds)
        for side in set(self._sides.values()):
            levels = [stop.queue.height for stop, own in self._sides.items() if own == side]
            leaves = [leaf for leaf in self._leaves if box.turned(side).own(leaf.box.centre).real
                      > 0.7 * box.turned(side).half.real]
            moves |= slid(leaves, opening * (np.abs(heights[:, None] - levels).min(axis=1) < 0.1))
        return moves

    def _serve(self) -> Doing:
        """Those inside come first, in the order in which they got in. Then the oldest call."""
        cabin = self._cabin
        while True:
            yield
            if (stop := next(iter([*cabin.bound_for.values(), *self._calls.values()]), None)) is None:
                continue
            start, rise = cabin.box.low, stop.queue.height - cabin.box.low
            ticks = round((abs(rise) / self._speed + 1.0) / TICK) if abs(rise) > 0.02 else 0
            for tick in range(ticks):
                cabin.box = replace(cabin.box, low=start + rise * float(smoothstep((tick + 1) / ticks)))
                yield
            side = self._sides[stop]
            yield from cabin.call(stop, side * cabin.box.turned(side).half.real, side,
                                  lambda stop=stop: bool(stop.queue.riders))  # type: ignore[misc]

    def _ride(self, start: Stop, end: Stop, rider: Rider) -> Doing:
        try:
            for _ in start.queue.wait(rider, lambda: self._cabin.takes_in(start)):
                if rider in start.queue.riders:
                    self._calls.setdefault(rider, start)
                yield
            self._calls.pop(rider, None)
            yield from self._cabin.ride(rider, start, end)
        finally:
            self._calls.pop(rider, None)
            start.queue.leave(rider)


def _landings(box: Box, floor: float, ground: np.ndarray) -> dict[float, complex]:
    """The height of each floor beside the shaft, and on which side of the car it is."""
    landings: dict[float, complex] = {}
    for side in (1, -1, 1j, -1j):
        wall = box.turned(side)
        for level, above in pairwise([*levels_at(ground, wall.at(wall.half.real + 0.8)), np.inf]):
            if above - level > HEADROOM and all(abs(level - each) > 1 for each in landings):
                landings[level] = side
    if all(floor < each - 1 for each in landings):  # it stands on open ground
        landings[floor] = 1
    return landings
