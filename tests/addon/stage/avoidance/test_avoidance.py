"""The cast goes round walls, things and each other."""

from functools import partial

import numpy as np
import pytest
from support.avoiding import (
    ARC,
    DOORWAY,
    FLOOR,
    SHOTS,
    TRAP,
    box,
    closest,
    crossing,
    flips,
    gap_to,
    places,
    shoot,
    slip,
    wall_gap,
)
from support.takes import perform, point, role, step, terrain

from personae.addon.mind.tree import Status
from personae.addon.stage.avoidance.system import Avoidance
from personae.addon.world.targets import Target


def check(director):
    for actor in director.actors:
        assert (actor.status, actor.warnings) == (Status.SUCCESS, [])
    assert closest(director) > 0.5
    assert wall_gap(director) > 0.22
    assert flips(director) < 8


@pytest.mark.parametrize("name", ["head on", "runners", "ring", "no floor", "trap", "trap run", "both ways", "queue"])
def test_everyone_gets_to_the_goal_without_touching_anything(name):
    director = SHOTS[name]()
    check(director)
    assert np.abs(places(director)[-1] - [goal.place[0] for goal in director.stage.targets.values()]).max() < 0.08


def test_several_with_one_goal_gather_round_it():
    director = SHOTS["one goal"]()
    check(director)
    assert np.abs(places(director)[-1] - 5).max() < 1.4


def test_a_curve_is_left_for_a_bystander_and_joined_again():
    director = SHOTS["curve"]()
    check(director)
    own = places(director)[:, 0]
    assert np.abs(np.abs(own[own.imag > 5] - 6j) - 6).max() < 0.05
    assert abs(own[-1] - ARC[-1]) < 0.05


@pytest.mark.parametrize("name", ["cart", "parked"])
def test_a_loose_thing_is_gone_round(name):
    director = SHOTS[name]()
    check(director)
    cart, own = director.stage.targets["Cart"], places(director)[:400, 0]
    assert gap_to(own - cart.place[:400], -cart.half, cart.half).min() > 0.25


def test_a_walk_with_no_goal_goes_round_and_keeps_its_heading():
    director = SHOTS["onward"]()
    assert wall_gap(director) > 0.3
    assert places(director)[-1, 0].real > 11
    assert abs(director.states[-1, 2, 0]) < 0.01


def test_an_unreachable_goal_names_the_break_and_fails_the_step():
    director = SHOTS["cell"]()
    assert director.actors[0].status is Status.FAILURE
    assert 'finds no way to "Goal 0". The way is broken at (' in director.actors[0].warnings[0]
    assert wall_gap(director) > 0.22


def test_one_who_stands_in_a_doorway_is_waited_for_and_then_warned_of():
    director = shoot(role(step("walk", "Goal"), at=1.45j), role(step("idle"), name="Bo", at=4.1 + 1.45j),
                     boxes=DOORWAY, Goal=point(8 + 1.45j))
    assert np.abs(np.diff(places(director)[:240])).min() > 0.8
    assert wall_gap(director) > 0.3
    assert "finds no room to pass" in director.actors[0].warnings[0]


def test_a_pin_is_met_on_a_detour_and_a_person_is_not_met_through_a_wall():
    director = shoot(role(step("walk", "Goal", end=11.0), at=3 + 0j), boxes=TRAP, Goal=point(7), seconds=9)
    assert abs(places(director)[329, 0] - 7) < 0.05
    director = shoot(role(step("walk", "Bo"), at=3.4 + 0j), role(step("idle"), name="Bo", at=4.9 + 0j), boxes=TRAP)
    check(director)
    assert places(director)[-1, 0].real > 4.4


def test_the_stairs_are_found_and_a_low_platform_is_stepped_onto():
    stairs = [(complex(2 + 0.3 * n, 3), complex(2.3 + 0.3 * n, 4.4), 0.17 * (n + 1)) for n in range(16)]
    upstairs = Target("point", np.array([9 + 0j]), height=np.array([2.72]))
    director = shoot(role(step("walk", "Up")), role(step("walk", "Dais"), name="Bo", at=-9j), Up=upstairs,
                     Dais=point(3.4 - 9j), boxes=[*stairs, (6.8 - 3j, 12 + 4.4j, 2.72, 2.5), (3 - 11j, 7 - 7j, 0.4)],
                     seconds=18)
    assert np.abs(places(director)[-1] - (9, 3.4 - 9j)).max() < 0.05
    assert director.slopes.heights == pytest.approx([2.72, 0.4], abs=1e-3)


def test_an_open_way_is_walked_exactly_as_without_avoidance():
    hills = terrain(lambda x, y: 0.5 * np.sin(x / 3) * np.cos(y / 4), *[np.linspace(-10, 10, 75)] * 2)
    for options in ({"boxes": [(2 + 1j, 3 + 2j)]}, {"floor": hills}):
        shots = [crossing((0, 5), seconds=3, systems=systems, **options) for systems in ((), (Avoidance,))]
        assert np.array_equal(shots[0].states, shots[1].states)


def test_a_character_far_away_changes_nobody_else():
    two = crossing((0, 6), (6, 0), seconds=4)
    three = crossing((0, 6), (6, 0), (25j, 6 + 25j), seconds=4)
    assert np.array_equal(two.states, three.states[..., :2])


def test_the_heedless_walk_straight_and_are_gone_round():
    director = crossing((0, 8), (8, 0), seconds=6, systems=(partial(Avoidance, heedless={"Walker 0"}),))
    assert not places(director)[:, 0].imag.any()
    assert closest(director) > 0.55


def test_feet_stay_planted_and_the_hips_smooth_while_swerving():
    takes = perform(role(step("walk", "East")), role(step("run", "West"), name="Bo", at=9 + 0j, heading=np.pi),
                    role(step("walk", "North"), name="Cy", at=3 - 3j, heading=np.pi / 2), seconds=8,
                    targets={"East": point(8), "West": point(-3), "North": point(3 + 4j)},
                    ground=np.concatenate([FLOOR, box(5 - 0.4j, 5.6 + 0.3j)]), systems=(Avoidance,))
    for take in takes:
        mean, worst = slip(take)
        assert mean < 0.01
        assert worst < 0.03
        assert np.abs(np.diff(take.hips, 2)).max() * 30**2 < 12
