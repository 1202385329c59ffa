"""Clips as steps and as gaits, made here from the built-in motions."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.clips import angle_between, clip_step, jolts, keyed, knee, recorded, sink, slip
from support.takes import adult, perform, point, role, step

from personae.addon.body.body import moved
from personae.addon.body.skeleton import INDEX, bend
from personae.addon.errors import Refusal
from personae.addon.mind.tree import Parallel
from personae.addon.motion.clips.cycle import Cycle
from personae.addon.motion.gait import reference_body
from personae.addon.motion.pose import pose
from personae.addon.motion.round_angle.clip import as_clip
from personae.addon.motion.round_angle.design import jog

ELBOWS = [INDEX["forearm.L"], INDEX["forearm.R"]]


def stocky(size=1.0):
    """Short thighs, long shins and wide hips."""
    body = adult(size, ball=0.11)
    for side in "LR":
        for joint, factor in (("thigh", 1.4), ("shin", 0.75), ("foot", 1.1)):
            body.offsets[INDEX[f"{joint}.{side}"]] *= factor
    return body


@cache
def walk():
    """Three strides at 1 m/s with both elbows bent square."""
    clip = recorded("walk", perform(role(step("walk", speed=1.0), enter_moving=True), seconds=5), 30, 140)
    clip.poses.rotations[:, ELBOWS] = bend("forearm.L", 90)
    return clip


@cache
def squat():
    """A second that ends elsewhere than it began, with the elbows opening from square to 50°."""
    clip = recorded("squat", perform(role(step("crouch")), seconds=1), 3)
    clip.poses.rotations[:, ELBOWS] = bend("forearm.L", np.linspace(90, 50, len(clip.poses.hips)))[:, None]
    return clip


def elbows(take, frame):
    return angle_between(take.poses.rotations[frame, ELBOWS], bend("forearm.L", 0))


def beside(*steps):
    return Parallel(tree="Tree", name="Both", children=steps)


@pytest.mark.parametrize("size", [0.6, 1.25])
def test_a_clip_loops_on_other_proportions_with_planted_feet_and_no_seam(size):
    take = perform(role(step("idle", seconds=0.5), clip_step("squat", times=3), body=stocky(size), heading=2.0,
                        clips=keyed(squat())), seconds=5)
    assert [knee(take.poses)[first:first + 12].max() > 80 for first in (33, 60, 87)] == [True] * 3
    assert knee(take.poses)[-1] < 20
    assert np.less(slip(take), (1, 3)).all()
    assert sink(take) < 0.5
    assert jolts(take.poses.rotations).max() < 12  # played raw, the knees would jump by 90° at each seam


def test_the_next_step_starts_where_a_clips_travel_ended():
    clip = walk()
    travelled = clip.seconds * 1.0 * 0.8 * stocky().leg_length / 0.85
    take = perform(role(clip_step("walk", times=1), step("walk", distance=1.0), body=stocky(0.8), at=1 + 2j,
                        heading=np.pi / 2, clips=keyed(clip)), seconds=7)
    assert take.hips[-1] == pytest.approx(1 + 2j + 1j * (travelled + 1), abs=0.2)
    assert take.speed.max() < 1.6


@pytest.mark.parametrize("before", [3.0, 3.5])
def test_walks_join_a_take_that_breaks_off_in_mid_stride_without_a_stumble(before):
    clip = recorded("take", perform(role(step("walk", speed=1.0), enter_moving=True), seconds=5), 30, 122)
    assert not clip.is_loop
    take = perform(role(step("walk", seconds=before), clip_step("take", times=1), step("walk"), clips=keyed(clip)),
                   seconds=8)
    walking = take.times > 1
    for side in "LR":  # out of step, a fade pulls a foot back by half a stride
        assert np.maximum(-np.diff(take.sole(side)[walking, 1, 0]), 0).sum() < 0.04
    assert np.ptp(take.poses.hips[walking, 2]) < 0.07


def test_beside_a_walk_a_clip_has_only_its_parts_and_gives_way_to_a_gesture():
    def act(*others):
        return perform(role(beside(step("walk", distance=4.0), *others), clips=keyed(squat())), seconds=3)

    plain, whole = act(), act(clip_step("squat", hold=True))
    assert elbows(whole, 60) == pytest.approx([50, 50], abs=0.5)
    assert knee(whole.poses) == pytest.approx(knee(plain.poses), abs=1e-4)
    left = act(clip_step("squat", {"arm.L": "essential"}, hold=True))
    assert elbows(left, 60) == pytest.approx([50, elbows(plain, 60)[1]], abs=0.5)
    waving, both = act(step("wave")), act(step("wave"), clip_step("squat", hold=True))
    assert elbows(both, 35) == pytest.approx([50, elbows(waving, 35)[1]], abs=2)


def test_one_clip_flows_into_the_next_without_standing_up_between():
    low = replace(squat(), name="low", poses=squat().poses[np.array([-1, -1])], seconds=1.0)
    take = perform(role(clip_step("squat"), clip_step("low"), clips=keyed(squat(), low)), seconds=2)
    assert knee(take.poses)[27:55].min() > 0.95 * knee(low.poses)[0]


def test_a_held_clip_stays_in_its_last_pose():
    take = perform(role(clip_step("squat", hold=True), clips=keyed(squat())), seconds=4)
    assert knee(take.poses)[-1] == pytest.approx(knee(squat().poses)[-1], abs=2)


@pytest.mark.parametrize(("in_place", "speed"), [(False, 0.0), (True, 0.0), (True, 0.6), (False, 1.6)])
def test_a_clip_as_the_walk_keeps_its_style_and_its_feet_through_a_start_turn_and_stop(in_place, speed):
    clip, body = walk(), stocky(0.9)
    if in_place:
        clip = replace(clip, poses=moved(clip.poses, -np.linspace(0, clip.seconds, len(clip.poses.hips)), 0.0))
    cycle = Cycle.of(clip, reference_body(body))
    assert cycle.speed == pytest.approx(1.0, rel=0.08)
    take = perform(role(step("walk", "a", speed=speed), step("walk", "b", speed=speed), body=body,
                        cycles={"walk": cycle}), targets={"a": point(3), "b": point(3 + 1.5j)}, seconds=10)
    scale = take.part.role.scale
    assert take.speed[36:60].mean() == pytest.approx(speed or scale.size / scale.tempo, rel=0.1)
    assert elbows(take, 50) == pytest.approx([90, 90], abs=1)
    assert abs(take.hips[-1] - (3 + 1.5j)) < 0.1
    assert np.less(slip(take), (1, 3)).all()
    assert sink(take) < 0.5
    ahead = {joint: take.joints[25:65, INDEX[f"{joint}.L"], 0] - take.joints[25:65, INDEX[f"{joint}.R"], 0]
             for joint in ("forearm", "foot")}
    assert np.corrcoef(*ahead.values())[0, 1] < -0.7  # the clip's arms keep time with the planned feet


def test_the_designed_run_leaves_the_ground_and_does_not_slip():
    cycle = Cycle.of(as_clip(jog(), adult()), adult())
    take = perform(role(step("run", "a"), cycles={"run": cycle}), targets={"a": point(12 + 5j)}, seconds=7)
    lowest = np.min([take.sole(side)[60:90, :, 2].min(axis=1) for side in "LR"], axis=0)
    assert 0.2 < np.mean(lowest > 0.004) < 0.7
    assert np.less(slip(take), (1, 3)).all()


def test_a_clip_without_steps_is_refused_as_a_gait():
    with pytest.raises(Refusal, match='"squat" is no walk or run'):
        Cycle.of(squat(), adult())


def test_any_window_of_frames_gives_the_same_poses():
    take = perform(role(step("walk", distance=1.0), clip_step("squat"), clips=keyed(squat()),
                        cycles={"walk": Cycle.of(walk(), adult())}), seconds=4)
    for window in (slice(20, 21), slice(66, 73), slice(100, 101)):
        poses = pose(take.part.locomotion, take.times[window])
        assert poses.hips == pytest.approx(take.poses.hips[window])
        assert angle_between(poses.rotations, take.poses.rotations[window]).max() < 1e-3
