import cmath
from itertools import permutations

import numpy as np
import pytest
from support.props import boxed, paths
from support.takes import adult, perform, point, role, step

from personae.addon.body.skeleton import INDEX
from personae.addon.mind.tree import Parallel, Wait
from personae.addon.stage.orders.order import Order
from personae.addon.stage.system import System
from personae.addon.world.targets import Target


def wait(seconds):
    return Wait(tree="Tree", name="Wait", seconds=seconds)


def clasps(one, other):
    """The times at which two right wrists come within a hand's length, and stay so for a second."""
    near = np.linalg.norm(one.joints[:, INDEX["hand.R"]] - other.joints[:, INDEX["hand.R"]], axis=1) < 0.18
    edges = one.times[np.flatnonzero(np.diff(np.r_[False, near[:-1], False]))].reshape(-1, 2)
    return [start for start, end in edges if end - start > 1]


def succeeded(take):
    return [success for _, success in take.part.history.outcomes.values()]


@pytest.mark.parametrize("own_steps", [(), (wait(30),), (step("handshake", "Ann"),),
                                       (wait(2), step("handshake", "Ann"))])
def test_an_idle_or_willing_partner_shakes_hands_once(own_steps):
    ann, ben = perform(role(step("handshake", "Ben")), role(*own_steps, name="Ben", at=1 + 1j), seconds=10, fps=10)
    assert len(clasps(ann, ben)) == 1
    assert succeeded(ann) == [True]
    assert not ann.part.warnings + ben.part.warnings


def test_a_walker_who_joins_in_goes_on_afterwards_and_round_the_other():
    ann, ben = perform(role(step("handshake", "Ben")),
                       role(step("walk", "Goal"), name="Ben", at=4 + 0j, heading=np.pi, joins_in=True),
                       targets={"Goal": point(-2 + 0j)}, seconds=14)
    assert len(clasps(ann, ben)) == 1
    assert abs(ben.hips[-1] + 2) < 0.1
    assert np.abs(ann.hips - ben.hips).min() > 0.55


@pytest.mark.parametrize("between", [1.1, 0.7 + 0.2j])
def test_two_do_not_shake_hands_through_a_third(between):
    ann, ben, cy = perform(role(step("handshake", "Ben")), role(name="Ben", at=1.8 + 0j, heading=np.pi),
                           role(name="Cy", at=between + 0j), seconds=10, fps=10)
    (clasp,) = clasps(ann, ben)
    assert np.abs(ann.hips - cy.hips).min() > 0.45
    assert abs(complex(*ann.joints[round(10 * clasp) + 5, INDEX["hand.R"], :2]) - between) > 0.45


def test_one_who_has_been_given_a_box_is_passed_clear_of_it():
    target, box = boxed("Box", (0.6, 0, 0.1), (0.2, 0.2, 0.2))
    ann, ben, _ = perform(role(step("pick_up", "Box"), step("give", "Ben"), step("handshake", "Cy")),
                          role(name="Ben", at=1.4 + 0j, heading=np.pi), role(name="Cy", at=3.6 + 0j, heading=np.pi),
                          targets={"Box": target}, props={"Box": box}, seconds=13, fps=10)
    abreast = np.flatnonzero(ann.hips.real > ben.hips.real)[0]
    assert abs(ann.hips - ben.hips)[abreast] > 0.85


def test_nobody_steps_back_into_one_who_stands_behind():
    ann, _, cy = perform(role(step("handshake", "Ben")), role(name="Ben", at=0.9 + 0j, heading=np.pi),
                         role(name="Cy", at=-0.8 + 0j), seconds=7, fps=5)
    assert succeeded(ann) == [True]
    assert np.abs(ann.hips - cy.hips).min() > 0.72


def test_a_busy_partner_is_waited_for_and_then_named():
    ann, ben = perform(role(step("handshake", "Ben")), role(step("walk"), name="Ben", at=2 + 0j), seconds=7)
    assert 'waited 5 s for "Ben", who is busy with "walk None". Turn on Joins In' in ann.part.warnings[0]
    assert ben.speed[60:].min() > 1


def test_a_partner_who_walks_away_to_a_mark_is_waited_for():
    ann, ben = perform(role(step("handshake", "Ben")), role(step("walk", "Mark"), name="Ben", at=2 + 0j),
                       targets={"Mark": point(10 + 0j)}, seconds=18, fps=10)
    assert succeeded(ann) == succeeded(ben) == [True]


def test_a_partner_who_is_busy_for_a_moment_joins_afterwards():
    ann, ben = perform(role(step("handshake", "Ben")), role(step("wave"), name="Ben", at=1 + 0j), seconds=9)
    assert succeeded(ann) == succeeded(ben) == [True]
    assert len(clasps(ann, ben)) == 1


@pytest.mark.parametrize(("target", "reason"), [
    ("Locked", '"Locked", who is locked'), ("Post", 'a character, which "Post" is not'), (None, "a second character")])
def test_what_cannot_join_fails_the_step_with_the_reason(target, reason):
    targets = {"Locked": Target("person", np.array([2 + 0j]), size=1.0), "Post": point(1j)}
    assert reason in perform(role(step("handshake", target)), targets=targets, seconds=1).part.warnings[0]


