from dataclasses import replace

import numpy as np
import pytest
from support.performers import cmu_walk, degrees_between, held

from personae.addon.body import rotation
from personae.addon.body.body import Mark, Poses
from personae.addon.body.skeleton import INDEX, bend
from personae.addon.capture.captured import Captured
from personae.addon.capture.cleanup.feet import contacts
from personae.addon.capture.cleanup.limits import joint_angles, within_limits
from personae.addon.capture.cleanup.locking import locked
from personae.addon.capture.cleanup.options import Cleanup
from personae.addon.capture.cleanup.resample import resample, resample_all
from personae.addon.capture.cleanup.retarget import retarget
from personae.addon.capture.converter.performer import performer_body
from personae.addon.capture.raw import RawTrack
from personae.addon.motion.clips.feet import soles
from personae.addon.motion.gait import reference_body

TIMES = np.arange(480) / 120
FRAMES = np.arange(119) / 30


def wave(times):
    return np.sin(2 * np.pi * times)[:, None]


def test_smoothing_removes_noise_and_keeps_the_peaks():
    noisy = RawTrack(TIMES, wave(TIMES) + np.random.default_rng(0).normal(0, 0.05, (480, 1)))
    rough, smooth = (np.std(resample(noisy, FRAMES, Cleanup(smoothing=each)) - wave(FRAMES)) for each in (0, 0.1))
    assert smooth < 0.45 * rough
    assert np.abs(resample(RawTrack(TIMES, wave(TIMES)), FRAMES, Cleanup(smoothing=0.1)) - wave(FRAMES)).max() < 0.005


def test_a_short_gap_is_bridged_and_a_long_one_holds():
    values = wave(TIMES)
    values[(TIMES > 0.15) & (TIMES < 0.35)] = np.nan  # over a crest, which a straight line would miss by 0.19
    kept = (TIMES <= 2.25) | (TIMES >= 3.6)
    read = resample(RawTrack(TIMES[kept], values[kept]), FRAMES, Cleanup(smoothing=0))
    assert np.abs(read - wave(FRAMES))[FRAMES < 2].max() < 0.03
    assert read[(FRAMES > 2.25) & (FRAMES < 3.45)] == pytest.approx(1, abs=0.01)
    assert resample(RawTrack(TIMES, np.full((480, 1), np.inf)), FRAMES, Cleanup()) is None


def test_a_track_loses_nothing_by_the_losses_of_one_that_is_read_with_it():
    holed = np.where(TIMES[:, None] < 2, wave(TIMES), np.nan)
    for other in (-wave(TIMES), holed, holed * np.nan):
        read = resample_all({"a": RawTrack(TIMES, wave(TIMES)), "b": RawTrack(TIMES, other)}, FRAMES, Cleanup(), False)
        assert read["a"] == pytest.approx(wave(FRAMES), abs=0.005) and ("b" in read) == np.isfinite(other).any()


def test_signs_sizes_and_order_of_samples_do_not_matter():
    chance, turns = np.random.default_rng(1), rotation.about(rotation.Z, 3 * TIMES)
    order = np.r_[chance.permutation(480), 5, 5]
    track = RawTrack(TIMES[order], (turns * chance.choice([-2, 1, -1], (480, 1)))[order])
    read = resample(track, FRAMES, Cleanup(), True)
    assert degrees_between(read, rotation.about(rotation.Z, 3 * FRAMES)).max() < 0.01


def test_limits_hold_only_what_a_body_cannot_do():
    rotations = held("T", 2).rotations
    rotations[0, INDEX["shin.R"]] = rotation.about(rotation.Y, np.radians(-50))
    rotations[1, INDEX["thigh.R"]] = bend("thigh.R", 40, 0, 20)
    assert joint_angles(rotations)[1, INDEX["thigh.R"]] == pytest.approx((40, 0, 20))
    limited = within_limits(rotations)
    assert joint_angles(limited)[0, INDEX["shin.R"]] == pytest.approx((-10, 0, 0))
    assert (degrees_between(limited, rotations) > 0.01).sum() == 1
    wild = rotation.unit(np.random.default_rng(2).normal(size=(20, len(INDEX), 4)))
    assert degrees_between(within_limits(within_limits(wild)), within_limits(wild)).max() < 0.01


def test_a_drifting_foot_is_locked_and_a_gliding_one_is_not():
    body, stand = performer_body(), held("STAND", 90)
    for speed, moves in ((0.02, 0), (0.25, 0.74)):
        poses = Poses(stand.hips + np.outer(np.arange(90) / 30, (speed, 0, 0)) + (0, 0, 0.03), stand.rotations)
        feet = soles(body, locked(body, body, poses, contacts(body, poses, 30), 30))
        assert np.ptp(feet[:, 0, 0, 0]) == pytest.approx(moves, abs=0.005)
        assert np.abs(feet[..., 2]).max() < 0.002


def test_the_default_smoothing_spares_a_jolt_and_a_stronger_one_flattens_it():
    angles = np.random.default_rng(0).normal(0, 0.5, 480) + 10 * (np.arange(480) == 240)
    track, off = RawTrack(TIMES, rotation.about(rotation.Z, np.radians(angles))), {}
    for smoothing in (0, 0.04, 0.2):
        off[smoothing] = degrees_between(resample(track, FRAMES, Cleanup(smoothing=smoothing), True), rotation.IDENTITY)
    assert np.median(off[0.04]) < 0.75 * np.median(off[0]) and off[0.04].max() > 9 and off[0.2].max() < 1


def test_a_cartoons_long_feet_turn_on_their_balls_and_spare_its_knees():
    body = reference_body(performer_body())
    offsets, walk = body.offsets.copy(), cmu_walk()[::4]
    offsets[[INDEX["toe.L"], INDEX["toe.R"]]] = 0.26, 0, -0.27
    cartoon = replace(body, offsets=offsets, ankle_height=0.33, heel_length=0.23, toe_length=0.46)
    poses = retarget(Captured(body, walk, 30), cartoon, Mark((0, 0, 0), 0), Cleanup())
    heels_and_balls = soles(cartoon, poses)[:, :, :2, :2]
    assert np.percentile(rotation.length(np.diff(heels_and_balls, axis=0)).min(axis=(1, 2)), 95) * 30 < 0.03
    assert joint_angles(poses.rotations)[:, [INDEX["shin.L"], INDEX["shin.R"]], 0].max() < 125
