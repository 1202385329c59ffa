import numpy as np
import pytest
from support.takes import adult, perform, point, role, step

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX
from personae.addon.mind.tree import Parallel
from personae.addon.motion.landmarks import grip_point
from personae.addon.motion.pose import pose
from personae.addon.world.targets import Target

GESTURES = ("wave", "nod", "shake_head", "point", "talk", "shrug", "clap", "cheer", "bow", "cry", "scold", "cower",
            "surrender", "flex", "crouch", "jump", "dodge")


def at(take, joint):
    return take.joints[:, INDEX[joint]]


def palm(take, side):
    joint = INDEX[f"hand.{side}"]
    return take.joints[:, joint] + rotation.rotate(take.turns[:, joint], grip_point(take.part.role.body, side))


def together(*steps):
    return Parallel(tree="Tree", name="Both", children=steps)


def jolt(take):
    """The greatest acceleration of any joint, in m/s²."""
    return np.linalg.norm(np.diff(take.joints, 2, axis=0), axis=-1).max() * take.fps**2


@pytest.mark.parametrize("size", [0.6, 1.15])
@pytest.mark.parametrize("motion", GESTURES)
def test_moves_on_planted_feet_keeps_out_of_the_trunk_and_comes_back(motion, size):
    body = adult(size)
    take, still = (perform(role(each, body=body), seconds=8) for each in (step(motion), step("idle")))
    assert not take.part.warnings
    assert np.abs(rotation.dot(take.turns, still.turns)).min() < np.cos(np.radians(15) / 2)
    assert np.abs(take.joints[-1] - still.joints[-1]).max() < 0.01 * size
    soles = np.stack([take.sole(side) for side in "LR"], axis=1) / size
    assert soles[..., 2].min() > -0.01
    slip = np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=-1).min(axis=2) * take.fps
    assert slip[(soles[..., 2].min(axis=2) < 0.005)[1:]].mean() < 0.01
    assert (soles[..., 2].min(axis=(1, 2)).max() > 0.015) == (motion == "jump")
    spine = np.linspace(at(take, "hips"), at(take, "neck"), 8)
    for joint in ("hand.L", "hand.R", "forearm.L", "forearm.R"):
        assert np.linalg.norm(spine - at(take, joint), axis=-1).min() > 0.11 * size, joint


@pytest.mark.parametrize("motion", ["wave", "clap", "bow", "cower"])
def test_an_interruption_at_any_moment_keeps_the_velocity(motion):
    """At 240 fps, a jump in speed of just 0.5 m/s would show as 120 m/s² more than either motion has alone."""
    alone = max(jolt(perform(role(step(each)), seconds=4, fps=240)) for each in (motion, "shrug"))
    for time in (0.2, 0.47, 0.9, 1.3):
        assert jolt(perform(role(step(motion), step("shrug", start=time)), seconds=3, fps=240)) < alone + 60


def test_a_joint_winds_up_overshoots_and_trails_the_one_above():
    take = perform(role(step("idle", seconds=1), step("shrug")), seconds=3, fps=120)
    still = perform(role(step("idle", seconds=3)), seconds=3, fps=120)
    elbow, rest = (
        -2 * np.degrees(np.arctan2(*each.poses.rotations[:, INDEX["forearm.R"], [2, 0]].T)) for each in (take, still)
    )
    assert (elbow - rest)[:150].min() < -0.5
    assert elbow.max() > elbow[215] + 1
    halfway = []
    for joint in ("shoulder.R", "forearm.R", "hand.R"):
        turned = np.arccos(
            np.minimum(rotation.dot(*(each.poses.rotations[:, INDEX[joint]] for each in (take, still))), 1)
        )
        halfway.append(np.argmax(turned > turned.max() / 2))
    assert halfway[0] < halfway[1] < halfway[2]


