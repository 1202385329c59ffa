"""Getting into a lift or a bus, riding in it, and getting out."""

import cmath
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..steering import TICK
from .box import Box, toward
from .riders import Doing, Queue, Rider, pause

DOOR_SECONDS, LEAST_OPEN = 1.0, 1.5
ROW = 0.6  # metres
HEAD_START = 1.1  # metres that one who gets out has gone from its place when the next sets off


@dataclass(frozen=True, eq=False)
class Stop:
    queue: Queue
    exit: complex  # where those who got out are let go


@dataclass(frozen=True)
class Standing:
    """A passenger's place, in the cabin's own axes."""

    place: complex
    facing: complex

    def aisle(self, door: complex) -> complex:
        """From where it is stepped into, by one who comes from that door."""
        return complex(toward(self.place.real, door.real, ROW))


class Cabin:
    """Its owner moves `box`, whose low is the floor, and has it `call` at stops."""

    def __init__(self, box: Box, places: Sequence[Standing]) -> None:
        self.box, self._places = box, places
        self.open_at: Stop | None = None
        self.bound_for: dict[Rider, Stop] = {}
        self.doors = [0.0]  # how far they are open, on each tick
        self._door, self._out, self._opens = 0j, 0j, False
        self._taken: dict[Rider, Standing] = {}
        self._under_way: set[Rider] = set()
        self._in_doorway: Rider | None = None

    def log_doors(self) -> None:
        self.doors.append(toward(self.doors[-1], self._opens, TICK / DOOR_SECONDS))

    def call(self, stop: Stop, door: complex, out: complex, serves: Callable[[], bool]) -> Doing:
        """Opens, lets people out and in, and shuts. The `door` and the way `out` of it are in its own axes."""
        self._door, self._out, self._opens = door, out, True
        yield from pause(0.7 * DOOR_SECONDS)
        self.open_at = stop
        yield from pause(LEAST_OPEN)
        while self._under_way or stop in self.bound_for.values() or (self.has_room and serves()):
            yield
        self.open_at, self._opens = None, False
        yield from pause(DOOR_SECONDS)

    @property
    def has_room(self) -> bool:
        return len(self._taken) < len(self._places)

    def takes_in(self, stop: Stop) -> bool:
        return self.open_at is stop and self.has_room and not self._in_doorway and stop not in self.bound_for.values()

    def ride(self, rider: Rider, start: Stop, end: Stop) -> Doing:
        """From the head of the queue."""
        rider.is_committed, self.bound_for[rider], self._in_doorway = True, end, rider
        own = self._taken[rider] = next(each for each in self._places if each not in self._taken.values())
        self._under_way.add(rider)
        box = self.box
        rider.give_floor(box.corners, box.low)
        yield from rider.pass_by(box.at(self._door + 0.3 * self._out), start.queue.height, 0.45)
        start.queue.leave(rider)
        self._in_doorway = None
        for place in (self._door - 0.6 * self._out, own.aisle(self._door)):
            yield from rider.pass_by(box.at(place), box.low, 0.45)
        yield from rider.stand_at(box.at(own.place), box.low, box.axis * own.facing)
        self._under_way.remove(rider)

        while not (self.open_at is end and not self._in_doorway and self._next_out(end) is rider):
            rider.carry(self.box.at(box.own(rider.place)), self.box.low, cmath.phase(self.box.axis / box.axis))
            box = self.box
            yield
        rider.set_down()
        rider.give_floor(box.corners, box.low)
        self._under_way.add(rider)
        self._in_doorway = rider
        for place in (own.aisle(self._door), self._door - 0.5 * self._out, self._door + 0.5 * self._out):
            for _ in rider.pass_by(box.at(place), box.low, 0.4):
                if self._in_doorway is rider and abs(rider.place - box.at(own.place)) > HEAD_START:
                    self._in_doorway = None
                yield
        if self._in_doorway is rider:
            self._in_doorway = None
        del self.bound_for[rider], self._taken[rider]
        self._under_way.remove(rider)
        yield from rider.pass_by(end.exit, end.queue.height, 0.5)

    def _next_out(self, stop: Stop) -> Rider:
        return min((rider for rider, end in self.bound_for.items() if end is stop and rider not in self._under_way),
                   key=lambda rider: abs(self._taken[rider].place - self._door))
