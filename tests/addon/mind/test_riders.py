"""Gestures beside a walk, as acted."""

import numpy as np
import pytest
from support.takes import perform, point, role, step

from personae.addon.body.skeleton import INDEX
from personae.addon.mind.tree import Parallel


def beside(*children):
    return Parallel(tree="Tree", name="Parallel", children=children)


def ended(take, motion):
    return [tick / 30 for key, (tick, ok) in take.part.history.outcomes.items() if f"/{motion} " in key and ok]


def raised(take, side):
    return take.joints[:, INDEX[f"hand.{side}"], 2] > take.joints[:, INDEX[f"upper_arm.{side}"], 2]


@pytest.mark.parametrize("gesture", [step("wave"), step("wave", times=14), step("talk")], ids=["short", "long", "held"])
def test_a_walk_flows_into_a_run_with_a_gesture_riding_along(gesture):
    take = perform(role(beside(step("walk", "A"), gesture), step("run", "B")), seconds=8,
                   targets={"A": point(4), "B": point(14)})
    assert take.speed[np.abs(take.hips - 4) < 1].min() > 1.0
    assert take.part.warnings == []


def test_a_gesture_that_outlasts_its_walk_is_finished_and_then_gives_way():
    take = perform(role(beside(step("walk", "A"), step("wave", times=14)), step("run", "B"), step("clap")), seconds=11,
                   targets={"A": point(2), "B": point(6)})
    assert ended(take, "run") < ended(take, "wave") < ended(take, "clap")
    assert ended(take, "wave")[0] > 5 and take.part.warnings == []


def test_with_no_walk_to_follow_a_parallel_waits_for_its_gesture():
    take = perform(role(beside(step("walk", "A"), step("wave", times=14))), seconds=8, targets={"A": point(2)})
    assert raised(take, "R")[150] and take.speed[150] < 0.1


def test_two_waves_take_a_hand_each():
    take = perform(role(beside(step("wave"), step("wave", side="right"), step("idle"))), seconds=2)
    assert raised(take, "L")[30] and raised(take, "R")[30]
