"""Each wish, planned on the real stage."""

import numpy as np
import pytest
from support.avoiding import places, wall_gap
from support.learning import WALL, act, goal, outcomes, wish
from support.takes import point, role, step

from personae.addon.mind.learning.planner import Planner
from personae.addon.world.steering import TICK


def test_getting_near_goes_round_a_wall_and_then_the_tree_goes_on():
    director = act(role(goal(wish("near", "Ball")), step("stop"), at=-3 + 0j), Ball=point(3))
    director.boxes = [WALL]
    assert outcomes(director) == [True, True] and abs(places(director)[-1, 0] - 3) < 1
    assert wall_gap(director) > 0.2


def test_a_goal_out_of_reach_fails_at_its_time_limit():
    director = act(role(goal(wish("near", "Ball"), limit=2), at=-3 + 0j), seconds=2, Ball=point(9))
    ((tick, succeeded),) = director.actors[0].outcomes.values()
    assert not succeeded and tick * TICK == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(("speed", "escapes"), [(3, True), (0.05, False)])
def test_keeping_away_succeeds_by_lasting_and_fails_when_caught(speed, escapes):
    ann = role(goal(wish("away", "Ben", distance=1.5), limit=4, speed=speed), at=-3 + 0j)
    assert outcomes(act(ann, role(step("follow", "Ann"), name="Ben", at=-3 - 4j, heading=1.5), seconds=3)) == [escapes]


@pytest.mark.parametrize("depth", [0, 4])
def test_hiding_puts_the_wall_between(depth):
    ann = role(goal(wish("hide", "Eye"), wish("effort", weight=0.2), depth=depth, endless=True), at=-2 + 4j)
    end = places(act(ann, seconds=3, Eye=point(4)))[-1, 0]
    assert end.real < 0 and abs(end.imag * 3.8 / (4 - end.real)) < 2


def test_a_group_gathers():
    names, shared = "ABC", goal(wish("group", *"ABC", distance=2), depth=0, endless=True)
    director = act(*(role(shared, name=name, at=at) for name, at in zip(names, (4, -4, 5j), strict=True)), boxes=(),
                   seconds=4)
    end = places(director)[-1]
    assert np.abs(end - end.mean()).max() < 1.5


def test_saving_effort_slows_it():
    def top_speed(weight):
        ann = role(goal(wish("near", "Ball"), wish("effort", weight=weight)))
        return act(ann, boxes=(), seconds=1, Ball=point(20)).states[:, 3, 0].max()

    assert top_speed(0) > 2.5 and 0.5 < top_speed(1.5) < 1.5


def test_those_who_act_on_impulse_never_search(monkeypatch):
    monkeypatch.delattr(Planner, "priorities")
    assert outcomes(act(role(goal(wish("near", "Ball"), depth=0), at=-3 + 1j), Ball=point(3))) == [True]
