"""A bus line: its stops, its buses' calls at them, and how long a ride takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...body.plane import flat, raised
from ...errors import Refusal
from ..routes.route import Link
from .box import Box, Piece, slid
from .cabins import Cabin, Standing, Stop
from .riders import Doing, Fixture, People, Queue, Ride, Rider, link, logged
from .tours import Guide
from .vehicle import Vehicle

KERB_WITHIN = 10.0  # metres from a stop
DWELL, ON_AND_OFF = 8.0, 12.0  # seconds lost at a stop, and by a rider at both ends
PACE = 0.7  # share of its speed that a bus keeps up
MOST_STOPS = 30


@dataclass(frozen=True, eq=False)
class Shelter:
    """Where a stop meets the road."""

    berth: np.ndarray
    way: complex
    kerb: complex
    height: float

    @classmethod
    def at(cls, guide: Guide, place: int) -> "Shelter":
        roads, floors = guide.roads, guide.roads.walkable.floors
        name, cells = roads.walkable.places[place].name, np.flatnonzero(floors.tag == place)
        if not len(cells):
            raise Refusal(f'the stop "{name}" has no floor. Tag a piece of the sidewalk')
        middle = complex(np.average(floors.centres[cells], weights=floors.areas[cells]))
        height = float(floors.height(cells, floors.centres[cells]).mean())
        berth = guide.nearest(raised(middle, height))
        if not 0.01 < abs(out := middle - complex(flat(berth))) < KERB_WITHIN:
            raise Refusal(f'the stop "{name}" is not beside a road for buses. Move it to the kerb')
        out /= abs(out)
        own = complex(roads.terrain.direction[floors.locate(berth[None])[0]])
        way = out / roads.side
        kerb = complex(flat(berth)) + out * float(roads.room(berth[None], np.array([out]), KERB_WITHIN)[0])
        return cls(berth, -way if (own / way).real < 0 else way, kerb, height)

    def stop(self) -> Stop:
        out = self.kerb - complex(flat(self.berth))
        out /= abs(out)
        return Stop(Queue(self.kerb + 0.7 * out - 0.9 * self.way, self.height, -out, -self.way),
                    self.kerb + 1.1 * out + 0.9 * self.way)


class Bus:
    def __init__(self, vehicle: Vehicle, floor: float, leaves: list[Piece]) -> None:
        """Its `floor` is so far above the road."""
        self.vehicle, self._floor, self.leaves, half = vehicle, floor, leaves, vehicle.half
        rows = sorted((x for x in np.arange(0.6 - half.real, half.real - 1.5, 0.7) if abs(x) > 0.9), key=abs) or [0]
        side = max(half.imag - 0.55, 0.1)
        self.cabin = Cabin(self._box(), [Standing(complex(x, y), math.copysign(1, x))
                                         for x in rows for y in (side, -side)])
        self.calls = list(vehicle.tour.calls)

    def serve(self, line: "BusLine") -> Doing:
        vehicle = self.vehicle
        while self.calls:
            lane, along, number = self.calls[0]
            while vehicle.index < lane or (vehicle.index == lane and (vehicle.along < along - 0.1
                                                                      or vehicle.speed > 0.05)):
                vehicle.halt_at = along if vehicle.index == lane else math.inf
                self.cabin.box = self._box()
                yield
            vehicle.halt_at, vehicle.speed, stop = vehicle.along, 0.0, line.stops[number]
            self.cabin.box = box = self._box()
            out = 1j if box.own(stop.exit).imag > 0 else -1j
            yield from self.cabin.call(stop, out * box.half.imag, out, partial(line.has_fare, self, number))
            self.calls.pop(0)
        vehicle.halt_at = math.inf
        while True:
            yield

    def reaches(self, end: int) -> bool:
        """Whether it goes on from its present call to a stop, without leaving the set."""
        return any(lane == self.calls[0][0] and stop == end for lane, _, stop in self.calls[1:MOST_STOPS + 1])

    def timetable(self) -> list[tuple[float, int, int]]:
        """For the calls to come: in about how many seconds, the lane, and the stop."""
        vehicle = self.vehicle
        starts = np.cumsum([0] + [lane.length for lane in vehicle.tour.lanes])
        return [(max(starts[lane] + along - starts[vehicle.index] - vehicle.along, 0) / (PACE * vehicle.cruise)
                 + nth * DWELL, lane, stop) for nth, (lane, along, stop) in enumerate(self.calls)]

    def _box(self) -> Box:
        place, height, heading, _ = self.vehicle.pose(self.vehicle.lane, self.vehicle.along)
        return replace(self.vehicle.rest, centre=complex(place), axis=complex(np.exp(1j * heading)),
                       low=float(height) + self._floor)


class BusLine(Fixture):
    def __init__(self, shelters: Sequence[Shelter], buses: list[Bus]) -> None:
        self.stops, self._buses = [each.stop() for each in shelters], buses
        self.queues = [stop.queue for stop in self.stops]
        self._services = [bus.serve(self) for bus in buses]
        self._bound_for: dict[Rider, int] = {}
        self._pairs: dict[Link, tuple[int, int]] = {}

    def rides(self, size: float) -> dict[Link, Ride]:
        table, count = self._buses[0].timetable(), len(self.stops)
        again = [later[0] - table[0][0] for later in table[1:] if later[2] == table[0][2]]
        wait = (again[0] if again else 0) / len(self._buses) / 2
        seconds: dict[tuple[int, int], float] = {}
        for nth, (leaves, lane, start) in enumerate(table[:count + 1]):
            for arrives, its_lane, end in table[nth + 1:nth + count]:
                if its_lane == lane and end != start:
                    seconds.setdefault((start, end), arrives - leaves)
        self._pairs = {link([(self.queues[start].head, self.queues[start].height),
                             (self.stops[end].exit, self.queues[end].height)], wait + time + ON_AND_OFF - DWELL, "bus",
                            self._buses[0].vehicle.name, size): (start, end) for (start, end), time in seconds.items()}
        self.usual_wait = wait
        return {each: partial(self._ride, *pair) for each, pair in self._pairs.items()}

    def wait_for(self, link: Link, after: float) -> float | None:
        """By the timetable, for one who is at the link's start in so many seconds. None for another's link."""
        if link not in self._pairs:
            return None
        return min((max(time - after, 0) for bus in self._buses for time, _, stop in bus.timetable()
                    if stop == self._pairs[link][0] and time + 2 > after), default=math.inf)

    def has_fare(self, bus: Bus, number: int) -> bool:
        riders = self.queues[number].riders
        return bool(riders) and bus.reaches(self._bound_for[riders[0]])

    def step(self, now: float, people: People) -> None:
        for bus, service in zip(self._buses, self._services, strict=True):
            next(service)
            bus.cabin.log_doors()

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        return {name: moves for bus in self._buses
                for name, moves in slid(bus.leaves, logged(bus.cabin.doors, seconds)).items()}

    def _ride(self, start: int, end: int, rider: Rider) -> Doing:
        def ready() -> list[Bus]:
            return [bus for bus in self._buses if bus.cabin.takes_in(self.stops[start]) and bus.reaches(end)]

        self._bound_for[rider] = end
        try:
            yield from self.queues[start].wait(rider, ready)
            yield from ready()[0].cabin.ride(rider, self.stops[start], self.stops[end])
        finally:
            self.queues[start].leave(rider)
            del self._bound_for[rider]
