"""Short versions of benchmarks/crowd_trials.py, and the crowd's interface."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import crowds, sets
from support.avoiding import slip
from support.crowds import Trial, fence, points, scatter
from support.takes import Take, adult

from personae.addon.body.body import forward_kinematics
from personae.addon.body.plane import nearest_to_zero
from personae.addon.motion.gait import Scale
from personae.addon.motion.locomotion import plan_locomotion
from personae.addon.motion.pose import pose
from personae.addon.world.avoidance.crowd import STEP, Crowd
from personae.addon.world.avoidance.tracks import Recorder
from personae.addon.world.avoidance.walls import WallGrid, segments_of


def check(trial):
    assert trial.all_arrived
    assert trial.overlapping() < 0.001
    assert trial.through_walls() == 0


@pytest.mark.parametrize(("density", "measured"), [(0.53, 1.36), (1.61, 0.99), (3.1, 0.32)])
def test_speed_falls_with_density_as_in_the_juelich_corridor(density, measured):
    speed, trial = crowds.corridor(density, seconds=8)
    assert abs(speed - measured) < 0.25
    assert trial.overlapping() < 0.001


def test_the_flow_through_a_bottleneck_is_as_measured():
    flow, trial = crowds.bottleneck(1.0, 30)
    assert 1.3 < flow < 2.1
    check(trial)


def test_rimea_1_and_6():
    assert 26 < crowds.rimea_1().passing(40)[0] < 34
    check(crowds.rimea_6())


def test_lanes_form_in_counterflow_without_jitter():
    before, after, trial = crowds.counterflow(100)
    assert before < 0.2 < 0.5 < after
    check(trial)
    rate, flips = trial.turning()
    assert rate < 15
    assert flips < 0.3


def test_neither_a_ring_nor_two_streams_at_a_door_lock_up():
    check(crowds.circle(16, 4.0))
    check(crowds.doorway(16, 0.9))


def test_two_who_meet_head_on_veer_early_and_hardly_slow():
    trial = Trial([0, 12], [], [[12], [0]], 12, speed=1.3)
    apart = trial.place[:, 1] - trial.place[:, 0]
    assert abs(apart[np.argmax(apart.real < 3)].imag) > 0.3
    assert np.abs(apart).min() > 0.55
    assert trial.seconds < 12 / 1.3 + 0.3


def test_people_and_walls_on_another_floor_change_nothing():
    alone = Crowd([(0, 0, 0)])
    stacked = Crowd([(0, 0, 0), (5, 0.1, 2.6)], fence(3 - 2j, 3 + 2j, height=2.6))
    for crowd in (alone, stacked):
        crowd.send(0, [(8, 0, 0)])
        Recorder(crowd).run(5)
    assert stacked.place[0] == alone.place[0]
    assert alone.place[0].real > 5.5


def test_groups_stay_together_in_an_oncoming_crowd():
    chance = np.random.default_rng(1)
    places = np.r_[[0, 0.6j, 1.2j, 3j, 3.6j], scatter(20, 8 - 2j, 20 + 5j, chance)]
    group = np.r_[0, 0, 0, 1, 1, np.full(20, -1)]
    speed = np.r_[1.0, 1.35, 1.7, 1.6, 1.1, np.full(20, 1.3)]
    trial = Trial(places, [], np.where(group < 0, places - 20, places + 16)[:, None], 14, speed, group=group)
    assert trial.place[-1, :5].real.min() > 10
    for members in (trial.place[:, :3], trial.place[:, 3:5]):
        assert np.abs(members[:, :, None] - members[:, None]).max() < 2.5


def test_one_who_wants_more_space_passes_wider():
    gaps = [np.abs(np.diff(Trial([0, 8], [], [[8], [0]], 5, 1.3, space=space).place)).min() for space in (0.1, 0.6)]
    assert gaps[1] > gaps[0] + 0.25


def test_the_held_stand_firm_the_removed_are_not_there_and_those_put_back_walk_on():
    crowd = Crowd([(0, 0, 0), (2, 0, 0), (0, 5, 0), (2, 5, 0)])
    crowd.send([0, 1, 2], [(4, 0, 0), (2, -3, 0), (4, 5, 0)])
    crowd.held[1] = True
    crowd.remove([3])
    tracks = Recorder(crowd).run(6).tracks()
    assert (tracks.place[:, 1] == 2).all()
    assert np.abs(tracks.place[:, 0] - 2).min() > 0.44
    assert np.abs(tracks.place[:, 2].imag - 5).max() < 1e-3
    crowd.held[1] = False
    crowd.put(3, (9, 9, 3))
    crowd.send(3, [(11, 9, 3)], leave=True)
    Recorder(crowd).run(4)
    assert np.abs(crowd.place[:3] - (4, 2 - 3j, 4 + 5j)).max() < 0.15
    assert not crowd.present[3]


def test_nobody_and_a_heap_on_one_spot_with_one_goal_are_no_trouble():
    assert Recorder(Crowd([])).run(1).tracks().place.shape == (13, 0)
    trial = Trial(np.zeros(8), [], [[4]] * 8, 20, leave=False)
    assert trial.all_arrived
    assert (np.abs(trial.place[-1, :, None] - trial.place[-1]) + np.eye(8)).min() > 0.4


def test_a_crowd_follows_real_routes_round_obstacles_and_upstairs():
    surface = sets.walkable(sets.floor(-8, -6, 14, 6), sets.box(-3, -2, -2, 3, top=2),
                            sets.stairs(1, -1, 6, 1, 0, 2.8, 16), sets.box(6, -4, 12, 4, 2.6, 2.8))
    starts = points(scatter(16, -7 - 3j, -4 + 3j, np.random.default_rng(0)))
    crowd = Crowd(starts, segments_of(surface.walls()),
                  floor=lambda place, near: surface.heights(np.c_[place.real, place.imag, near]))
    crowd.send(np.arange(16), [route.points[1:] for route in surface.routes(starts, (10, 3, 2.8))], leave=True)
    Recorder(crowd).run(32)
    assert not crowd.present.any()
    assert crowd.height == pytest.approx(2.8, abs=0.01)


def test_feet_stay_planted_on_a_track_through_a_jam():
    tracks, body = crowds.bottleneck(0.9, 16)[1].tracks, adult()
    row = int(tracks.present.sum(axis=0).argmax())
    seconds = tracks.present[:, row].sum() * STEP - 1
    locomotion = plan_locomotion(body, Scale.of(body, 1.0), tracks.track(row), seconds, 0.0, None, 0, [], [])
    times = np.arange(0, seconds, 1 / 30)
    poses = pose(locomotion, times)
    take = Take(SimpleNamespace(role=SimpleNamespace(body=body)), 30, times, poses, *forward_kinematics(body, poses))
    mean, worst = slip(take)
    assert mean < 0.01
    assert worst < 0.03


def test_the_grid_finds_exactly_the_walls_within_reach():
    chance = np.random.default_rng(0)
    ends, places = chance.uniform(-8, 8, (30, 2, 2)) @ (1, 1j), chance.uniform(-9, 9, (300, 2)) @ (1, 1j)
    near, found = WallGrid(points(ends)).near(places, np.zeros(300)), np.ones(300)
    np.minimum.at(found, near.who, np.abs(nearest_to_zero(near.start, near.along)))
    dense = np.linspace(ends[:, 0], ends[:, 1], 400).ravel()
    assert found == pytest.approx(np.minimum(np.abs(places[:, None] - dense).min(axis=1), 1), abs=0.03)
