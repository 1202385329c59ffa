import numpy as np
import pytest
from support.sets import box, floor, prism, quad, stairs, walkable

from personae.addon.world.routes.route import Unreachable
from personae.addon.world.surface import walls

FLOOR, WEST, EAST = floor(-10, -10, 10, 10), (-5, 0, 0), (5, 0, 0)


def test_a_plain_floor_is_known_without_building_anything():
    for world in walkable(), walkable(FLOOR), walkable(box(-9, -9, 9, 9, -0.2, 0)):
        assert world.is_plain and "floors" not in vars(world)
        assert world.route(WEST, EAST).length == pytest.approx(10)
    assert not walkable(FLOOR, box(0, 0, 1, 1)).is_plain


def test_walls_have_the_floor_on_their_left_and_say_what_they_are():
    found = walkable(FLOOR, box(-1, -1, 1, 1)).walls()
    way = found.end - found.start
    inward = (found.start + found.end) / 2 + 0.1j * way / np.abs(way)
    solid, rim, top = found.kind == walls.SOLID, found.kind == walls.EDGE, found.kind == walls.DROP
    assert (solid.sum(), rim.sum(), top.sum()) == (4, 4, 4)
    assert np.abs(inward[solid]) == pytest.approx(1.1) and np.abs(inward[rim]) == pytest.approx(9.9)
    assert found.low[top] == pytest.approx(1) and found.high[solid] == pytest.approx(0)
    assert found.start[found.after] == pytest.approx(found.end)
    assert sorted(walkable(box(-1, -1, 1, 1)).walls().kind) == [walls.SOLID] * 4 + [walls.DROP] * 4


@pytest.mark.parametrize("floored", [True, False])
@pytest.mark.parametrize(("thing", "in_the_way"), [
    (box(-1, -1, 1, 1), True),
    (box(-1, -1, 1, 1, -1, 5)[:8], True),  # no top and no bottom
    (box(-1, -1, 1, 1, 0, 3)[:, ::-1], True),  # inside out
    (quad((0, -1, 0), (0, 1, 0), (0, 1, 2), (0, -1, 2)), True),  # no thickness
    (quad((0, -1, -3), (0, 1, -3), (4, 1, 12), (4, -1, 12)), True),  # leaning, and sunk
    (floor(-1, -1, 1, 1, 0.75), True),  # a table top
    (box(-1, -1, 1, 1, 1.2, 1.3), True),  # a bar at chest height
    (box(-1, -1, 1, 1, 2, 3), False),  # a lintel
    (box(-1, -1, 1, 1, 0, 0.15), False),  # a kerb
])
def test_what_is_in_the_way(thing, in_the_way, floored):
    route = walkable(thing, *[FLOOR] * floored).route(WEST, EAST)
    assert np.abs(route.points[:, 1]).max() == pytest.approx(1.25 * in_the_way, abs=0.03)


@pytest.mark.parametrize("flight", [
    stairs(-3, 4, 2, 6, 0, 3, 18),
    np.concatenate([box(-3 + i / 3.6, 4, -2.68 + i / 3.6, 6, (i + 1) / 6 - 0.04, (i + 1) / 6) for i in range(18)]),
    floor(-3, 4, 2, 6, 0, 3),
    floor(-5.5, 4, 2, 6, -1.5, 3),
], ids=["solid", "open treads", "ramp", "sunken ramp"])
def test_the_way_to_the_floor_above_is_up_the_stairs(flight):
    world = walkable(FLOOR, flight, box(2, -10, 10, 10, 2.8, 3))
    route = world.route(EAST, (5, 0, 3))
    assert route.points[:, 0].min() < -2.4 and route.points[[0, -1], 2] == pytest.approx((0, 3))
    assert 17 < route.length < 20
    assert world.heights([(5, 0, 0.1), (5, 0, 3.1), (-0.4, 5, 1.6)]) == pytest.approx((0, 3, 1.6), abs=0.1)
    with pytest.raises(Unreachable, match=r"(step too high|too steep) for wheelchairs"):
        world.route(EAST, (5, 0, 3), "wheelchair")


@pytest.mark.parametrize("seed", range(5))
def test_cracks_overlaps_and_uneven_tiles_are_forgiven(seed):
    rng = np.random.default_rng(seed)
    tiles = [(prism(np.array([0, 2, 2 + 2j, 2j]) + complex(2 * i, 2 * j) + rng.uniform(-0.04, 0.04, (4, 2)) @ (1, 1j),
                    -0.1, rng.uniform(0, 0.03)), f"{i} {j}", "sidewalk") for i in range(5) for j in range(5)]
    world = walkable(*tiles)
    ends = rng.uniform(0.5, 9.5, (2, 40, 3)) * (1, 1, 0)
    assert [route.length for route in world.routes(*ends)] == pytest.approx(np.linalg.norm(ends[0] - ends[1], axis=1))


def test_a_detailed_set_is_simplified_and_keeps_its_poles_and_hills():
    x, y = np.meshgrid(np.linspace(-10, 10, 120), np.linspace(-10, 10, 120), indexing="ij")
    grid = np.stack([x, y, 0.5 * np.sin(x / 2) * np.cos(y / 3)], axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    hills = np.concatenate([np.stack(three, axis=2).reshape(-1, 3, 3) for three in ((a, b, c), (a, c, d))])
    world = walkable(hills, prism(0.03 * np.exp(2j * np.pi * np.arange(64) / 64), -1, 3))
    route = world.route(WEST, EAST)
    assert len(world.floors.tag) < 15_000
    assert 0.2 < np.abs(route.points[:, 1]).max() < 0.35
    assert route.points[-1, 2] == pytest.approx(0.5 * np.sin(2.5), abs=0.03)
