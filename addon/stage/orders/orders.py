"""What each character's legs and eyes are doing, as arrays, and the wish to steering that follows on each tick."""

from dataclasses import fields, replace

import numpy as np

from ...body.arrays import some
from ...body.rotation import wrap
from ...motion.gait import WALK_SPEED
from ...world.slopes import Slopes
from ...world.steering import SHUFFLE_GAIN, TICK, Movers, Wish
from ..whereabouts import Whereabouts
from .curves import along_curves
from .order import NOWHERE, Order
from .pace import STANDING, speed_for

# Reference metres and seconds.
ARRIVED = 0.012
CLOSE = 0.07  # no step is taken, and no turn made, for less than this
SETTLED = 0.25  # rad/s, below which a turn is over
FACING = np.radians(3)
BEHIND = np.radians(125)  # a gaze lets go of what is further round than this
SHUFFLE, BACKWARD, SIDEWAYS = 0.5, 0.65, 0.34  # m/s: the usual pace of a shuffle, and the most that the feet manage


class Orders:
    target: np.ndarray
    point: np.ndarray
    to_point: np.ndarray
    on_curve: np.ndarray
    along: np.ndarray
    curve_end: np.ndarray
    gap: np.ndarray
    bearing: np.ndarray
    cruise: np.ndarray
    eases: np.ndarray
    exit_speed: np.ndarray
    deadline: np.ndarray
    following: np.ndarray
    running: np.ndarray
    shuffling: np.ndarray
    height: np.ndarray

    def __init__(self, movers: Movers, world: Whereabouts, slopes: Slopes) -> None:
        self.movers, self.world, self.slopes = movers, world, slopes
        count = len(movers.place)
        for column in fields(Order):
            setattr(self, column.name, np.full(count, column.default))
        self._arrived, self._close = ARRIVED * movers.size, CLOSE * movers.size
        self._slow, self._settled = STANDING * movers.unit_speed, SETTLED / movers.tempo
        self.look = np.full(count, NOWHERE)
        self.alarm = np.zeros(count)  # a character need not be asked before this time, unless it arrives or faces
        self._held_until, self._held_at = np.zeros(count), np.zeros(count, complex)
        self.pace, self.space = np.ones((2, count))  # what feelings make of its usual speed, and of its personal space
        self.gaze, self.attention = np.zeros((2, count))
        self.arrived, self.facing = np.zeros((2, count), bool)  # the legs have done as told; the body faces the look
        # Avoidance keeps these up to date. A detour aims at `via`, from which it is `beyond_via` to the goal.
        self.detouring, self.via = np.zeros(count, bool), np.zeros(count, complex)
        self.bend_speed, self.safe_speed = np.full((2, count), np.inf)
        self.beyond_via, self.veer = np.zeros((2, count))
        self.keep_off, self.leeway = np.zeros((2, count))  # from a goal that is taken, and to stray from a curve
        # Transit keeps these. One who is `led` goes straight, and one who is `halted` stands and keeps its order.
        self.diverted, self.led, self.halted, self.reached = np.zeros((4, count), bool)
        self.shelved: dict[int, Order] = {}  # what each diverted row was told, and goes back to

    def give(self, row: int, order: Order) -> None:
        if self.diverted[row]:
            self.shelved[row] = order
        else:
            self._write(row, order)

    def set_height(self, row: int, height: float) -> None:
        self.give(row, replace(self.told(row), height=height))

    def told(self, row: int) -> Order:
        return self.shelved.get(row) or Order(**{each.name: getattr(self, each.name)[row].item()
                                                 for each in fields(Order)})

    def divert(self, row: int, order: Order, led: bool) -> None:
        """Until `resume`, its own order waits, and so does not arrive. `reached` tells of this one."""
        if not self.diverted[row]:
            self.shelved[row], self.diverted[row], self.arrived[row] = self.told(row), True, False
        self._write(row, order)
        self.led[row] = led
        if led:
            self.detouring[row], self.keep_off[row], self.safe_speed[row] = False, 0, np.inf

    def resume(self, row: int) -> None:
        if self.diverted[row]:
            self.diverted[row] = self.led[row] = self.detouring[row] = False
            self._write(row, self.shelved.pop(row))

    def _write(self, row: int, order: Order) -> None:
        for column in fields(Order):
            getattr(self, column.name)[row] = getattr(order, column.name)
        if order.shuffling or not order.cruise:
            self.detouring[row], self.keep_off[row] = False, 0

    def hold(self, row: int, until: float, at: complex) -> None:
        """Puts off this row's orders, as while it sits or climbs. Meanwhile it only shuffles to `at`."""
        self._held_until[row], self._held_at[row] = until, at

    def walking(self, tick: int) -> np.ndarray:
        """Who is told to walk or run somewhere, or just on."""
        return (self.cruise > 0) & ~self.shuffling & (self._held_until <= tick * TICK) & ~self.led & ~self.halted

    def way(self) -> tuple[np.ndarray, np.ndarray]:
        """From each to the point that it aims at, and how far it has to go."""
        aim, room, _, _ = self._way()
        return aim, room

    def _way(self) -> tuple[np.ndarray, np.ndarray, np.ndarray | float, np.ndarray]:
        """Also the speed that the coming bend allows, and how far along its curve each has come."""
        movers, world, aimed = self.movers, self.world, self.target != NOWHERE
        aim = np.where(aimed, world.place[self.target], self.point) - movers.place
        room = np.abs(aim)
        if some(world.half[self.target]):
            room = np.where(aimed, world.distance(movers.place, self.target), room)
        room -= self.gap
        bend_speed: np.ndarray | float = np.inf
        along = self.along
        if some(onward := ~(aimed | self.to_point | self.on_curve)):
            heading = np.where(np.isnan(self.bearing), movers.heading, self.bearing)
            aim, room = np.where(onward, np.exp(1j * heading), aim), np.where(onward, np.inf, room)
        if some(self.on_curve):
            aim, room, bend_speed, along = along_curves(self, aim, room)
        if some(self.detouring):
            aim = np.where(self.detouring, self.via - movers.place, aim)
            room = np.where(self.detouring, np.abs(aim) + self.beyond_via, room)
            bend_speed = np.where(self.detouring, self.bend_speed, bend_speed)
        return aim, room, bend_speed, along

    def wish(self, tick: int) -> Wish:
        """What nobody is doing is not worked out: a tick's cost is in the number of array operations."""
        movers, count = self.movers, len(self.target)
        held = (self._held_until > tick * TICK) | self.halted
        free = ~held
        going = ((self.target != NOWHERE) | self.to_point | self.on_curve | self.detouring) & free
        # A heading that was asked for is reached the way round that was asked for, however far that is.
        turning, to_turn = ~np.isnan(self.bearing) & free, np.zeros(count)
        if some(turning):
            asked = self.bearing - movers.heading
            to_turn[turning] = np.where(self.shuffling, wrap(asked), np.minimum(np.maximum(asked, -3.0), 3.0))[turning]
        if some(going) or some(self.cruise) or some(self.on_curve) or some(np.isfinite(self.deadline)):
            speed, room, orbit = self._go(tick, going, to_turn)
            speed[held | self.shuffling] = 0
        else:
            speed, room, orbit = np.zeros(count), np.full(count, np.inf), np.full(count, np.inf)
        if some(self.veer):
            to_turn += self.veer * self.walking(tick)
        to_shuffle = np.zeros(count, complex)
        if some(held | self.shuffling):
            to_shuffle = np.where(held, (self._held_at - movers.place) * ~self.halted,
                                  (self.point - movers.place) * self.shuffling)

        slow = movers.speed + np.abs(movers.shuffle) < self._slow
        settled = slow & (np.abs(movers.turn) < self._settled)
        self.reached = self._is_there(tick, room, slow) & going
        if some(in_place := settled & free & ~going):
            self.reached |= in_place & (np.abs(to_turn) < FACING) & (np.abs(to_shuffle) < self._arrived)
        self.arrived = self.reached & ~self.diverted
        if some(self.look != NOWHERE) or some(self.attention):
            to_turn = self._look(to_turn, free=free & ~(going | turning), settled=settled)
            self.facing |= held & (self.attention > 0.95)
        if some(self.exit_speed):
            room[self.exit_speed > 0] = np.inf
        return Wish(movers.heading + to_turn, speed, orbit, room, self.running,
                    self._shuffle(to_shuffle, held) if some(to_shuffle) else to_shuffle)

    def _go(self, tick: int, going: np.ndarray, to_turn: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each one's speed, how far it may go, and how far off the point is that it must not circle.

        `to_turn` is overwritten for those who steer for a point.
        """
        movers, world = self.movers, self.world
        aim, room, bend_speed, self.along = self._way()
        room = np.where(going, np.maximum(room - self.keep_off, 0.0), np.inf)
        distance = np.abs(aim)
        steers = going & (distance > self._close)
        np.copyto(to_turn, wrap(np.arctan2(aim.imag, aim.real) - movers.heading), where=steers)
        # So close that it no longer steers, all that is left is to draw level with the goal.
        if some(levelling := going ^ steers):
            level = np.maximum((aim * np.exp(-1j * movers.heading)).real, 0.0)
            room = np.where(levelling & (room <= self._close), np.minimum(room, level), room)
        receding = np.zeros(len(room))
        if some(velocity := world.velocity[self.target] * (self.target != NOWHERE)):
            receding = (velocity / np.where(distance > 0, aim / np.maximum(distance, 1e-9), 1)).real
            # Two who close on each other share the room between them. Whoever stands already gets half.
            closing = np.where(self.target < len(room), np.maximum(-receding, 0.0), 0.0)
            own = np.maximum(movers.speed, closing) + 1e-9
            room, receding = room * own / (own + closing), np.maximum(receding, 0.0)
        speed = np.minimum(speed_for(self, room, receding, tick * TICK), np.minimum(bend_speed, self.safe_speed))
        if some(self.on_curve):  # a point that runs ahead along a curve is harder to circle
            distance = np.where(self.on_curve, np.minimum(room, 2.0 * distance), distance)
        return speed, room, np.where(steers, distance, np.inf)

    def _is_there(self, tick: int, room: np.ndarray, slow: np.ndarray) -> np.ndarray:
        there = (room < np.maximum(self._arrived, 1.5 * TICK * self.exit_speed)) | ((room < self._close) & slow)
        if some(self.following):
            there &= ~self.following | ((tick >= self.world.rests_from[self.target]) & slow)
        return there

    def _shuffle(self, way: np.ndarray, held: np.ndarray) -> np.ndarray:
        movers, distance = self.movers, np.abs(way)
        direction = way / np.maximum(distance, 1e-9)
        own = direction * np.exp(-1j * movers.heading)
        strain = np.hypot(own.real / np.where(own.real < 0, BACKWARD, WALK_SPEED), own.imag / SIDEWAYS)
        speed = np.where((self.cruise > 0) & ~held, self.cruise / movers.unit_speed, SHUFFLE)
        left = distance / movers.size
        stoppable = np.minimum(np.sqrt(1.4 * SHUFFLE_GAIN * left), 7 * left)
        return direction * movers.unit_speed * np.min([speed, stoppable, 1 / np.maximum(strain, 1e-9)], axis=0)

    def _look(self, to_turn: np.ndarray, free: np.ndarray, settled: np.ndarray) -> np.ndarray:
        """Turns the gaze to what each looks at, and the whole body where the legs are free."""
        movers = self.movers
        offset = self.world.place[self.look] - movers.place
        looking = (self.look != NOWHERE) & (np.abs(offset) > self._close)
        off_course = np.where(looking, wrap(np.angle(offset) - movers.heading), 0)
        self.facing = free & settled & (np.abs(off_course) < FACING)
        kept = looking & (free | (np.abs(off_course) < BEHIND))
        response = 1 - np.exp(-TICK / (0.08 * movers.tempo))
        self.gaze += (np.minimum(np.maximum(off_course, -1.4), 1.4) * kept - self.gaze) * response
        self.attention += (kept - self.attention) * response
        return np.where(free & looking, off_course, to_turn)
