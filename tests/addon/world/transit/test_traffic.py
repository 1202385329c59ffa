"""Traffic in a grid of streets, without a scene."""

import bpy  # noqa: F401  (it brings mathutils)
import numpy as np
import pytest
from support import sets

from personae.addon.body.plane import raised
from personae.addon.world.steering import TICK
from personae.addon.world.transit.box import Box, Piece
from personae.addon.world.transit.machinery import Equipment, Machinery, Parked
from personae.addon.world.transit.riders import People

SECONDS = 40
NOBODY = People(*(np.zeros(0, kind) for kind in (complex, float, float, complex)))


def machinery_of(starts, seconds, walkable):
    boxes = [Box(place, way, 2.1 + 0.87j, 0, 1.4) for place, way in starts]
    cars = [Parked(Piece(str(nth), box, box.centre), "car", 11) for nth, box in enumerate(boxes)]
    return Machinery(walkable, Equipment(vehicles=cars), seconds, 0), boxes


def city(has_lanes):
    return sets.walkable(*(part[:3] if isinstance(part, tuple) and not has_lanes else part for part in sets.city(2)))


def test_cars_follow_each_other_round_at_a_dead_end():
    machinery, _ = machinery_of([(complex(x, 48.25), -1 + 0j) for x in (12, 18, 24)], 15, city(False))
    for tick in range(round(15 / TICK)):
        machinery.step(tick, NOBODY)
    assert min(vehicle.along for vehicle in machinery.traffic.vehicles) > 35


def test_nobody_walks_into_a_car_that_waits_for_another():
    machinery, _ = machinery_of([(20 + 43.75j, 1 + 0j)], 1, city(True))
    # One stands before it, one comes at its side, and one passes behind it.
    places = np.array([23.5 + 43.75j, 20 + 42j, 16 + 42j])
    waiting = machinery.step(0, People(places, np.zeros(3), np.array([np.pi, 1.57, 1.57]), np.array([0, 1.2j, 1.2j])))
    assert waiting.tolist() == [False, True, False] and machinery.traffic.vehicles[0].speed == 0


@pytest.mark.parametrize("has_lanes", [True, False])
def test_cars_keep_to_the_road_and_never_meet(has_lanes):
    walkable = city(has_lanes)
    starts = [(complex(x, 43.75), 1 + 0j) for x in (12, 28, 62)] + [(complex(x, 48.25), -1 + 0j) for x in (62, 78)]
    starts += [(complex(48.25, y), 1j) for y in (15, 28)] + [(complex(43.75, 70), -1j)]
    machinery, boxes = machinery_of(starts, SECONDS, walkable)
    for tick in range(round(SECONDS / TICK)):
        machinery.step(tick, NOBODY)
    moves = machinery.moves(np.arange(0, SECONDS, 0.2))
    now = [[Box(complex(*(each @ (box.centre.real, box.centre.imag, 0, 1))[:2]), box.axis * complex(*each[:2, 0]),
                box.half, 0, 0) for each in moves[str(nth)]] for nth, box in enumerate(boxes)]
    places = np.array([[box.centre for box in track] for track in now])
    kinds = {walkable.places[each].kind for each in walkable.place_at(raised(places, 0 * places.real).reshape(-1, 3))}
    assert not machinery.notes and kinds <= {"road", "junction", "crosswalk"}
    passed = walkable.place_at(raised(places, 0 * places.real).reshape(-1, 3))
    ways = np.array([box.axis for track in now for box in track])
    assert (np.array([walkable.places[each].direction for each in passed]) / ways).real.min() > -0.5
    assert np.abs(np.diff(places))[:, len(places[0]) // 2:].sum(axis=1).min() > 15  # none is stuck
    for first, second, frame in zip(*np.nonzero(np.abs(places[:, None] - places) < 5), strict=True):
        assert first == second or now[first][frame].away(now[second][frame].corners).min() > 0
