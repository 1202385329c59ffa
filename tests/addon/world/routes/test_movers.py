import numpy as np
import pytest
from support.sets import box, city, floor, stairs, walkable

from personae.addon.world.routes.route import Link, Unreachable


def names(world, route):
    return [world.places[each].name for each in route.places]


def test_wheelchairs_take_the_ramp_or_a_lift_and_never_the_stairs():
    parts = [(floor(-5, 0, 0, 12), "Low", "floor"), (floor(6, 0, 11, 12, 1), "High", "floor"),
             (stairs(0, 0, 6, 2, 0, 1, 6), "Steps", "stairs"), (floor(0, 10, 6, 12, 0, 1), "Ramp", "ramp")]
    world, ends = walkable(*parts), ((-2, 1, 0), (8, 1, 1))
    assert names(world, world.route(*ends)) == ["Low", "Steps", "High"]
    assert names(world, world.route(*ends, "wheelchair")) == ["Low", "Ramp", "High"]
    world = walkable(*parts[:3])
    with pytest.raises(Unreachable, match='the stairs "Steps", which is not for wheelchairs'):
        world.route(*ends, "wheelchair")
    world.add_link(lift := Link((-1, 5, 0), (7, 5, 1), 30, "lift"))
    route = world.route(*ends, "wheelchair", fastest=True)
    assert route.links == [(1, lift)] and route.seconds == pytest.approx(30 + 2 * np.sqrt(17), abs=0.01)
    assert not world.route(*ends, fastest=True).links


def test_the_fastest_way_goes_round_a_slow_lawn_and_a_via_point_is_passed():
    world = walkable((floor(-9, -9, 9, 9), "Park", "park"), (floor(-3, -2, 3, 2), "Lawn", "lawn", {"speed": 0.3}))
    ends = (-6, 0, 0), (6, 0, 0)
    assert world.route(*ends).seconds == pytest.approx((6 + 6 / 0.3) / 1.34)
    assert world.route(*ends, fastest=True).seconds == pytest.approx((6 + 2 * np.sqrt(13)) / 1.34, abs=0.05)
    assert world.route(*ends, via=[(0, 8, 0)]).length == pytest.approx(20)


@pytest.mark.parametrize("mover", ["bicycle", "car", "bus"])
def test_vehicles_keep_to_the_direction_of_their_lanes(mover):
    world = walkable(*city(3))
    points = world.random_points(40, np.random.default_rng(0), mover, world.named("junction"))
    for route in world.routes(points[:20], points[20:], mover):
        for start, end in zip(route.points, route.points[1:], strict=False):
            passed = [world.places[each] for each in world.place_at(np.linspace(start, end, 30))]
            way = complex(*(end - start)[:2])
            assert all(mover in place.users and (way * np.conj(place.direction)).real >= -0.3 * abs(way)
                       for place in passed)


@pytest.mark.parametrize(("between", "words"), [
    ([], 'gap of 2 m between the room "A" and the room "B"'),
    ([floor(4, 1, 6, 1.3)], "narrower than the 0.5 m"),
    ([floor(4, 0, 6, 4), box(4.9, -1, 5.1, 5, 0, 3)], "A wall or an obstacle closes"),
    ([(floor(4, 0, 6, 4), "Gate", "room", {"direction": -1})], "one-way"),
])
def test_an_unreachable_goal_names_the_break(between, words):
    world = walkable((floor(0, 0, 4, 4), "A", "room"), (floor(6, 0, 10, 4), "B", "room"), *between)
    with pytest.raises(Unreachable, match=words):
        world.route((1, 1, 0), (9, 1, 0))


def test_random_points_fall_by_area():
    world = walkable((floor(0, 0, 30, 30), "Big", "park"), (floor(30, 0, 40, 30), "Small", "park"))
    points = world.random_points(4000, np.random.default_rng(0))
    assert (points[:, 0] > 30).mean() == pytest.approx(9.75 / 39.5, abs=0.025)


def test_no_random_point_falls_inside_a_kiosk():
    world = walkable((floor(-5, -5, 5, 5), "Park", "park"), box(-2, -2, 2, 2, 0, 3))
    assert np.abs(world.random_points(300, np.random.default_rng(0))).max(axis=1).min() > 2
