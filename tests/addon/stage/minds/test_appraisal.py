from functools import partial

import numpy as np
import pytest
from support.sets import box
from support.takes import point, role, step

from personae.addon.mind.feelings import Temperament
from personae.addon.stage.director import Director
from personae.addon.stage.minds import appraisal
from personae.addon.stage.stage import Stage
from personae.addon.world.steering import TICK
from personae.addon.world.targets import Target


def felt(*roles, seconds=4, ground=(), **targets):
    systems = (partial(appraisal.Appraisal, {}),)
    director = Director(Stage(list(roles), seconds, targets, np.reshape(ground, (-1, 3, 3)), systems=systems))
    while director.tick < seconds / TICK:
        director.step()
    return director.feelings


def standing(name="Ann", at=0j, heading=0.0, **feelings):
    return role(step("idle"), name=name, at=at, heading=heading, temperament=Temperament.of(**feelings))


def ball(speed, miss=0.0, height=1.0):
    places = -2 * speed + speed * np.arange(200) * TICK + 1j * miss
    return Target("solid", places, np.zeros(200), np.full(200, height), 0.1, 0.1 + 0.1j)


def causes(feelings, row=0):
    return {(stir.emotion, stir.cause) for stir in feelings.stirs if stir.row == row}


def test_walking_and_waving_side_by_side_stir_nothing():
    steps = step("walk", "There"), step("wave")
    assert felt(role(*steps), role(*steps, name="Bob", at=1j), seconds=7, There=point(3)).is_still


def test_something_fast_coming_at_one_frightens_the_neurotic_most():
    steady, neurotic = (felt(standing(neuroticism=trait), Ball=ball(8)) for trait in (0.1, 0.9))
    assert 0.2 < steady.level(0, "fear") < neurotic.level(0, "fear") - 0.2
    assert ("fear", "Ball was coming fast") in causes(steady)
    assert neurotic.record(0)[:29].max() < 0.001  # it is more than a second away


@pytest.mark.parametrize("harmless", [ball(1), ball(8, miss=1.5), ball(8, height=4)])
def test_what_is_slow_or_wide_or_high_is_no_threat(harmless):
    assert felt(standing(), Ball=harmless).is_still


def test_an_angry_neighbour_threatens_whom_it_faces():
    feelings = felt(standing("Ann", 1.2), standing("Bob", -1.2), standing("Cy", anger=0.9))
    assert feelings.level(0, "fear") > 0.5 and feelings.level(1, "fear") < 0.15  # caught from Ann
    assert ("fear", "Cy was angry and close") in causes(feelings)


def test_emotion_is_caught_nearby_and_dies_down():
    feelings = felt(standing("Ann", 1), standing("Bob", 5), standing("Cy", happiness=0.9), seconds=40)
    near, far, source = (feelings.record(row)[:, 0] for row in range(3))
    assert 0.3 < near.max() < 0.6 and far.max() < 0.001 and near[-1] < 0.15
    assert (np.diff(source) <= 0).all()  # nothing comes back
    assert ("happiness", "it was catching from Cy") in causes(feelings)


def test_lasting_causes_are_rates(monkeypatch):
    ends = []
    for ticks in (1, 8):
        monkeypatch.setattr(appraisal, "NEIGHBOURS_EVERY", ticks)
        ends.append(felt(standing("Ann", 1.2), standing("Cy", anger=0.9), seconds=2.4).levels[0])
    assert ends[0].max() > 0.4 and ends[1] == pytest.approx(ends[0], abs=0.02)


def test_a_crowd_feels_the_same_by_either_search_for_neighbours(monkeypatch):
    chance = np.random.default_rng(3)
    crowd = [standing(f"P{n}", complex(*chance.uniform(0, 8, 2)), anger=chance.random()) for n in range(20)]
    tried = felt(*crowd, seconds=0.5).levels
    monkeypatch.setattr(appraisal, "MOST_PAIRS_TRIED", 0)
    assert felt(*crowd, seconds=0.5).levels == pytest.approx(tried) and tried[:, 3].max() > 0.1


def test_failure_and_a_scolding_sadden():
    failing = felt(role(step("no_such_motion")), seconds=1)
    assert failing.level(0, "sadness") > 0.2 and causes(failing) == {("sadness", "no_such_motion failed")}
    scolded = felt(standing("Ann", 1.5), role(step("scold", "Ann"), name="Bob"), seconds=6)
    assert ("sadness", "Bob scolded them") in causes(scolded)


@pytest.mark.parametrize(("top", "is_felt"), [(2.5, False), (0.5, True)])
def test_a_wall_stops_threats_and_neighbours_emotions(top, is_felt):
    def fear(*roles, **targets):
        return felt(*roles, seconds=1.7, ground=box(-0.9, -5, -0.7, 5, top=top), **targets).level(0, "fear")

    assert (fear(standing(), Ball=ball(8)) > 0.1) == is_felt
    for feeling in ("fear", "anger"):
        assert (fear(standing(), standing("Bob", -1.5 + 0j, **{feeling: 0.9})) > 0.1) == is_felt
    # A fainter neighbour on this side is not drowned by the one behind the wall.
    assert fear(standing(), standing("Bob", -1.1 + 0j, fear=0.95), standing("Cy", 1 + 0j, fear=0.6)) > 0.1
