from dataclasses import replace

import numpy as np
import pytest
from support.bakes import actions, bake, curve, miss, motion, played, small_rig

from personae.addon.blender.output.splice import FADE_FRAMES


@pytest.fixture
def rig(scene):
    rig = small_rig()
    bake(rig)
    return rig


@pytest.mark.parametrize("frame", [2, 17, 18, 19, 30, 49, 60, 61, 80])
def test_earlier_frames_stay_and_later_ones_are_new(rig, frame):
    kept = np.arange(1, frame - 0.75, 0.5)
    before = played(rig, kept)
    assert bake(rig, motion(100, 0.1), keep_before=frame) == []
    assert np.abs(played(rig, kept) - before).max() < 5e-6
    assert miss(rig, motion(100, 0.1), skip=frame + FADE_FRAMES - 2) <= 1
    assert actions() == ["Ann Bake"]


@pytest.mark.parametrize("interpolation", ["BEZIER", "LINEAR", "CONSTANT", "BOUNCE"])
def test_hand_edits_before_the_frame_stay(rig, interpolation):
    action = rig.animation_data.action
    for frame, value in ((10, 0.4), (40, -0.2)):
        curve(action, "location", 1).keyframe_points.insert(frame, value).interpolation = interpolation
    curve(action, "rotation_euler", 0).modifiers.new("NOISE")
    rig.pose.bones["tip"].location.x = 0.3
    rig.pose.bones["tip"].keyframe_insert("location", frame=5)
    before = played(rig, range(1, 25))
    assert "edited" in bake(rig, keep_before=25)[0]
    assert np.abs(played(rig, range(1, 25)) - before).max() < 5e-6
    assert miss(rig, motion()[:2], skip=25 + FADE_FRAMES) <= 1


def test_a_difference_fades_out(rig):
    travel, *others = motion()
    bake(rig, [replace(travel, values=travel.values + np.array([0, 0.08, 0])), *others], keep_before=30)
    steps = np.diff(played(rig)[:, 0, 2, 3])
    assert steps.sum() == pytest.approx(0.08, abs=1e-4)
    assert np.abs(steps).max() < 0.016


@pytest.mark.parametrize("respell", [lambda e: e + np.array([2, -2, 4]) * np.pi, lambda e: np.pi + e * (1, -1, 1)])
def test_other_numbers_for_the_same_rotations_cause_no_spin(rig, respell):
    before = played(rig)
    travel, quaternion, euler, switch = motion()
    bake(rig, [travel, replace(quaternion, values=-quaternion.values), replace(euler, values=respell(euler.values)),
               switch], keep_before=30)
    assert np.abs(played(rig) - before).max() < 4e-3


def test_still_curves_keep_their_one_key(rig):
    bake(rig, keep_before=30)
    assert len(curve(rig.animation_data.action, "location", 1).keyframe_points) == 1


def test_a_frame_past_the_end_keeps_everything(rig):
    before = played(rig)
    bake(rig, motion(phase=1), keep_before=500)
    assert np.array_equal(played(rig), before)
