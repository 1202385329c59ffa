"""Getting into a lift or a bus, riding in it, and getting out."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..steering import TICK
from .box import Box, toward
from .riders import Doing, Queue, Rider, pause

DOOR_SECONDS, LEAST_OPEN = 1.0, 1.5
ROW = 0.6  # metres
HEAD_START = 1.1  # metres that one who gets out has gone from its place when the next sets off
WAITS_WITHIN, GOES_ON_BEYOND = 0.75, 0.95  # metres from one who is further on
OUT_FIRST = 1e3  # metres of precedence over those who get in


@dataclass(frozen=True, eq=False)
class Stop:
    queue: Queue
    exit: complex  # where those who got out are let go


@dataclass(frozen=True)
class Standing:
    """A passenger's place, in the cabin's own axes."""

    place: complex
    facing: complex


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
        self._walking: dict[Rider, Callable[[], float]] = {}  # how far each has come, of which more goes first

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

    @property
    def _inside(self) -> complex:
        """Where the way from the door meets the aisle."""
        return complex((self._door - 0.5 * self._out).real)

    def takes_in(self, stop: Stop) -> bool:
        return self.open_at is stop and self.has_room and not self._in_doorway and stop not in self.bound_for.values()

    def ride(self, rider: Rider, start: Stop, end: Stop) -> Doing:
        """From the head of the queue."""
        rider.is_committed, self.bound_for[rider], self._in_doorway = True, end, rider
        own = self._taken[rider] = next(each for each in self._places if each not in self._taken.values())
        self._under_way.add(rider)
        box = self.box
        yield from self._in_turn(rider, self._get_in(rider, own, start),
                                 lambda: abs(rider.place - start.queue.head))
        while not (self.open_at is end and not self._in_doorway and self._next_out(end) is rider):
            rider.carry(self.box.at(box.own(rider.place)), self.box.low, cmath.phase(self.box.axis / box.axis))
            box = self.box
            yield
        rider.set_down()
        self._under_way.add(rider)
        self._in_doorway = rider
        yield from self._in_turn(rider, self._get_out(rider, own, end),
                                 lambda: OUT_FIRST - abs(rider.place - end.exit))

    def _get_in(self, rider: Rider, own: Standing, start: Stop) -> Doing:
        box = self.box
        rider.give_floor(box.corners, box.low)
        yield from rider.pass_by(box.at(self._door + 0.3 * self._out), start.queue.height, 0.3)
        start.queue.leave(rider)
        self._in_doorway = None
        yield from rider.pass_by(box.at(self._inside), box.low, 0.3)
        aisle, within = self._aisle(own)
        yield from rider.pass_by(box.at(aisle), box.low, within)
        yield from rider.stand_at(box.at(own.place), box.low, box.axis * own.facing)
        self._under_way.remove(rider)

    def _get_out(self, rider: Rider, own: Standing, end: Stop) -> Doing:
        box = self.box
        rider.give_floor(box.corners, box.low)
        for place, within in self._aisle(own), (self._inside, 0.4), (self._door + 0.5 * self._out, 0.4):
            for _ in rider.pass_by(box.at(place), box.low, within):
                if self._in_doorway is rider and abs(rider.place - box.at(own.place)) > HEAD_START:
                    self._in_doorway = None
                yield
        if self._in_doorway is rider:
            self._in_doorway = None
        del self.bound_for[rider], self._taken[rider]
        self._under_way.remove(rider)
        yield from rider.pass_by(end.exit, end.queue.height, 0.5)

    def _aisle(self, own: Standing) -> tuple[complex, float]:
        """From where a place is stepped into, and how near to come to that. A free corner is cut."""
        before = toward(own.place.real, self._door.real, ROW)
        is_taken = any(each is not own and abs(each.place - complex(before, own.place.imag)) < ROW / 2
                       for each in self._taken.values())
        return (complex(own.place.real), 0.15) if is_taken else (complex(before), 0.4)

    def _in_turn(self, rider: Rider, doing: Doing, progress: Callable[[], float]) -> Doing:
        """One who is led minds nobody, so it is held back behind those who are further on."""
        def gap() -> float:
            ahead = [each for each, its in self._walking.items() if its() > progress()]
            return min((abs(each.place - rider.place) for each in ahead), default=math.inf)

        self._walking[rider] = progress
        for _ in doing:
            yield
            if gap() < WAITS_WITHIN:
                while gap() < GOES_ON_BEYOND:
                    rider.go(rider.place, rider.height)
                    yield
        del self._walking[rider]

    def _next_out(self, stop: Stop) -> Rider:
        return min((rider for rider, end in self.bound_for.items() if end is stop and rider not in self._under_way),
                   key=lambda rider: abs(self._taken[rider].place - self._door))
