"""Escalators and moving walkways."""

import math

import numpy as np

from ...body.easing import smoothstep
from ...errors import Refusal
from ..routes.route import Link
from ..steering import TICK
from .box import Box, Piece, levels_at, shifted
from .riders import Doing, Fixture, People, Queue, Ride, Rider, link

TREAD = 0.4
OUTSIDE = 0.8  # metres from its ends to where people wait, and to where they are let go
HEADWAY = 1.1  # metres between two riders
RAMP = 0.3  # metres before and after a comb, in which the body takes on or loses the speed of the steps


class Escalator(Fixture):
    def __init__(self, name: str, box: Box, triangles: np.ndarray, steps: list[Piece], speed: float,
                 reverse: bool) -> None:
        """It runs up, unless in `reverse`. Its course is the tops of its `steps`, or else that of its middle line."""
        box, self._name, self._steps, self._speed = box.lengthwise, name, steps, speed
        if len(steps) > 1:
            along = np.array([box.own(step.box.centre).real for step in steps])
            tops, along = np.array([step.box.high for step in steps])[along.argsort()], np.sort(along)
            self._tread = float(np.ptp(along)) / (len(steps) - 1)
        else:
            self._tread = TREAD
            along = np.arange(TREAD / 2 - box.half.real, box.half.real, TREAD)
            tops = np.array([max(levels_at(triangles, box.at(each)), default=np.nan) for each in along])
            along, tops = along[np.isfinite(tops)], tops[np.isfinite(tops)]
        if len(along) < 2 or np.ptp(along) < 1.5:
            raise Refusal(f'The escalator "{name}" has under 2 m to stand on. Give it steps or a ramp along its middle')
        way = -1 if (tops[-1] < tops[0] - 0.01) != reverse else 1
        along, self._tops = (way * along)[::way], tops[::way]
        self._box, self._comb = box.turned(way), along[0] - self._tread / 2
        self._marks, self._length = along - self._comb, float(np.ptp(along)) + self._tread
        self._queue = Queue(self._at(-OUTSIDE), self._tops[0], self._box.axis)
        self.queues, self._now, self._free_at = [self._queue], 0.0, 0.0

    def rides(self, size: float) -> dict[Link, Ride]:
        ends = [(self._queue.head, self._tops[0]), (self._at(self._length + OUTSIDE), self._tops[-1])]
        # People like to be carried: it counts for less than its length, and so beats the stairs beside it.
        return {link(ends, 0.6 * self._length / self._speed, "escalator", self._name, size, step_free=False,
                     length=0.6 * self._length): self._ride}

    def barred(self) -> list[np.ndarray]:
        box, half = self._box, complex(self._tread / 2, self._box.half.imag)
        return [Box(self._at(mark), box.axis, half, 0, 0).sheet(top)
                for mark, top in zip(self._marks, self._tops, strict=True)]

    def step(self, now: float, people: People) -> None:
        self._now = now

    def moves(self, seconds: np.ndarray) -> dict[str, np.ndarray]:
        moves = {}
        for step in self._steps if len(self._steps) > 1 else ():
            start = self._along(step.box.centre)
            along = (start + self._speed * seconds) % self._length
            moves[step.name] = shifted((along - start) * self._box.axis, self._top(along) - step.box.high)
        return moves

    def _at(self, along: float) -> complex:
        return complex(self._box.at(self._comb + along))

    def _along(self, place: complex) -> float:
        return float(self._box.own(place).real - self._comb)

    def _top(self, along: np.ndarray | float) -> np.ndarray:
        return np.interp(along, self._marks, self._tops)

    def _ride(self, rider: Rider) -> Doing:
        axis, speed, length = self._box.axis, self._speed, self._length
        try:
            yield from self._queue.wait(rider, lambda: self._now >= self._free_at)
            rider.is_committed, self._free_at = True, math.inf
            yield from rider.pass_by(self._at(-0.3), self._tops[0])
        finally:
            self._queue.leave(rider)
        self._free_at = self._now + HEADWAY / speed
        tread = (self._marks[0] + speed * self._now) % self._tread  # the one that has just come out
        while (along := self._along(rider.place)) < length + OUTSIDE - 0.3:
            tread += speed * TICK
            share = smoothstep(along / RAMP, -1.5, 0.5) * smoothstep((length - along) / RAMP, -0.5, 1.5)
            height = float(self._top(tread))
            rider.carry(rider.place + share * speed * TICK * axis, height, belt=speed * axis)
            if tread < length - 0.7:
                rider.go(self._at(tread), height, axis)
            else:
                rider.go(self._at(length + OUTSIDE), height, passes=True)
            yield
        rider.set_down()