def test_side_speed_size_and_times():
    def wave(**settings):
        take = perform(role(step("wave", **settings)), seconds=8)
        (tick, _), = take.part.history.outcomes.values()
        return tick, at(take, "hand.L")[:, 2].max(), at(take, "hand.R")[:, 2].max()

    ticks, left, right = wave()
    assert right > 1.45 > 1.05 > left
    assert wave(side="left")[1] == pytest.approx(right, abs=0.04)
    assert wave(pace=2)[0] == pytest.approx(ticks / 2, rel=0.15)
    assert wave(size=0.7)[2] < right - 0.1
    assert wave(times=6)[0] - ticks == pytest.approx(3 * 0.44 * 30, rel=0.15)


def test_repeats_differ_a_little():
    aside = at(perform(role(step("wave", times=8)), seconds=4, fps=240), "hand.R")[150:, 1]
    rounds = np.diff(np.flatnonzero((aside[1:-1] < aside[:-2]) & (aside[1:-1] < aside[2:])))
    assert 0.01 < rounds.std() / rounds.mean() < 0.1


def test_waving_leaves_the_walk_alone_and_takes_the_free_hand():
    plain = perform(role(step("walk")), seconds=3)
    take = perform(role(together(step("wave"), step("walk"), step("point", side="right"))), seconds=3)
    assert not take.part.warnings
    assert at(take, "hand.L")[:, 2].max() > 1.45
    assert np.abs(take.sole("L") - plain.sole("L")).max() < 0.002


def test_clapping_palms_meet():
    take = perform(role(step("clap")), seconds=3, fps=120)
    wrists = rotation.length(at(take, "hand.L") - at(take, "hand.R"))
    assert rotation.length(palm(take, "L") - palm(take, "R")).min() < 0.03 < wrists.min()


@pytest.mark.parametrize("place", [(3, -1, 2.5), (-2, 3, 0.0), (1, 2, 1.4)])
def test_points_and_looks_at_the_target(place):
    target = Target("point", np.array([complex(*place[:2])]), height=np.array([place[2]]))
    for motion, joint, axis in (("point", "hand", -rotation.Z), ("look_at", "head", rotation.X)):
        take = perform(role(step(motion, "It", seconds=4)), targets={"It": target}, seconds=4)
        names = [name for name in (joint, f"{joint}.L", f"{joint}.R") if name in INDEX]
        aims = [
            rotation.dot(rotation.rotate(take.turns[90, INDEX[name]], axis), rotation.unit(place - at(take, name)[90]))
            for name in names
        ]
        assert max(aims) > np.cos(np.radians(14))


@pytest.mark.parametrize("aside", [0.12, -0.12, 3.0])
def test_dodges_away_from_what_would_hit(aside):
    ball = point(10 - np.arange(120) * 0.2 + 1j * aside)
    take = perform(role(step("dodge", "Ball")), targets={"Ball": ball}, seconds=3)
    lean = at(take, "head")[:, 1]
    assert abs(lean[25]) < 0.06
    assert lean[50] * np.sign(aside) < -0.2 if abs(aside) < 1 else abs(lean[50]) < 0.06


def test_a_jump_falls_as_gravity_has_it():
    take = perform(role(step("jump")), seconds=2, fps=120)
    flying = take.sole("L")[..., 2].min(axis=1) > 0.03
    assert -2 * np.polyfit(take.times[flying], take.poses.hips[flying, 2], 2)[0] == pytest.approx(9.81, rel=0.25)


@pytest.mark.parametrize("window", [1, 7])
def test_any_window_gives_the_same_poses_under_cues(window):
    take = perform(role(step("point", "It"), step("jump")), targets={"It": point(2 + 1j)}, seconds=3, fps=12)
    parts = [pose(take.part.locomotion, take.times[start:start + window]) for start in range(0, 37, window)]
    assert np.allclose(np.concatenate([part.rotations for part in parts]), take.poses.rotations, atol=1e-9)
