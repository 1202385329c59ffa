from functools import cache

import bpy
import numpy as np
import pytest
from support import dogs
from support.takes import perform, point, role, step, terrain

import personae
from personae.addon.blender.rigs.fitting import read_fit
from personae.addon.body import rotation
from personae.addon.body.dog.skeleton import DOG
from personae.addon.motion.pose import pose
from personae.addon.world.targets import Target

PAWS = [DOG.index[paw] for paw in dogs.PAWS]


@cache
def body():
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    return read_fit(dogs.dog("mannequin")).body


def act(*steps, size=1.0, **options):
    return perform(role(*steps, name="Rex", body=body().scaled(size)), **{"seconds": 7} | options)


def at(take, joint):
    return take.joints[:, DOG.index[joint]]


def bearing(take, joint):
    forward = rotation.rotate(take.turns[:, DOG.index[joint]], rotation.X)
    return np.degrees(np.unwrap(np.arctan2(forward[:, 1], forward[:, 0])))


def down(take):
    return dogs.paw_heights(take.joints[:, PAWS]) < 0.0005


def test_a_walk_is_a_lateral_sequence_and_never_has_fewer_than_two_paws_down():
    paws = down(act(step("walk"), fps=120))[240:]
    _, order = np.nonzero(paws[1:] & ~paws[:-1])
    after = {0: 2, 2: 1, 1: 3, 3: 0}  # left hind, left fore, right hind, right fore
    assert len(order) > 20 and [after[leg] for leg in order[:-1]] == order[1:].tolist()
    assert paws.sum(axis=1).min() == 2 and 0.55 < paws.mean() < 0.75


@pytest.mark.parametrize("how", [step("run"), step("trot"), step("walk", speed=2.0)], ids=["run", "trot", "fast walk"])
def test_a_trot_moves_diagonal_legs_together(how):
    paws = down(act(how, fps=120))[360:]
    assert (paws[:, 0] == paws[:, 3]).mean() > 0.95 and (paws[:, 1] == paws[:, 2]).mean() > 0.95
    assert not (paws[:, 0] & paws[:, 1]).any()


@pytest.mark.parametrize("seed", range(4))
def test_any_errand_keeps_paws_planted_and_joints_within_limits(seed):
    chance = np.random.default_rng(seed)
    size = chance.uniform(0.4, 1.7)
    targets = {name: point(size * complex(*chance.uniform(-3, 3, 2))) for name in "abc"}
    steps = [step(chance.choice(["walk", "run"]), name) for name in targets]
    steps.insert(chance.integers(4), step("sit"))
    take = act(*steps, size=size, targets=targets, seconds=20)
    paws = take.joints[:, PAWS]
    heights = dogs.paw_heights(paws)
    slip = dogs.slip(paws, heights, take.fps)
    assert slip.mean() < 0.01 and np.percentile(slip, 95) < 0.03 and heights.min() > -0.002
    assert np.linalg.norm(paws[0, :, :2].mean(axis=0) - paws[-1, :, :2].mean(axis=0)) > 0.2 * size
    for index, joint in enumerate(DOG.joints):
        if joint.name[:-2] in ("shin", "foot", "forearm", "hand"):
            turn = take.poses.rotations[:, index]
            flex = np.degrees(rotation.wrap(2 * np.arctan2(turn[:, 1:] @ joint.axes[0], turn[:, 0])))
            assert joint.limits[0, 0] <= flex.min() and flex.max() <= joint.limits[0, 1], joint.name


def test_it_turns_by_steps_with_its_spine_bent_and_its_head_leading():
    take = act(step("turn", angle=np.pi))
    bend = bearing(take, "upper_chest") - bearing(take, "hips")
    assert 25 < bend.max() < 60 and abs(bend[-1]) < 3
    assert bearing(take, "head")[20] > bearing(take, "upper_chest")[20]
    assert bearing(take, "hips")[-1] == pytest.approx(180, abs=5)
    paws = down(take)
    assert (paws[1:] & ~paws[:-1]).sum(axis=0).min() >= 2
    for left, right in (("toe.L", "toe.R"), ("paw.L", "paw.R")):
        assert rotation.length(at(take, left) - at(take, right)).min() > body().foot_width


def test_the_head_is_steadier_than_the_chest():
    take = act(step("walk"))
    head, chest = (rotation.rotate(take.turns[60:, DOG.index[joint]], rotation.X) for joint in ("head", "upper_chest"))
    assert np.abs(np.diff(head, axis=0)).mean() < 0.5 * np.abs(np.diff(chest, axis=0)).mean()


def test_it_climbs_a_slope_with_its_paws_on_it_and_its_back_along_it():
    def hill(x, _y):
        return 0.25 * np.clip(x - 1, 0, 9)

    take = act(step("walk", distance=4), ground=terrain(hill, np.arange(-3, 12.0)), seconds=9)
    paws = take.joints[:, PAWS]
    heights = dogs.paw_heights(paws, hill)
    assert heights.min() > -0.003 and np.abs(heights[-1]).max() < 0.003
    assert dogs.slip(paws, heights, take.fps).mean() < 0.01
    back = at(take, "neck") - at(take, "hips")
    assert (back[-1, 2] - back[0, 2]) / back[-1, 0] == pytest.approx(0.25, abs=0.06)


def test_it_stops_with_its_nose_short_of_a_thing_or_a_person():
    crate = Target("solid", np.array([4 + 0j]), half=0.5 + 0.5j)
    nose = at(act(step("walk", "crate"), targets={"crate": crate}), "hips")[-1, 0] + body().nose
    assert 0.05 < 3.5 - nose < 0.3
    dog, _ = perform(role(step("walk", "Ann"), name="Rex", body=body()), role(step("idle"), at=4 + 0j))
    assert 0.35 < 4 - at(dog, "hips")[-1, 0] - body().nose < 0.9


def test_it_keeps_up_with_a_person():
    dog, ann = perform(role(step("follow", "Ann"), name="Rex", body=body()), role(step("walk", distance=8), at=2 + 0j),
                       seconds=12)
    gap = np.abs(ann.hips - dog.hips) - body().nose
    assert gap.min() > 0.3 and gap.max() < 2 and gap[-1] < 0.9


def test_a_sit_lasts_until_it_stands_up_or_moves_on():
    standing = body().middle("thigh")[2]
    for then in (step("stand_up"), step("walk", distance=1)):
        height = at(act(step("sit"), step("idle", seconds=3), then, seconds=8), "hips")[:, 2] / standing
        assert height[50:125].max() < 0.25 and height[-1] > 0.98


def test_it_goes_to_sit_in_front_of_a_target():
    dog, _ = perform(role(step("sit", "Ann"), name="Rex", body=body()), role(step("idle"), at=3j))
    assert at(dog, "hips")[-1, 2] < 0.15 and bearing(dog, "head")[-1] == pytest.approx(90, abs=35)
    assert 0.7 < abs(complex(*at(dog, "paw.L")[-1, :2]) - 3j) < 1.6


def test_windows_of_frames_give_the_same_poses():
    take = act(step("run", distance=3), step("sit"))
    for window in (slice(40, 41), slice(100, 107)):
        assert np.allclose(pose(take.part.locomotion, take.times[window]).rotations, take.poses.rotations[window])


def test_a_standing_dog_is_alive_on_still_paws():
    take = act(step("idle"), seconds=20)
    assert np.ptp(take.joints[:, PAWS], axis=0).max() < 1e-4
    for joint in ("chest", "head", "jaw", "tail2"):
        assert np.ptp(take.poses.rotations[:, DOG.index[joint]], axis=0).max() > np.radians(0.5), joint
