import numpy as np
import pytest
from support.takes import adult

from personae.addon.body import rotation
from personae.addon.motion import arm
from personae.addon.motion.landmarks import grip_point, hand_goal

BODY = adult()


def solved(goals, side="R"):
    """The joints' rotations, the elbows and the grip points, from a shoulder at the origin."""
    upright = np.tile(rotation.IDENTITY, (len(goals), 1))
    upper, forearm, hand = turns = arm.reach(BODY, side, np.zeros((len(goals), 3)), upright, upright, goals)
    elbow = rotation.rotate(upper, (0, 0, -0.29))
    wrist = elbow + rotation.rotate(rotation.multiply(upper, forearm), (0, 0, -0.26))
    return turns, elbow, wrist + rotation.rotate(rotation.multiply(upper, forearm, hand), grip_point(BODY, side))


def random_goal(chance):
    point = rotation.unit(chance.uniform((0.25, -1, -1), (1, 0.5, 1))) * chance.uniform(0.33, 0.48)
    fingers = rotation.unit(rotation.unit(point) + chance.uniform(-0.7, 0.7, 3))
    return hand_goal(point, rotation.unit(np.cross(fingers, chance.normal(size=3))), fingers, chance.uniform(10, 60))


def test_the_grip_point_meets_its_goal_however_the_hand_is_turned():
    chance = np.random.default_rng(0)
    goals = np.array([random_goal(chance) for _ in range(500)])
    assert rotation.length(solved(goals)[2] - goals[:, :3]).max() < 0.02


@pytest.mark.parametrize("seed", range(6))
def test_no_joint_flips_while_the_palm_turns_all_round_and_the_hand_travels(seed):
    chance, share = np.random.default_rng(seed), np.linspace(0, 1, 2000)
    start, end = random_goal(chance), random_goal(chance)
    goals = start + share[:, None] * (end - start)
    fingers = rotation.unit(goals[:, 6:9])
    goals[:, 3:6] = rotation.rotate(rotation.multiply(rotation.about(fingers, 2 * np.pi * share),
                                                      rotation.between(start[6:9], fingers)), start[3:6])
    for turns in solved(goals)[0]:
        assert np.abs(rotation.dot(turns[1:], turns[:-1])).min() > np.cos(np.radians(2) / 2)


def test_an_elbow_stays_out_of_the_trunk_with_the_hand_across_the_body():
    goals = np.array([hand_goal((0.17, across, up), (-1, 0, 0), (0, 1, 0), 5)
                      for across in np.linspace(0.1, 0.35, 8) for up in np.linspace(-0.4, 0, 8)])
    x, y, _ = solved(goals)[1].T
    assert np.hypot(x / 0.13, (y - 0.18) / 0.17).min() > 1  # a chest 26 cm deep and 34 cm wide
