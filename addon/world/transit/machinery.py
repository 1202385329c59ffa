"""All that runs by itself in a set, stepped together."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...errors import Refusal
from ..places.place import plain
from ..routes.route import Link
from ..steering import TICK
from ..walkable import Walkable
from .box import Piece
from .buses import MOST_STOPS, Bus, BusLine, Shelter
from .lanes import Roads
from .riders import Fixture, People, Ride
from .signals import GOVERNS, Signal, find_crosswalks
from .tours import Guide
from .traffic import Traffic
from .vehicle import Vehicle


@dataclass(frozen=True, eq=False)
class Parked:
    """A vehicle as the animator has left it. The x of its box is forward."""

    piece: Piece
    mover: str
    speed: float
    stops: tuple[str, ...] = ()  # of a bus; none means all
    floor: float = 0.0
    leaves: list[Piece] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Equipment:
    """What a set has, as it was read."""

    fixtures: list[Fixture] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    vehicles: list[Parked] = field(default_factory=list)
    keeps_left: bool = False
    rides: dict[Link, Ride] = field(default_factory=dict)  # of the fixtures


class Machinery:
    def __init__(self, walkable: Walkable, equipment: Equipment, seconds: float, seed: int) -> None:
        """Adds the links of the bus lines to `walkable`."""
        self._walkable, self._equipment, self._seed = walkable, equipment, seed
        self._guides: dict[str, Guide] = {}
        self.notes: list[str] = []
        self.crosswalks = find_crosswalks(walkable, equipment.signals)
        self.notes += [f'The signal "{each.name}" has no crosswalk within {GOVERNS:g} m. Move it, or tag one'
                       for each in equipment.signals if each not in self.crosswalks]
        vehicles: list[Vehicle] = []
        lines: dict[tuple[int, ...], tuple[list[Shelter], list[Bus]]] = {}
        for parked in equipment.vehicles:
            try:
                vehicles.append(self._start(parked, parked.speed * (seconds + 5), lines))
            except Refusal as refusal:
                self.notes.append(f'"{parked.piece.name}" stays where it is: {refusal}')
        self.traffic = Traffic(vehicles, self.crosswalks.values())
        self.lines = [BusLine(shelters, buses) for shelters, buses in lines.values() if buses]
        self.fixtures, self.rides = [*equipment.fixtures, *self.lines], dict(equipment.rides)
        for line in self.lines:
            for link, ride in line.rides(walkable.size).items():
                walkable.add_link(link)
                self.rides[link] = ride
        for queue in (queue for fixture in self.fixtures for queue in fixture.queues):
            queue.lay_out(walkable)

    def step(self, tick: int, people: People) -> np.ndarray:
        """Returns who has to wait at the kerb."""
        for fixture in self.fixtures:
            fixture.step(tick * TICK, people)
        return self.traffic.step(tick, people)

    def lateness(self, link: Link, after: float) -> float:
        """By the timetable, how much longer than its usual time a link takes one who is there in so many seconds."""
        waits = ((line.wait_for(link, after), line) for line in self.lines)
        return next((wait - line.usual_wait for wait, line in waits if wait is not None), 0.0)

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        moves = {vehicle.name: vehicle.moves(seconds) for vehicle in self.traffic.vehicles}
        return moves | {name: each for fixture in self.fixtures for name, each in fixture.moves(seconds).items()}

    def lamps(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        """Whether each is lit."""
        return {name: crosswalk.shows(color, seconds)
                for signal, crosswalk in self.crosswalks.items() for name, color in signal.lamps.items()}

    def _start(self, parked: Parked, metres: float,
               lines: dict[tuple[int, ...], tuple[list[Shelter], list[Bus]]]) -> Vehicle:
        name, box, mover = parked.piece.name, parked.piece.box, parked.mover
        if mover not in self._guides:
            self._guides[mover] = Guide(Roads(self._walkable, mover, self._equipment.keeps_left), self._seed)
        guide = self._guides[mover]
        if mover != "bus" or len(stops := stops_named(self._walkable, parked.stops)) < 2:
            rng = np.random.default_rng(zlib.crc32(f"{self._seed}/{name}".encode()))
            return Vehicle(name, box, parked.speed, guide.roam(box, metres, rng))
        if stops not in lines:
            lines[stops] = [Shelter.at(guide, stop) for stop in stops], []
        shelters, buses = lines[stops]
        vehicle = Vehicle(name, box, parked.speed,
                          guide.round(box, [(each.berth, each.way) for each in shelters], metres))
        buses.append(Bus(vehicle, parked.floor, parked.leaves))
        return vehicle


def stops_named(walkable: Walkable, names: Sequence[str]) -> tuple[int, ...]:
    """Without names, all bus stops: from the first by name, each time on to the nearest."""
    places, floors = walkable.places, walkable.floors
    by_name = {plain(place.name): index for index, place in enumerate(places)}
    if missing := [name for name in names if plain(name) not in by_name]:
        raise Refusal(f'no place is named "{missing[0]}". Correct its Stops')
    if len(names) > MOST_STOPS:
        raise Refusal(f"it has over {MOST_STOPS} stops. Split its line")
    if names:
        return tuple(by_name[plain(name)] for name in names)
    left = {index: floors.centres[floors.tag == index].mean() for _, index in sorted(by_name.items())
            if places[index].kind == "bus_stop" and (floors.tag == index).any()}
    order: list[int] = []
    at = next(iter(left.values()), 0j)
    while left and len(order) < MOST_STOPS:
        order.append(min(left, key=lambda index: abs(left[index] - at)))
        at = left.pop(order[-1])
    return tuple(order)
