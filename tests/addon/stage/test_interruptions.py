"""Motions that are cut short by the next step, and ways that lead off what was climbed."""

import numpy as np
import pytest
from support.props import boxed
from support.takes import adult, perform, point, role, step, terrain

from personae.addon.body.skeleton import INDEX

FLOOR = terrain(lambda x, y: 0 * x, (-30.0, 30.0))


def slid(take, levels=(0,)):
    """The furthest that a foot slides in one contact with the ground."""
    ways = []
    for side in "LR":
        sole = take.sole(side)
        down = np.abs(sole[..., 2].min(axis=1)[:, None] - levels).min(axis=1) < 0.005
        moves = np.linalg.norm(np.diff(sole[..., :2], axis=0), axis=2).min(axis=1) * (down[1:] & down[:-1])
        ways.append(np.bincount(np.cumsum(~down[1:]), moves).max())
    return max(ways)


def test_a_walk_does_not_change_the_crouch_before_it():
    target, prop = boxed("It", (0.5, -0.15, 0.05), (0.1, 0.1, 0.1))
    scene = {"seconds": 4, "targets": {"It": target, "Goal": point(-5)}, "props": {"It": prop}}
    whole = perform(role(step("pick_up", "It")), **scene)
    lowest = int(whole.joints[:, INDEX["hand.R"], 2].argmin())
    assert whole.poses.hips[lowest, 2] < 0.7
    cut = perform(role(step("pick_up", "It"), step("walk", "Goal", start=(lowest + 4) / 30)), **scene)
    assert np.abs(cut.joints - whole.joints)[:lowest + 1, INDEX["hand.R"]].max() < 0.02


@pytest.mark.parametrize(("motion", "then"), [("kick", "wave"), ("kick", "walk"), ("throw", "kick")])
def test_shifted_feet_step_back_one_at_a_time(motion, then):
    for time in (0.4, 0.65, 0.9, 1.15, 1.5, 1.8):
        take = perform(role(step(motion), step(then, start=time)), seconds=time + 1.5, fps=60)
        assert slid(take) < 0.03, time
        assert np.minimum(*(take.sole(side)[..., 2].min(axis=1) for side in "LR")).max() < 0.03, time


@pytest.mark.parametrize(("height", "size", "goal", "ground"), [
    (1.0, 1.0, 3 + 0j, {"ground": FLOOR}), (1.0, 1.0, -0.5 + 0.5j, {}), (1.3, 1.0, 2.8 + 1.5j, {"ground": FLOOR}),
    (0.6, 0.6, 1.2 - 1.6j, {}), (0.3, 1.0, 3 + 0j, {})])
def test_a_walk_gets_down_from_what_was_climbed(height, size, goal, ground):
    target, prop = boxed("It", (1.2, 0, height / 2), (1, 1, height), "fixed")
    take = perform(role(step("climb", "It"), step("walk", "Goal"), body=adult(size)), seconds=13,
                   targets={"It": target, "Goal": point(goal)}, props={"It": prop}, **ground)
    soles = np.concatenate([take.sole(side) for side in "LR"], axis=1)
    on_top = int((soles[..., 2].min(axis=1) > height - 0.01).argmax())
    assert on_top
    assert abs(take.hips[-1] - goal) < 0.06
    assert abs(soles[-1, :, 2].min()) < 0.005
    assert soles[..., 2].min() > -0.01
    assert slid(take, (0, height)) < 0.03
    inside = np.minimum(0.5 - np.abs(soles[..., :2] - (1.2, 0)).max(axis=2), height - soles[..., 2])
    assert inside[on_top:].max() < 0.02
    # No faster than a free fall from a hand's breadth higher.
    assert -np.diff(take.poses.hips[:, 2]).min() * 30 < np.sqrt(2 * 9.8 * (height + 0.1))
