"""Passengers who are led mind nobody, so their ways alone must keep them apart."""

import numpy as np
import pytest

from personae.addon.world.steering import TICK
from personae.addon.world.transit.box import Box
from personae.addon.world.transit.cabins import Cabin, Standing, Stop
from personae.addon.world.transit.riders import Queue, Rider

LIFT = 1 + 1j, [Standing(complex(x, y), 1) for x in (-0.6, 0, 0.6) for y in (0.55, -0.55)]
BUS = 5 + 1.25j, [Standing(complex(x, y), 1) for x in (1.2, -1.2, 1.9, -1.9, 2.6, -2.6) for y in (0.7, -0.7)]


class Straight(Rider):
    place, height, is_settled = 0j, 0.0, False

    def go(self, place, height, facing=0j, led=True, passes=False):
        way = place - self.place
        self.place += way / max(abs(way), 1e-9) * TICK * (1 if passes else min(1, 2.5 * abs(way)))
        self.is_settled = abs(way) < 0.09

    def carry(self, to, height, turn=0.0, belt=0j):
        self.place = to

    def set_down(self):
        pass


@pytest.mark.parametrize(("cabin", "ways_out"), [(LIFT, (1, 1)), (LIFT, (-1, 1)), (LIFT, (1, -1)), (BUS, (1j, 1j))])
def test_passengers_get_in_and_out_without_touching(cabin, ways_out):
    half, places = cabin
    cabin = Cabin(Box(0j, 1, half, 0, 2), places)
    doors = [complex(out.real * half.real, out.imag * half.imag) for out in ways_out]
    start, end = (Stop(Queue(door + out * (0.9 + 0.75j), 0, -out), door + out * (1.3 - 0.3j))
                  for door, out in zip(doors, ways_out, strict=True))
    waiting, riding, gaps = [Straight() for _ in places], {}, []

    def service():
        yield from cabin.call(start, doors[0], ways_out[0], lambda: bool(waiting))
        yield from cabin.call(end, doors[1], ways_out[1], lambda: False)

    for _ in service():
        if waiting and cabin.takes_in(start):
            rider = waiting.pop()
            rider.place, riding[rider] = start.queue.head, cabin.ride(rider, start, end)
        riding = {rider: ride for rider, ride in riding.items() if next(ride, "over") is None}
        at = np.array([rider.place for rider in riding])
        gaps.append((np.abs(at[:, None] - at) + 9 * np.eye(len(at))).min(initial=9))
    assert not waiting and not cabin.bound_for and min(gaps) > 0.4  # a body is as wide
