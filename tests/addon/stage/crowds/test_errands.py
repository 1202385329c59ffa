from functools import partial

import numpy as np
from support.sets import city, floor, walkable
from support.takes import point

from personae.addon.stage.crowds.area import spread, usual_places
from personae.addon.stage.crowds.plan import CrowdOrder, CrowdPlan
from personae.addon.stage.crowds.system import Crowds
from personae.addon.stage.crowds.trails import AWAY
from personae.addon.stage.crowds.understudy import with_understudy
from personae.addon.stage.director import Director
from personae.addon.stage.places.system import Places
from personae.addon.stage.stage import Stage
from personae.addon.world.routes.route import Link


def direct(world, count, seconds, where=(), targets=None, **options):
    marks, headings, parties = spread(world, count, 0.3, usual_places(world, where), np.zeros((0, 3)),
                                      np.random.default_rng(1))
    plan = CrowdPlan("Crowd", 1, np.zeros(3), 14, [], marks, headings, parties, np.full(count, 1.3), **options)
    systems = partial(Places, world, ()), partial(Crowds, [plan])
    return Director(with_understudy(Stage([], seconds, targets or {}, systems=systems)))


def trails_of(director):
    list(director.run())
    return director.system(Crowds).trails(0, int(6 * director.stage.seconds))


def test_errands_keep_to_where_people_may_walk():
    world = walkable(*city(2))
    points = trails_of(direct(world, 150, 15)).points
    places = world.place_at(points.reshape(-1, 3))
    kinds = [world.places[place].kind if place >= 0 else "none" for place in places]
    assert set(kinds) == {"sidewalk", "crosswalk", "park"}
    assert np.median(np.linalg.norm(points[-1] - points[0], axis=1)) > 8


def test_orders_gather_a_crowd_and_scatter_it():
    orders = CrowdOrder(0, "GO", "Busker"), CrowdOrder(13, "FLEE", "Busker")
    director = direct(walkable(floor(-12, -12, 12, 12)), 40, 21, targets={"Busker": point(0)}, orders=orders)
    away = np.linalg.norm(trails_of(director).points, axis=2)
    assert away[6 * 13].max() < 4.5 and away[6 * 13].min() > 0.7
    assert np.median(away[-1]) > 9


def test_a_ride_takes_members_over_a_gap():
    world = walkable((floor(0, 0, 8, 6), "Quay", "square"), (floor(30, 0, 38, 6), "Island", "square"))
    world.add_link(Link((7.5, 3, 0), (30.5, 3, 0), 1, "ferry"))
    director = direct(world, 4, 12, where=["Quay"], goals=("Island",))
    throng, aboard = director.system(Crowds).throng, []

    def board(rows, _link):
        throng.crowd.remove(rows)
        aboard.extend(rows)

    def land(crowd):
        if aboard and crowd.steps % 12 == 11:
            crowd.put(row := aboard.pop(), (30.5, 3, 0))
            throng.go_on(row)

    throng.rides["ferry"] = board
    throng.brains.append(land)
    trails = trails_of(director)
    assert (trails.state == AWAY).any(axis=0).all() and (trails.points[-1, :, 0] > 30).all()
