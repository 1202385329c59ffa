import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.takes import perform, point, role, step

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX, JOINTS
from personae.addon.motion.pose import pose


def wandering(seed):
    """Walks, turns and pauses that follow and cut into each other at chance moments."""
    chance, steps, targets, place = random.Random(seed), [], {}, 0j
    for name in "abcde":
        place += np.exp(1j * chance.uniform(0, 6.3)) * chance.choice([0.2, 0.5, 1, 2, 4])
        targets[name] = point(place)
        steps.append(
            chance.choice(
                [
                    step("walk", name),
                    step("walk", name),
                    step("walk", name, seconds=chance.uniform(0.2, 2)),
                    step("turn", angle=chance.uniform(-4, 4)),
                    step("face", name),
                    step("idle", seconds=chance.uniform(0.1, 1)),
                ]
            )
        )
    return perform(role(*steps, step("walk", "a")), targets=targets, seconds=35), targets["a"].place[0]


@pytest.mark.parametrize("seed", range(12))
def test_any_change_at_any_moment_stays_sound(seed):
    take, goal = wandering(seed)
    assert abs(take.hips[-1] - goal) < 0.1
    soles = np.stack([take.sole(side) for side in "LR"], axis=1)
    assert soles[..., 2].min() > -0.003
    assert soles[..., 2].min(axis=(1, 2)).max() < 0.003
    assert np.percentile(np.linalg.norm(np.diff(soles, axis=0), axis=-1).min(axis=(1, 2)) * 30, 99) < 0.01
    assert np.linalg.norm(np.diff(take.poses.hips, 2, axis=0), axis=1).max() * 30**2 < 9
    assert np.linalg.norm(soles[:, 0, 1:3, None] - soles[:, 1, None, 1:3], axis=-1).min() > 0.07, "the feet meet"
    assert rotation.length(take.joints[:, INDEX["shin.L"]] - take.joints[:, INDEX["shin.R"]]).min() > 0.1

    turns = take.turns[:, [index for index, joint in enumerate(JOINTS) if not joint.name.startswith(("foot", "toe"))]]
    spin = rotation.multiply(turns[1:], rotation.inverse(turns[:-1]))
    assert np.degrees(2 * np.arccos(np.abs(rotation.dot(spin[1:], spin[:-1])).min())) < 12

    for name in ("thigh.L", "shin.L", "foot.L", "toe.L", "thigh.R", "foot.R"):
        joint = JOINTS[INDEX[name]]
        order = "".join("XYZ"[axis] for axis in np.abs(joint.axes).argmax(axis=1))
        turn = Rotation.from_quat(np.roll(take.poses.rotations[:, INDEX[name]], -1, axis=1))
        angles = turn.as_euler(order, degrees=True) * joint.axes.sum(axis=1)
        assert (angles > joint.limits[:, 0] - 1e-6).all(), name
        assert (angles < joint.limits[:, 1] + 1e-6).all(), name


@pytest.mark.parametrize("window", [1, 7])
def test_any_window_gives_the_same_poses(window):
    take = perform(role(step("walk", seconds=2), step("run", seconds=2)), seconds=6, fps=24)
    parts = [
        pose(take.part.locomotion, take.times[start : start + window]) for start in range(0, len(take.times), window)
    ]
    assert np.allclose(np.concatenate([part.rotations for part in parts]), take.poses.rotations, atol=1e-9)
    assert np.allclose(np.concatenate([part.hips for part in parts]), take.poses.hips, atol=1e-9)


def test_a_longer_shot_begins_the_same():
    steps = step("walk", seconds=3), step("idle", seconds=4)
    short, long = (perform(role(*steps), seconds=seconds) for seconds in (8, 20))
    assert np.abs(short.joints - long.joints[:len(short.times)]).max() < 1e-3


def test_the_heel_lands_first_and_the_toes_leave_last():
    heights = perform(role(step("walk"), enter_moving=True), fps=200, seconds=4).sole("L")[..., 2]
    down = heights.min(axis=1) < 0.0002
    landings, lifts = np.flatnonzero(down[1:] & ~down[:-1]) + 1, np.flatnonzero(down[:-1] & ~down[1:])
    assert len(landings) >= 3
    assert (heights[landings, 3] > 0.05).all()
    assert (heights[lifts, 0] > 0.1).all()
    assert down.mean() == pytest.approx(0.6, abs=0.05)  # Schwartz et al.: the foot leaves at 59 %


def test_the_chest_turns_against_the_pelvis_under_a_steady_head():
    take = perform(role(step("walk"), enter_moving=True), seconds=6)
    hips, chest = take.facing(), take.facing("upper_chest")
    assert 6 < np.degrees(np.ptp(hips)) < 14  # Schwartz et al.: about 9
    assert np.corrcoef(hips, chest)[0, 1] < -0.6
    assert np.abs(np.diff(take.facing("head"))).mean() < 0.5 * np.abs(np.diff(chest)).mean()


def test_the_head_leads_into_a_turn_and_a_runner_leans_in():
    targets = {"A": point(8), "B": point(14 + 8j)}
    take = perform(role(step("run", "A"), step("run", "B")), targets=targets)
    halfway = [np.argmax(take.facing(joint) > 0.45) for joint in ("head", "hips")]
    assert halfway[1] - halfway[0] >= 6
    up = rotation.rotate(take.turns[halfway[1], INDEX["upper_chest"]], rotation.Z)
    assert (complex(*up[:2]) * np.exp(-0.45j)).imag > 0.08


def test_an_idle_body_breathes_and_shifts_its_weight_on_still_feet():
    take = perform(role(step("idle", seconds=15)), seconds=15)
    assert 0.03 < np.ptp(take.hips.imag) < 0.1
    assert np.ptp(take.sole("L"), axis=0).max() < 0.001
    chest = take.poses.rotations[:, INDEX["chest"], 2]
    assert 3 <= np.count_nonzero(np.diff((chest > chest.mean()).astype(int)) == 1) <= 5  # 12 to 20 breaths a minute
