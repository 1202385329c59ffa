"""Gates, which let one through at a time, and doors, which open for whoever comes."""

from functools import partial

import numpy as np

from ..routes.route import Link
from ..steering import TICK
from .box import Box, Piece, slid, swung, toward
from .riders import Doing, Fixture, People, Queue, Ride, Rider, link, logged, pause

FLAP_SECONDS, DOOR_SECONDS = 0.4, 0.7
BEFORE = 0.55  # metres from the flaps to one who waits for them
ASIDE = 0.2 + 0.65j  # a queue stands back and to the right, to let out those who come the other way
SENSED, FORESEEN = 0.9, 1.4  # a door opens for whoever is within so many metres, or will be within so many seconds


class Gate(Fixture):
    def __init__(self, name: str, box: Box, flaps: list[Piece], seconds: float, kind: str = "gate",
                 swings: bool = True) -> None:
        """It is passed along the box's x, either way, after a wait of `seconds`. So is a door that has a queue."""
        self._name, self._box, self._flaps, self._seconds = name, box, flaps, seconds
        self._kind, self._swings = kind, swings
        # How far beyond it a rider is clear of the flaps.
        self._clear = max([0.6, *(2 * flap.box.lengthwise.half.real + 0.15 for flap in flaps if swings)])
        self._reach = max(box.half.real, BEFORE, self._clear - 0.3) + 0.75
        self._heads = {way: Queue(box.at(-way * (self._reach + ASIDE)), box.low, way * box.axis) for way in (1, -1)}
        self.queues = list(self._heads.values())
        self._turns: list[Rider] = []
        self._wanted, self._log = 0, [0.0]

    def rides(self, size: float) -> dict[Link, Ride]:
        return {link([(queue.head, queue.height), (self._box.at(way * self._reach), queue.height)], self._seconds + 3,
                     self._kind, self._name, size): partial(self._ride, way) for way, queue in self._heads.items()}

    def barred(self) -> list[np.ndarray]:
        box = self._box
        return [Box(box.centre, box.axis, complex(max(box.half.real, 0.15), box.half.imag), 0, 0).sheet(box.low)]

    def step(self, now: float, people: People) -> None:
        self._log.append(toward(self._log[-1], self._wanted, TICK / FLAP_SECONDS))

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        return _opened(self._flaps, logged(self._log, seconds), self._box, self._swings)

    def _ride(self, way: int, rider: Rider) -> Doing:
        box, queue = self._box, self._heads[way]

        def has_turn() -> bool:
            if rider not in self._turns:
                self._turns.append(rider)
            return self._turns[0] is rider

        try:
            yield from queue.wait(rider, has_turn)
            rider.is_committed = True
            yield from rider.pass_by(box.at(-way * (self._reach - 0.55)), box.low, 0.3)
            queue.leave(rider)
            while abs((reader := box.at(-way * BEFORE)) - rider.place) > 0.15:
                rider.go(reader, box.low, way * box.axis)
                yield
            for _ in pause(self._seconds):
                rider.go(reader, box.low, way * box.axis)
                yield
            self._wanted = way
            for _ in rider.pass_by(box.at(way * (self._reach + 0.2)), box.low):
                beyond = box.own(rider.place).real * way
                if rider in self._turns and beyond > -0.2 and (not self._turns[1:] or self._turns[1] in queue.riders):
                    self._turns.remove(rider)  # the next from this side may close up
                if 0 < beyond - self._clear < 0.2:
                    self._wanted = 0
                yield
        finally:
            queue.leave(rider)
            self._turns = [each for each in self._turns if each is not rider]


class Door(Fixture):
    def __init__(self, box: Box, leaves: list[Piece], swings: bool) -> None:
        """It is passed along the box's x. One that swings opens away from whoever comes first."""
        self._box, self._leaves, self._swings, self.queues = box, leaves, swings, []
        self._log = [0.0]

    def barred(self) -> list[np.ndarray]:
        """Where the leaves that are hinged at an edge stand when they are open, either way."""
        widths = [(leaf.origin, 2 * abs(leaf.box.centre - leaf.origin)) for leaf in self._leaves if self._swings]
        return [Box(hinge, self._box.axis, width + 0.02j, 0, 0).sheet(self._box.low)
                for hinge, width in widths if width > 0.8 * self._box.half.imag]

    def step(self, now: float, people: People) -> None:
        box, opening, wanted = self._box, self._log[-1], 0.0
        near = np.flatnonzero((np.abs(people.place - box.centre) < abs(box.half) + 8)
                              & (np.abs(people.height - box.low) < 1))
        if len(near):
            own = box.own(people.place[near] + people.velocity[near] * np.linspace(0, FORESEEN, 5)[:, None])
            reach = SENSED + self._swings * bool(opening) * 2 * box.half.imag
            comes = ((np.abs(own.real) < reach) & (np.abs(own.imag) < box.half.imag + 0.2)).any(axis=0)
            if comes.any():
                wanted = np.sign(opening) or (1 if own[0, comes.argmax()].real < 0 else -1)
        self._log.append(toward(opening, wanted, TICK / DOOR_SECONDS))

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        return _opened(self._leaves, logged(self._log, seconds), self._box, self._swings)


def _opened(leaves: list[Piece], opening: np.ndarray, box: Box, swings: bool) -> dict[str, np.ndarray]:
    return swung(leaves, opening, box.axis) if swings else slid(leaves, np.abs(opening))
