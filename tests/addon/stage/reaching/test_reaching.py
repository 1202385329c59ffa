import numpy as np
import pytest
from support.takes import adult, perform, role, step, terrain

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX
from personae.addon.motion.landmarks import grip_point
from personae.addon.world.targets import Target


def reach_for(points, size=1.0, seconds=7.0, **options):
    points = np.atleast_2d(points)
    target = Target("point", points[:, :2] @ (1, 1j), np.zeros(len(points)), points[:, 2])
    take = perform(role(step("reach", "It"), body=adult(size)), targets={"It": target}, seconds=seconds, **options)
    hand = INDEX["hand.R"]
    grip = take.joints[:, hand] + rotation.rotate(take.turns[:, hand], grip_point(take.part.role.body, "R"))
    return take, np.linalg.norm(grip - points[:len(grip)], axis=1)


def table(x0, x1, y0, y1):
    return terrain(lambda x, y: 0 * x + 0.75, (x0, x1), (y0, y1))


@pytest.mark.parametrize(("seed", "height"), list(enumerate([0.03, 0.5, 1.0, 1.55, 2.08])))
def test_a_hand_gets_to_any_height_smoothly(seed, height):
    chance = np.random.default_rng(seed)
    size = chance.uniform(0.6, 1.25)
    take, away = reach_for(np.array([*chance.uniform(-1.2, 1.2, 2), height]) * size, size)
    assert not take.part.warnings
    assert (away < 0.02 * size).sum() > 10
    turns = take.poses.rotations[:, [INDEX[f"{joint}.R"] for joint in ("upper_arm", "forearm", "hand")]]
    assert np.abs(rotation.dot(turns[1:], turns[:-1])).min() > np.cos(np.radians(20) / 2)


def test_a_hand_follows_a_target_that_moves():
    times = np.arange(300) / 30
    take, away = reach_for(
        np.c_[0.45 + 0.06 * np.sin(3 * times), 0.1 * np.cos(2 * times), 1 + 0.25 * np.sin(2 * times)]
    )
    assert not take.part.warnings
    assert np.convolve(away < 0.02, np.ones(14), "valid").max() == 14


def test_a_thing_on_the_far_side_is_reached_round_the_table():
    take, away = reach_for([2.4, 0, 0.85], seconds=11, ground=table(1.2, 2.6, -0.9, 0.9))
    assert away.min() < 0.02
    assert np.maximum(np.abs(take.hips.real - 1.9) - 0.7, np.abs(take.hips.imag) - 0.9).min() > 0.15


@pytest.mark.parametrize(("points", "ground", "reason"), [
    ([1, 0, 2.4], table(9, 10, 0, 1), "too high"), ([1, 0, -0.5], table(9, 10, 0, 1), "too low"),
    ([2, 0, 0.8], table(0.8, 3.2, -1.2, 1.2), "too far from anywhere to stand"),
    (np.outer(np.arange(700) / 30, (2, 0, 0)) + np.array([3, 0, 1]), table(-9, -8, 0, 1), "keeps moving away")])
def test_what_is_out_of_reach_fails_with_the_reason(points, ground, reason):
    take, _ = reach_for(points, seconds=20 if np.ndim(points) > 1 else 2, ground=ground)
    assert reason in take.part.warnings[0]
