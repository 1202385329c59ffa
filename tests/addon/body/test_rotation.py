import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from personae.addon.body import ik, rotation
from personae.addon.body.skeleton import JOINTS, bend


def ours(turns):
    return np.roll(turns.as_quat(), 1, axis=-1)


def test_products_and_turns_agree_with_scipy():
    first, second = Rotation.random(50, random_state=1), Rotation.random(50, random_state=2)
    points = np.random.default_rng(3).normal(size=(50, 3))
    assert np.allclose(
        rotation.rotate(rotation.multiply(ours(first), ours(second)), points), (first * second).apply(points)
    )
    angles = first.as_euler("ZYX")
    assert np.allclose(rotation.rotate(rotation.yaw_pitch_roll(*angles.T), points), first.apply(points))


def test_between_also_turns_opposite_directions():
    start, end = np.random.default_rng(4).normal(size=(2, 20, 3))
    end[:3] = -start[:3]
    assert np.allclose(rotation.rotate(rotation.between(start, end), rotation.unit(start)), rotation.unit(end))


def test_a_leg_reaches_whatever_is_in_reach():
    chance = np.random.default_rng(5)
    reach = rotation.unit(chance.normal(size=(200, 3))) * chance.uniform(0.3, 0.845, (200, 1))
    thigh, knee = ik.solve_leg(reach, 0.45, 0.4, chance.uniform(-3, 3, 200), np.radians(145))
    shin = rotation.multiply(thigh, rotation.about(rotation.Y, knee))
    assert np.allclose(rotation.rotate(thigh, (0, 0, -0.45)) + rotation.rotate(shin, (0, 0, -0.4)), reach)


def test_the_skeleton_covers_the_papers_31_joints_and_62_degrees_of_freedom():
    assert len(JOINTS) >= 31
    assert sum(int((np.ptp(joint.limits, axis=1) > 0).sum()) for joint in JOINTS) >= 62


@pytest.mark.parametrize(("joint", "angles", "direction"), [
    ("upper_arm.L", (0, 90, 0), (0, 1, 0)), ("upper_arm.R", (0, 90, 0), (0, -1, 0)), ("thigh.R", (90, 0, 0), (1, 0, 0)),
    ("shin.L", (90, 0, 0), (-1, 0, 0)), ("shin.L", (-40, 30, 0), (0, 0, -1)), ("index1.R", (120, 0, 0), (0, 1, 0)),
])
def test_anatomical_angles_and_limits(joint, angles, direction):
    assert np.allclose(rotation.rotate(bend(joint, *angles), (0, 0, -1)), direction)
