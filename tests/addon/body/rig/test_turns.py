import bpy  # noqa: F401 (brings mathutils)
import numpy as np
import pytest
from mathutils import Euler, Quaternion

from personae.addon.body import rotation
from personae.addon.body.rig.turns import from_matrix, in_mode

MODES = ("QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")


def as_blender_reads(values, mode):
    if mode == "QUATERNION":
        return values
    return np.array([Quaternion(row[1:], row[0]) if mode == "AXIS_ANGLE" else Euler(row, mode).to_quaternion()
                     for row in values])


def assert_same_turns(found, meant):
    assert np.allclose(found * np.sign(rotation.dot(found, meant))[:, None], meant, atol=1e-5)


def test_matrices_give_their_quaternions_even_at_half_turns():
    turns = rotation.unit(np.r_[np.random.default_rng(1).normal(size=(200, 4)), np.eye(4), [[0, 1, -1, 0]]])
    assert_same_turns(from_matrix(np.array([Quaternion(turn).to_matrix() for turn in turns])), turns)


@pytest.mark.parametrize("mode", MODES)
def test_any_turn_survives_its_mode(mode):
    locked = [Euler((0.4, 0.4, 0.4)).to_quaternion() @ Quaternion(axis, np.pi / 2) for axis in np.eye(3)]
    quarter = rotation.about(np.r_[np.eye(3), -np.eye(3)], np.pi / 2)
    turns = rotation.unit(np.r_[np.random.default_rng(2).normal(size=(200, 4)), np.eye(4), quarter, locked])
    assert_same_turns(as_blender_reads(in_mode(turns, mode), mode), turns)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("axis", range(3))
def test_spinning_round_and_round_has_no_jumps(mode, axis):
    turns = rotation.about(np.eye(3)[axis], np.linspace(-0.5, 15, 400))
    turns[::7] *= -1
    values = in_mode(turns, mode)
    assert np.abs(np.diff(values, axis=0)).max() < 0.05
    assert_same_turns(as_blender_reads(values, mode), turns)
