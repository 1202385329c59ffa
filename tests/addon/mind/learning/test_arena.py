import numpy as np
import pytest

from personae.addon.mind.learning.arena import BERTH, RANGE, Arena
from personae.addon.mind.learning.goal import BEAT
from personae.addon.mind.learning.model import advance
from personae.addon.mind.learning.troupe import State, Troupe
from personae.addon.world.steering import TICK, Movers, Wish

FENCE = np.array([[-5 - 5j, 5 - 5j], [5 - 5j, 5 + 5j], [5 + 5j, -5 + 5j], [-5 + 5j, -5 - 5j], [-3j, 3j]])


@pytest.fixture(scope="module")
def arena():
    return Arena(FENCE, FENCE[-1:], np.array([-2 + 0j]))


def bodies(arena, count):
    return Troupe(arena, 1.0, np.arange(count), np.full(count, None), *np.tile([[1], [1], [0.25], [0], [0]], count))


def test_rays_stop_a_berth_before_a_wall(arena):
    free = arena.free(arena.cells(np.array([-3 + 0j, -3 + 4j])), np.zeros(2))
    assert free == pytest.approx([3 - BERTH, RANGE], abs=0.3)


def test_a_way_leads_round_the_end_of_a_wall(arena):
    start, ends = np.full(2, -3 + 1j), np.array([3 + 1j, -3 - 4j])
    assert arena.walk(start, ends) == pytest.approx([2 * np.hypot(3, 2.3), 5], abs=0.45)
    assert np.angle(arena.way(start, ends)) == pytest.approx([np.arctan2(2.3, 3), -np.pi / 2], abs=0.3)


def test_only_screens_hide(arena):
    assert arena.sees(np.array([3 + 0j, -3 + 4j, -9 + 0j]), np.full(3, -3 + 0j)).tolist() == [False, True, True]


def test_no_one_gets_through_a_fence_however_they_press(arena):
    rng, troupe = np.random.default_rng(0), bodies(arena, 3)
    state = State(arena.spots(-2, 600, rng).reshape(3, -1), *np.zeros((2, 3, 200), np.float32))
    bearing = np.tile(rng.uniform(-3.2, 3.2, 200), (3, 1))
    for _ in range(120):
        state = advance(troupe, state, bearing, np.full((3, 200), 3.0))
    assert max(np.abs(state.place.real).max(), np.abs(state.place.imag).max()) < 5


@pytest.mark.parametrize(("speed", "bearing"), [(1.2, 0), (1.2, 1.5), (3, 0), (3, 1), (3, 2.4)])
def test_the_model_keeps_close_to_the_real_steering(speed, bearing):
    troupe = bodies(Arena(FENCE[:0], FENCE[:0], np.zeros(1, complex)), 1)
    state, movers = State.of(*np.zeros((3, 1))), Movers(np.zeros(1, complex), np.zeros(1), np.ones(1), np.ones(1))
    for beat in range(10):
        way, far = np.array([bearing * (beat > 4)], float), np.array([np.inf])
        state = advance(troupe, state, way[None], np.array([[speed]]))
        for _ in range(round(BEAT / TICK)):
            movers.advance(Wish(way, np.array([speed]), np.array([RANGE]), far, np.array([speed > 2]), np.zeros(1)))
    assert abs(state.place[0, 0] - movers.place[0]) < 0.1 * speed * 10 * BEAT
