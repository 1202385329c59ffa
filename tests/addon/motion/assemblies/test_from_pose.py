import numpy as np

from personae.addon.body import rotation
from personae.addon.body.skeleton import JOINTS, bend
from personae.addon.motion.assemblies.from_pose import angles_of


def test_angles_give_back_any_rotation_within_a_joints_limits():
    chance = np.random.default_rng(1)
    for joint in JOINTS:
        for _ in range(12):
            turn = bend(joint.name, *chance.uniform(*joint.limits.T))
            found = angles_of(joint.name, turn)
            assert abs(rotation.dot(bend(joint.name, *found), turn)) > np.cos(np.radians(0.5)), joint.name


def test_an_arm_straight_out_is_abducted_and_nothing_else():
    assert np.allclose(angles_of("upper_arm.R", rotation.about(rotation.X, -np.pi / 2)), (0, 90, 0), atol=1e-4)


def test_a_rotation_past_a_limit_is_held_at_it():
    assert np.allclose(angles_of("head", rotation.about(rotation.Y, np.radians(60))), (25, 0, 0))
