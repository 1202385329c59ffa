"""A character, and a member of an instanced crowd, as riders. What they are told is in metres."""

import cmath
import math
from typing import TYPE_CHECKING

import numpy as np

from ...body.rotation import wrap
from ...motion.carried import Carriage, Move
from ...motion.gait import WALK_SPEED
from ...world.steering import TICK
from ...world.transit.riders import Rider
from ..crowds.throng import Throng
from ..orders.order import Order

if TYPE_CHECKING:
    from ..actor import Actor

LED_PACE = 0.75  # share of the usual speed, in tight places
THERE, STRAYED = 0.09, 0.3  # metres from its place within which one stops, and beyond which one sets off again
FACES = 0.12  # radians
TURN_RATE, SPEED_UP = 2.5, 1.6


class CastRider(Rider):
    def __init__(self, actor: "Actor", metre: float) -> None:
        self._actor, self._metre, self._told = actor, metre, actor.orders.told(actor.row)
        self._stands, self._is_settled = False, False
        self._carriage: Carriage | None = None

    @property
    def place(self) -> complex:
        return self._actor.place / self._metre

    @property
    def height(self) -> float:
        return self._actor.floor / self._metre

    @property
    def is_settled(self) -> bool:
        return self._is_settled

    def go(self, place: complex, height: float, facing: complex = 0j, led: bool = True, passes: bool = False) -> None:
        actor, movers = self._actor, self._actor.orders.movers
        self._stands = bool(facing) and abs(place - self.place) < (STRAYED if self._stands else THERE)
        turn = float(wrap(cmath.phase(facing) - actor.heading))
        speed = movers.speed[actor.row] / movers.unit_speed[actor.row]
        self._is_settled = self._stands and abs(turn) < FACES and speed < 0.05
        slow = LED_PACE * actor.walk_speed
        cruise = min(self._told.cruise, slow) if led else self._told.cruise
        order = Order(bearing=actor.heading + turn if speed < 0.3 else math.nan) if self._stands else Order(
            point=place * self._metre, to_point=True, height=height * self._metre, cruise=cruise,
            eases=self._told.eases, running=self._told.running and not led, exit_speed=slow * passes)
        actor.orders.divert(actor.row, order, led)

    def carry(self, to: complex, height: float, turn: float = 0.0, belt: complex = 0j) -> None:
        actor, movers, metre = self._actor, self._actor.orders.movers, self._metre
        if self._carriage is None:
            self._carriage = Carriage(height * metre, belt * metre, [actor.now - TICK], [Move()])
            actor.director.carriages.setdefault(actor.row, []).append(self._carriage)
        ride, last = self._carriage, self._carriage.moves[-1]
        step = Move(turn, to * metre - actor.place * cmath.rect(1, turn), height * metre - ride.floor - last.rise)
        ride.times.append(actor.now)
        ride.moves.append(step @ last)
        if actor.tick > actor.resume_tick:  # a kept take has been carried already
            movers.place[actor.row] = to * metre
            movers.heading[actor.row] += turn
        actor.orders.divert(actor.row, Order(), True)
        actor.orders.slopes.lift(actor.row, height * metre, actor.tick + 2)

    def set_down(self) -> None:
        if self._carriage:
            self._carriage.is_over, self._carriage = True, None

    def give_floor(self, corners: np.ndarray, height: float) -> None:
        ground, metre = self._actor.director.ground, self._metre
        found = ground.find(complex(corners.mean()) * metre, height * metre, 0.1 * metre)
        if found is None or abs(found - height * metre) > 0.005 * metre:
            ground.add(corners * metre, height * metre)


class CrowdRider(Rider):
    """The crowd steers it until it is led. Then it is moved from here, and the crowd goes round it."""

    def __init__(self, throng: Throng, row: int) -> None:
        self._throng, self._crowd, self._row = throng, throng.crowd, row
        self._led: tuple[complex, float] | None = None
        self._sent, self._speed, self._is_settled = math.inf + 0j, 0.0, False

    @property
    def place(self) -> complex:
        return self._led[0] if self._led else complex(self._crowd.place[self._row])

    @property
    def height(self) -> float:
        return self._led[1] if self._led else float(self._crowd.height[self._row])

    @property
    def is_settled(self) -> bool:
        return self._is_settled

    def go(self, place: complex, height: float, facing: complex = 0j, led: bool = True, passes: bool = False) -> None:
        crowd, row, way = self._crowd, self._row, place - self.place
        if not led:
            if self._led or abs(place - self._sent) > STRAYED or not crowd.going[row]:
                self._led, self._sent, crowd.held[row] = None, place, False
                crowd.send(row, [(place.real, place.imag, height)])
            return
        speed = self._speed if self._led else abs(crowd.velocity[row])
        is_there = abs(way) < THERE
        turn = float(wrap(cmath.phase(facing if is_there else way) - crowd.heading[row])) * bool(facing or not is_there)
        crowd.heading[row] += max(min(turn, TURN_RATE * TICK), -TURN_RATE * TICK)
        wanted = LED_PACE * WALK_SPEED * max(math.cos(turn), 0)
        wanted = wanted if passes else min(wanted, 2.5 * abs(way)) * (not is_there)
        self._speed = min(wanted, speed + SPEED_UP * TICK)
        self._is_settled = is_there and abs(turn) < FACES
        crowd.velocity[row] = cmath.rect(self._speed, cmath.phase(way))
        self._put(self.place + crowd.velocity[row] * TICK, self.height + 0.2 * (height - self.height))
        self._throng.carried[row] &= self._speed < 0.05

    def carry(self, to: complex, height: float, turn: float = 0.0, belt: complex = 0j) -> None:
        self._crowd.heading[self._row] += turn
        self._put(to, height)
        self._throng.carried[self._row] = True

    def set_down(self) -> None:
        self._throng.carried[self._row] = False

    def _put(self, place: complex, height: float) -> None:
        crowd, row = self._crowd, self._row
        self._led = crowd.place[row], crowd.height[row] = complex(place), height
        crowd.held[row], crowd.going[row] = True, False