def test_a_ring_of_three_all_shake_hands_whatever_the_casts_order():
    names = "Ann", "Ben", "Cy"
    roles = [role(step("handshake", names[(index + 1) % 3], times=2), name=name, at=cmath.rect(0.8, 2.1 * index),
                  body=adult(0.9 + 0.1 * index)) for index, name in enumerate(names)]
    first, *others = (
        {take.part.role.name: take for take in perform(*cast, seconds=22, fps=10)}
        for cast in list(permutations(roles))[::5])
    for index, name in enumerate(names):
        assert succeeded(first[name]) == [True]
        assert len(clasps(first[name], first[names[index - 1]])) == 1
        for other in others:
            np.testing.assert_allclose(other[name].joints, first[name].joints, atol=1e-9)


@pytest.mark.parametrize("seconds", [0.02, 2.5])
@pytest.mark.parametrize("mutual", [False, True])
def test_a_cancelled_step_frees_the_partner(seconds, mutual):
    cut_short = Parallel(tree="Tree", name="Both", until="first", children=(step("handshake", "Ben"), wait(seconds)))
    own = step("handshake", "Ann") if mutual else step("walk", "Goal")
    _, ben = perform(role(cut_short), role(own, name="Ben", at=2 + 0j, heading=np.pi, joins_in=True),
                     targets={"Goal": point(2 + 2j)}, seconds=8, fps=5)
    assert succeeded(ben) == [not mutual]
    assert not mutual or 'broken off by "Ann"' in ben.part.warnings[0]
    assert ben.joints[-1, INDEX["hand.R"], 2] < 0.95


@pytest.mark.parametrize("at", [0j, -0.9 + 0j])
def test_those_who_start_close_find_their_distance(at):
    ann, ben = perform(role(step("handshake")), role(name="Ben", at=at), seconds=8, fps=10)
    (began,) = clasps(ann, ben)
    assert 0.7 < abs(ann.hips - ben.hips)[int(10 * began) + 8] < 1.1


def test_a_load_falls_when_its_step_is_cut_short():
    target, crate = boxed("Crate", (0, 0, 0.2), (1, 0.4, 0.4))
    cut_short = Parallel(tree="Tree", name="Both", until="first", children=(step("carry_together", "Ben"), wait(3.5)))
    takes = perform(role(cut_short, at=-0.87 + 0j), role(name="Ben", at=0.87 + 0j, heading=np.pi), seconds=6, fps=5,
                    targets={"Crate": target}, props={"Crate": crate})
    heights = paths([take.part for take in takes], takes[0].times)["Crate"].position[:, 2]
    assert heights.max() > 0.7
    assert heights[-1] == pytest.approx(0.2, abs=0.01)


def test_a_handshake_with_both_hands_full_names_the_load():
    target, prop = boxed("Box", (0.6, 0, 0.15), (0.3, 0.3, 0.3))
    ann, _ = perform(role(step("pick_up", "Box"), step("handshake", "Ben")), role(name="Ben", at=1 + 1.5j),
                     targets={"Box": target}, props={"Box": prop}, seconds=9, fps=5)
    assert 'of "Ann", which holds "Box". Have that put down' in ann.part.warnings[0]


class LeadsAside(System):
    """As transit does with one who must go round a vehicle."""

    def __init__(self, director):
        self.orders = director.orders

    def sense(self, tick):
        if tick == 1:
            self.orders.divert(1, Order(point=2 + 1j, to_point=True, cruise=1.0), led=False)
        elif tick == 30:
            self.orders.resume(1)


@pytest.mark.parametrize("stop", ["handshake", "reach"])
def test_a_walker_who_is_stopped_while_led_aside_keeps_its_own_goal(stop):
    asks = [step("handshake", "Ben", start=0.3)] * (stop == "handshake")
    beside = [step("reach", "Knob", start=0.3)] * (stop == "reach")
    tree = Parallel(tree="Tree", name="Both", children=(step("walk", "Goal"), *beside))
    knob = Target("point", np.array([2.5 + 1.5j]), height=np.array([1.1]))
    _, ben = perform(role(*asks), role(tree, name="Ben", at=2 + 0j, joins_in=True), seconds=14, fps=2,
                     targets={"Goal": point(4 - 1j), "Knob": knob}, systems=(LeadsAside,))
    assert abs(ben.hips[-1] - (4 - 1j)) < 0.1


def test_a_walk_that_is_called_off_during_a_handshake_is_not_taken_up_again():
    sent = Parallel(tree="Tree", name="Race", until="first", children=(step("walk", "Goal", inflictor="Ben"), wait(2)))
    ann, ben, _ = perform(role(wait(0.3), step("handshake", "Ben")), role(name="Ben", at=2 + 0j, joins_in=True),
                          role(sent, name="Cy", at=9j), targets={"Goal": point(2 - 9j)}, seconds=11, fps=2)
    assert succeeded(ann) == [True]
    assert abs(ben.hips[-1] - 2) < 2
    assert ben.part.actor.legs is None
