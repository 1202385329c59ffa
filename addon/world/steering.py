"""Moves a whole cast over the ground, as bodies that go where they face and take time to speed up, slow and turn.

Arrays have an entry for each character, in the world's units. The constants are for the reference body.
"""

from dataclasses import dataclass

import numpy as np

from ..body.arrays import some
from ..body.rotation import wrap

TICK = 1 / 30  # seconds, whatever the scene's frame rate

SPEED_UP = 1.5, 2.7  # m/s², walking and running
SLOW_DOWN = 1.3, 2.6
HARDEST_BRAKE = 1.35  # times SLOW_DOWN
CORNERING = 1.9, 3.2  # m/s² sideways
TURN_RATE = 1.95  # rad/s, which is what two feet can step round in
TURN_GAIN = 4.5  # rad/s for each radian still to turn
TURN_LAG = 0.07
TURNING_PACE = np.array([(0.35, 1.0, 1.6), (1, 0.55, 0)])  # radians still to turn, and the share of its speed it keeps
BREAK_INTO_RUN, FALL_INTO_WALK = 2.15, 1.85  # m/s; people change gait near a Froude number of 0.7
SLOWEST_JOG = 1.0
GAIT_CHANGE = 0.55  # seconds
SHUFFLE_GAIN = 1.1  # m/s²


@dataclass(frozen=True, eq=False)
class Wish:
    bearing: np.ndarray  # the way to face and go
    speed: np.ndarray
    aim_distance: np.ndarray  # to the point that gives the bearing, which must not be circled
    room: np.ndarray  # how far it may go
    running: np.ndarray  # asked to run, however slowly
    shuffle: np.ndarray  # a velocity that takes no heed of the heading


class Movers:
    def __init__(self, place: np.ndarray, heading: np.ndarray, size: np.ndarray, tempo: np.ndarray) -> None:
        self.place, self.heading, self.size, self.tempo = place, heading, size, tempo
        self.speed, self.turn, self.run = np.zeros((3, len(place)))
        self.shuffle = np.zeros(len(place), complex)
        self.unit_speed = size / tempo
        self._unit_acceleration = size / tempo**2
        self._turn_response = 1 - np.exp(-TICK / (TURN_LAG * tempo))
        self._turn_rate, self._turn_gain = TURN_RATE / tempo, TURN_GAIN / tempo
        self._walking_limits = {pair: pair[0] * self._unit_acceleration for pair in (SPEED_UP, SLOW_DOWN, CORNERING)}

    @property
    def velocity(self) -> np.ndarray:
        return self.speed * np.exp(1j * self.heading) + self.shuffle

    def limit(self, walking_and_running: tuple[float, float]) -> np.ndarray:
        """SPEED_UP, SLOW_DOWN or CORNERING, for each one's size and gait."""
        if not some(self.run):
            return self._walking_limits[walking_and_running]
        walking, running = walking_and_running
        return (walking + (running - walking) * self.run) * self._unit_acceleration

    def advance(self, wish: Wish) -> None:
        error, cornering = wrap(wish.bearing - self.heading), self.limit(CORNERING)
        most_turn = np.minimum(self._turn_rate, cornering / np.maximum(self.speed, 1e-9))
        turn = np.minimum(np.maximum(self._turn_gain * error, -most_turn), most_turn)
        self.turn += (turn - self.turn) * self._turn_response
        self.heading += self.turn * TICK
        if some(wish.speed) or some(self.speed) or some(self.run):
            self._travel(wish, np.abs(error), cornering)
        if some(wish.shuffle) or some(self.shuffle):
            lacking, most = wish.shuffle - self.shuffle, SHUFFLE_GAIN * self._unit_acceleration * TICK
            self.shuffle += lacking * (most / np.maximum(np.abs(lacking), most))
            self.place += self.shuffle * TICK

    def _travel(self, wish: Wish, astray: np.ndarray, cornering: np.ndarray) -> None:
        # Slow down to turn, and enough that the turning circle passes well inside the aim.
        radius = 0.5 * wish.aim_distance / (2.0 * np.sin(np.minimum(astray, np.pi / 2)) + 1e-9)
        speed = wish.speed * np.interp(astray, *TURNING_PACE)
        speed = np.minimum(speed, np.minimum(radius * TURN_RATE / self.tempo, np.sqrt(radius * cornering)))
        pace = self.speed / self.unit_speed
        gathering = np.minimum(0.05 + pace / 0.12, 1.0)  # the weight must shift before the first step
        gain = self.limit(SPEED_UP) * gathering * TICK
        # Rather than overshoot, a walker digs in as hard as a runner can.
        needed = np.minimum(self.speed**2 / (2.0 * wish.room + 1e-9), SLOW_DOWN[1] * self._unit_acceleration)
        loss = np.maximum(self.limit(SLOW_DOWN), needed) * HARDEST_BRAKE * TICK
        self.speed = np.maximum(np.minimum(np.minimum(speed, wish.room / TICK), self.speed + gain), self.speed - loss)
        self.place += self.speed * TICK * np.exp(1j * self.heading)
        if some(wish.running) or some(self.run) or some(pace > BREAK_INTO_RUN):
            self._change_gait(wish.running, pace, slowing=speed < self.speed)

    def _change_gait(self, running: np.ndarray, pace: np.ndarray, slowing: np.ndarray) -> None:
        too_fast_to_walk = pace > BREAK_INTO_RUN + (FALL_INTO_WALK - BREAK_INTO_RUN) * self.run
        jogging = running & (pace > SLOWEST_JOG * np.where(slowing, 1.7, 0.6))
        change = TICK / (GAIT_CHANGE * self.tempo)
        self.run = np.minimum(np.maximum(self.run + np.where(too_fast_to_walk | jogging, change, -change), 0.0), 1.0)
