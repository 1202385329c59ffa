"""Vehicles among each other, signals and people.

Each holds the road from its tail to where it could stop, and gets a junction whole or not at all.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ...body.plane import xy
from ..steering import TICK
from .box import Box
from .lanes import BRAKE, Lane
from .riders import People
from .rounding import heads_into
from .signals import Crosswalk
from .vehicle import HARD_BRAKE, Vehicle

TICKS_BETWEEN_LOOKS = 6
GAP, SHY, STOP_LINE = 1.5, 2.0, 1.2  # metres kept behind a vehicle, from a person, and before a crosswalk
BODY = 0.4  # metres from a person's middle that a vehicle keeps at its side
PARALLEL, ALIGNED, ONCOMING = 0.995, 0.8, -0.9  # cosines
SAME_LANE = 1.3  # metres
STANDING, WALKING = 0.3, 2.0  # m/s


class Traffic:
    def __init__(self, vehicles: Sequence[Vehicle], crosswalks: Iterable[Crosswalk]) -> None:
        self.vehicles, self._crosswalks = vehicles, list(dict.fromkeys(crosswalks))
        self._stop_lines: dict[Lane, list[tuple[int, Crosswalk]]] = {}
        self._places, self._waiting = np.zeros(len(vehicles), complex), np.zeros(0, bool)
        self.in_the_way: dict[int, Box] = {}  # on this tick, a standing vehicle for each person who heads into one

    def step(self, tick: int, people: People) -> np.ndarray:
        """Returns who has to wait, for a signal or a vehicle."""
        self.in_the_way = {}
        if tick % TICKS_BETWEEN_LOOKS == 0 or len(self._waiting) != len(people.place):
            self._waiting = np.zeros(len(people.place), bool)
            for crosswalk in self._crosswalks:
                if not crosswalk.shows("walk", tick * TICK):
                    self._waiting |= crosswalk.holds_up(people)
            if self.vehicles:
                self._look(tick, people)
        for vehicle in self.vehicles:
            vehicle.advance()
        return self._waiting

    def _look(self, tick: int, people: People) -> None:
        from scipy.spatial import cKDTree

        self._places[:] = [each.lane.place[min(round(each.along), each.lane.length)] for each in self.vehicles]
        tree = cKDTree(xy(people.place), balanced_tree=False)
        for vehicle, place in zip(self.vehicles, self._places, strict=True):
            if vehicle.along > vehicle.lane.length - 0.5 and vehicle.index + 1 < len(vehicle.tour.lanes):
                self._come_in(vehicle)
            speed, nose = vehicle.speed + 1 if tick else vehicle.cruise, vehicle.nose
            sight = nose + speed**2 / (2 * BRAKE) + 0.5 * speed + SHY + 1
            to = self._reserve(vehicle, min(sight, self._red_light(vehicle, tick * TICK)))
            near = np.array(tree.query_ball_point((place.real, place.imag), sight - vehicle.along + 2), int)
            near = near[np.abs(people.height[near] - vehicle.lane.height[vehicle.samples(nose, nose)][0]) < 2.5]
            met = self._meets(vehicle, sight, people, near) if len(near) else np.zeros(0)
            person = float(met.min(initial=math.inf)) - SHY
            vehicle.limit = min(to, person) - vehicle.half.real
            if vehicle.index + 1 == len(vehicle.tour.lanes) or vehicle.along > vehicle.lane.length - 0.5:
                vehicle.limit = min(vehicle.limit, vehicle.lane.length)
            if not tick:
                vehicle.speed = vehicle.safe_speed(max(min(vehicle.limit, vehicle.halt_at), 0))
            if len(near) and vehicle.speed < (WALKING if person < sight else STANDING):
                body, free = vehicle.body, near[~self._waiting[near]]
                self.in_the_way |= dict.fromkeys(
                    free[heads_into(body, people.place[free], people.heading[free])].tolist(), body)
            if person < sight and vehicle.speed < STANDING:
                self._keep_out(vehicle, people, near[np.isinf(met)])  # or two would wait for each other
            elif len(near):
                self._warn_off(vehicle, people, near)

    def _come_in(self, vehicle: Vehicle) -> None:
        entry = vehicle.tour.lanes[vehicle.index + 1].place[:int(vehicle.half.real) + 5]
        held = (each.lane.place[each.samples(each.tail, each.held_to)]
                for each in self.vehicles if each is not vehicle)
        if all(np.abs(each[:, None] - entry).min(initial=np.inf) > 2.5 for each in held):
            vehicle.index, vehicle.along, vehicle.held_to = vehicle.index + 1, 0.0, 0.0
            vehicle.speed = min(vehicle.speed, 4.0)

    def _red_light(self, vehicle: Vehicle, now: float) -> float:
        """Where its nose must stop. One that is too near to stop goes on."""
        lane, nose = vehicle.lane, vehicle.nose
        if lane not in self._stop_lines:
            self._stop_lines[lane] = _stop_lines(lane, self._crosswalks)
        for along, crosswalk in self._stop_lines[lane]:
            can_stop = along - STOP_LINE / 2 - nose > vehicle.speed**2 / (2 * 0.6 * HARD_BRAKE)
            if can_stop and not crosswalk.shows("green", now):
                return along - STOP_LINE
        return math.inf

    def _reserve(self, vehicle: Vehicle, wanted: float) -> float:
        """Holds as much of the road up to `wanted` as is free. Returns where its nose must stop."""
        lane, end = vehicle.lane, round(wanted)
        if 0 <= end < lane.length and lane.keep_clear[max(end - 1, 0)]:  # a junction is held whole
            while end < lane.length and lane.keep_clear[max(end - 2, 0):end + 1].any():
                end += 1
        ahead = vehicle.samples(vehicle.nose, end)
        place, taken, behind = lane.place[ahead], math.inf, math.inf
        for row in np.flatnonzero(np.abs(self._places - place[0]) < len(place) + 45) if len(place) else ():
            if (other := self.vehicles[row]) is not vehicle:
                meets, follows = _held_by(other, self._places[row], vehicle, ahead)
                taken, behind = min(taken, meets), min(behind, follows)
        if taken < math.inf:
            start = int(taken)
            while start > ahead.start and lane.keep_clear[start - 1]:
                start -= 1
            # One that is in the junction already clears as much of it as it can.
            taken = taken - 1 if lane.keep_clear[start - 1] else start - 1
        vehicle.held_to = min(end, taken, max(behind, vehicle.nose) if not lane.keep_clear[ahead.start] else math.inf)
        return min(wanted, taken, behind)

    def _meets(self, vehicle: Vehicle, sight: float, people: People, near: np.ndarray) -> np.ndarray:
        """How far along its lane each is, or soon will be, in its way."""
        ahead = vehicle.samples(vehicle.nose + 0.5, sight)
        coming = people.velocity[near] * ~self._waiting[near]
        places = (people.place[near] + coming * np.array([[0], [0.8], [1.6]])).ravel()
        own = (places - vehicle.lane.place[ahead, None]) / vehicle.lane.way[ahead, None]
        met = (np.abs(own.real) < 0.7) & (np.abs(own.imag) < vehicle.half.imag + BODY)
        along = np.where(met, ahead.start + np.arange(len(own))[:, None] + own.real, np.inf)
        return along.reshape(-1, len(near)).min(axis=0, initial=np.inf)

    def _keep_out(self, vehicle: Vehicle, people: People, near: np.ndarray) -> None:
        """People may pass before one that stands, and wait if it is itself in their way."""
        away = vehicle.body.away(people.place[near] + np.exp(1j * people.heading[near]) * np.array([[0], [0.7], [1.3]]))
        self._waiting[near] |= (away[1:].min(axis=0) < BODY / 2) & (away[0] > BODY / 2)

    def _warn_off(self, vehicle: Vehicle, people: People, near: np.ndarray) -> None:
        """Nobody steps into it, or into the road that it needs to stop."""
        nose = vehicle.nose
        danger = vehicle.samples(vehicle.tail, nose + vehicle.speed**2 / (2 * BRAKE))
        onward = people.place[near] + np.exp(1j * people.heading[near]) * np.array([[0], [1.3]])
        away = np.abs(onward[..., None] - vehicle.lane.place[danger]).min(axis=2)
        self._waiting[near] |= (away[1] < vehicle.half.imag + BODY) & (away[0] > vehicle.half.imag + BODY)


def _held_by(other: Vehicle, its_place: complex, vehicle: Vehicle, ahead: slice) -> tuple[float, float]:
    """How far along its lane a vehicle meets the road that another holds, or else must keep behind its tail."""
    lane, held = vehicle.lane, other.samples(other.tail, max(other.held_to, other.nose))
    place, way, height = lane.place[ahead, None], lane.way[ahead, None], lane.height[ahead, None]
    close = np.abs(place - other.lane.place[held]) < vehicle.half.imag + other.half.imag + 0.25
    if not close.any():
        return math.inf, math.inf
    middle, its_tail = lane.at(vehicle.along)[0], other.lane.at(other.tail)[0]
    is_ahead = ((its_place - middle) / way[0, 0]).real > 0
    if _follows(other, held, middle, vehicle.way, is_ahead):  # and must look out itself
        return math.inf, math.inf
    facing, to_tail = (way / other.lane.way[held]).real, np.abs(place[:, 0] - its_tail)
    on_tail = int(to_tail.argmin())
    if is_ahead and to_tail[on_tail] < SAME_LANE and facing[on_tail, 0] > ALIGNED:
        beyond = ((its_tail - place[on_tail, 0]) / way[on_tail, 0]).real
        return math.inf, ahead.start + on_tail + beyond - GAP
    close &= (np.abs(height - other.lane.height[held]) < 2.5) & (facing > ONCOMING)
    is_body = np.arange(held.start, held.start + close.shape[1]) <= other.nose + 0.5
    met = (close & (is_body | is_ahead | (facing < PARALLEL))).any(axis=1)
    return ahead.start + int(met.argmax()) if met.any() else math.inf, math.inf


def _follows(vehicle: Vehicle, held: slice, place: complex, way: complex, seems_ahead: bool) -> bool:
    """Whether the road that it holds leads on through one who is at `place`. In a U-turn, a follower seems ahead."""
    away = np.abs(vehicle.lane.place[held] - place)
    at = held.start + int(away.argmin())
    goes_that_way = at > vehicle.nose and (vehicle.lane.way[at] / way).real > 0.5
    return away.min() < SAME_LANE and (goes_that_way or not seems_ahead)


def _stop_lines(lane: Lane, crosswalks: list[Crosswalk]) -> list[tuple[int, Crosswalk]]:
    """Where it comes to a crosswalk with signals, but for those by which it leaves a junction."""
    found = []
    for crosswalk in crosswalks:
        on = (crosswalk.box.away(lane.place) < 0.5) & (np.abs(lane.height - crosswalk.box.low) < 2)
        found += [(int(along), crosswalk) for along in np.flatnonzero(on[1:] & ~on[:-1])]
    found.sort(key=lambda line: line[0])
    return [line for line, last in zip(found, [None, *found], strict=False)
            if not (last and last[1].junction == line[1].junction and last[1] is not line[1]
                    and line[0] - last[0] < 30)]
