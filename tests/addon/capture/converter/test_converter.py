from dataclasses import replace

import numpy as np
import pytest
from support.performers import UNTOUCHED, Suit, angle, cmu_walk, degrees_between, held, joined

from personae.addon.body import rotation
from personae.addon.body.body import Mark, Poses, forward_kinematics
from personae.addon.body.skeleton import HUMAN, INDEX, bend
from personae.addon.capture.cleanup.limits import joint_angles
from personae.addon.capture.cleanup.options import Cleanup
from personae.addon.capture.cleanup.retarget import retarget
from personae.addon.capture.converter.assign import moved_sensor
from personae.addon.capture.converter.calibration import Calibration, Setup, calibrate, mean_frame
from personae.addon.capture.converter.convert import Converter, convert_take
from personae.addon.capture.converter.facing import aimed_by_pose
from personae.addon.capture.converter.layouts import fitting_layout, layouts
from personae.addon.capture.converter.performer import performer_body
from personae.addon.capture.converter.vmc import BONES, calibrate_bones, to_unity
from personae.addon.capture.converter.wearable import WEARABLE
from personae.addon.capture.raw import ROOT, SENSORS, VMC, Frame, RawTake, RawTrack
from personae.addon.capture.raw_file import pack, unpack
from personae.addon.errors import Refusal
from personae.addon.motion.clips.feet import soles

BODY = performer_body()
HALF = 0.5**0.5


def calibrated(suit, pose="STAND", **setup):
    return calibrate(mean_frame(suit.sense(held(pose, body=suit.body)))[0], suit.layout, Setup(pose, **setup))


def joint_errors(layout, truth, poses):
    """(frames, sensors): of each sensed segment against the nearest sensed one above it, or the world."""
    sensed, worlds = list(layout.values()), [forward_kinematics(BODY, each)[1] for each in (truth, poses)]
    errors = []
    for joint in sensed:
        above = next((name for name in HUMAN.lineage[joint][1:] if name in sensed), None)
        errors.append(degrees_between(*(
            rotation.multiply(rotation.inverse(world[:, INDEX[above]]), world[:, INDEX[joint]]) if above else
            world[:, INDEX[joint]] for world in worlds)))
    return np.stack(errors, axis=1)


@pytest.mark.parametrize(("noise", "bound"), [(0, 1), (0.5, 2)])
@pytest.mark.parametrize(("layout", "pose", "kit"), [
    ("sixteen", "STAND", {"places": True}), ("eleven", "T", {"places": True}), ("eleven", "A", {}),
    ("sixteen", "T", {"compassless": True}), ("three", "T", {"places": True})])
def test_the_cmu_walk_comes_back(layout, pose, kit, noise, bound):
    suit, walk = Suit(layouts()[layout].joints, seed=len(layout), noise=noise, **kit), cmu_walk()
    found = calibrated(suit, pose)
    assert found.aimed == suit.places
    if not found.aimed:
        found = aimed_by_pose(found, mean_frame(suit.sense(held("SKI")))[0])
    poses = convert_take(suit.sense(walk), Calibration.from_text(found.to_text()), 120, Cleanup()).poses
    assert joint_errors(suit.layout, walk, poses).max() < bound


def test_without_a_second_pose_the_knees_tell_the_facing():
    suit, walk = Suit(layouts()["eleven"].joints), cmu_walk()
    poses = convert_take(suit.sense(walk), calibrated(suit), 120, UNTOUCHED).poses
    assert joint_errors(suit.layout, walk, poses).max() < 1


def test_a_tilted_emitter_is_given():
    suit, walk = Suit(layouts()["six"].joints), cmu_walk()
    tilted = next(iter(suit.straps.values()))
    suit.emitters = dict.fromkeys(suit.layout, tilted)
    found = calibrated(suit, emitter=tuple(np.roll(tilted.as_quat(), 1)))
    assert joint_errors(suit.layout, walk, convert_take(suit.sense(walk), found, 120, UNTOUCHED).poses).max() < 0.1


def test_one_place_moves_the_body_and_the_head_gives_the_height():
    tall = performer_body(1.92)
    suit, walk = Suit(layouts()["sixteen"].joints, places=True, body=tall), cmu_walk()
    assert calibrated(Suit(layouts()["eleven"].joints, places=True, body=tall)).height == pytest.approx(1.92, abs=0.04)
    found = calibrated(suit, height=1.92, lengths={"forearm": 0.31})
    assert found.body.offset("hand.R")[2] == pytest.approx(-0.31)
    hips = convert_take(suit.sense(walk), found, 120, UNTOUCHED).poses.hips * tall.leg_length / 0.85
    assert np.abs(hips - walk.hips).max() < 0.005


@pytest.mark.parametrize("layout", ["sixteen", "eleven", "six"])
def test_with_no_place_planted_feet_carry_the_body(layout):
    suit, walk = Suit(layouts()[layout].joints), cmu_walk()
    found = aimed_by_pose(calibrated(suit), mean_frame(suit.sense(held("SKI")))[0])
    raw = suit.sense(walk)
    poses = retarget(convert_take(raw, found, 30, Cleanup()), BODY, Mark((0, 0, 0), 0), Cleanup())
    assert poses.hips[-1, :2] == pytest.approx(walk.hips[-1, :2], abs=0.15 * walk.hips[-1, 0])
    assert np.abs(soles(BODY, poses)[..., 2].min(axis=(1, 2))).max() < 0.02
    live = Converter(SENSORS, found)
    for row in range(0, len(walk.hips), 4):
        shown = live.follow(Frame(SENSORS, {name: track.values[row] for name, track in raw.turns.items()}))
    assert shown.poses.hips[0, :2] == pytest.approx(poses.hips[-1, :2], abs=0.3)


def test_three_sensors_give_a_body_that_walks():
    suit, walk = Suit(layouts()["three"].joints, places=True), cmu_walk()
    captured = convert_take(suit.sense(walk), calibrated(suit, "T"), 30, Cleanup())
    poses = retarget(captured, BODY, Mark((0, 0, 0), 0), Cleanup())
    assert poses.hips[-1, :2] == pytest.approx(walk.hips[-1, :2], abs=0.2)
    feet = soles(BODY, poses)
    assert np.percentile(np.linalg.norm(np.diff(feet, axis=0), axis=-1).min(axis=(1, 2)) * 30, 95) < 0.03
    assert np.abs(feet[..., 2].min(axis=(1, 2))).max() < 0.015
    ours, true = (forward_kinematics(BODY, each)[0] for each in (poses, walk[::4]))
    elbow, shoulder = INDEX["forearm.L"], INDEX["upper_arm.L"]
    assert angle(ours[:, elbow] - ours[:, shoulder], true[:, elbow] - true[:, shoulder]).mean() < 20


def test_a_sensor_is_known_by_moving_it():
    suit, poses = Suit(layouts()["eleven"].joints, noise=0.5), held("STAND", 120)
    with pytest.raises(Refusal, match="No sensor moved"):
        moved_sensor(suit.sense(poses))
    swing = 45 + 45 * np.sin(np.arange(120) / 10)
    poses.rotations[:, INDEX["forearm.R"]] = bend("forearm.R", swing)
    assert suit.layout[moved_sensor(suit.sense(poses))] == "forearm.R"
    poses.rotations[:, INDEX["forearm.L"]] = bend("forearm.L", swing)
    with pytest.raises(Refusal, match="moved alike"):
        moved_sensor(suit.sense(poses))


def test_layouts_fit_the_sensors():
    assert all(len({*each.joints.values()} & {*WEARABLE}) == len(each.joints) for each in layouts().values())
    assert fitting_layout(["10", "9", "2"]) == {"2": "upper_chest", "9": "forearm.L", "10": "forearm.R"}
    assert mean_frame(Suit({"1": "head"}).sense(joined(held("STAND"), held("SKI"))))[1] == ["1"]


def avatar(**turns):
    """Joint places of one VMC frame, whose bones are unturned but for these."""
    places = {"Hips": (0, 0.93, 0), ROOT: turns.pop("at", (0, 0, 0))}
    frame = Frame(VMC, dict.fromkeys(BONES, (1, 0, 0, 0)) | turns, places)
    return dict(zip(INDEX, forward_kinematics(BODY, Converter(VMC, None).follow(frame).poses)[0][0], strict=True))


def test_vmc_is_in_unitys_axes():
    at = avatar()
    assert angle(at["hand.L"] - at["upper_arm.L"], np.array([0, 1, 0])) < 0.1
    assert at["foot.L"][2] == pytest.approx(0.08, abs=0.005)
    # Unity turns clockwise: 90 degrees about y takes forward to the right, and the left arm forward.
    at = avatar(LeftLowerArm=(HALF, 0, HALF, 0), RightUpperLeg=(HALF, -HALF, 0, 0),
                RightIndexProximal=(HALF, 0, 0, -HALF))
    assert angle(at["hand.L"] - at["forearm.L"], np.array([1, 0, 0])) < 0.1
    assert angle(at["shin.R"] - at["thigh.R"], np.array([1, 0, 0])) < 0.1
    assert angle(at["index2.R"] - at["index1.R"], np.array([0, 0, -1])) < 0.1
    at = avatar(**{ROOT: (HALF, 0, HALF, 0)}, at=(1, 0, 2))
    assert at["hips"][:2] == pytest.approx((2, -1), abs=0.02)
    assert angle(at["hand.L"] - at["upper_arm.L"], np.array([1, 0, 0])) < 0.1


def test_an_avatar_in_high_heels_stands_on_the_floor():
    legs = {side + bone: (0, -0.35, 0) for side in ("Left", "Right") for bone in ("LowerLeg", "Foot")}
    live, turns = Converter(VMC, None), dict.fromkeys(BONES, (1, 0, 0, 0))
    standing, jumping = (live.follow(Frame(VMC, turns, legs | {"Hips": (0, up, 0)})).poses for up in (0.88, 1.23))
    assert soles(BODY, standing)[..., 2] == pytest.approx(0, abs=0.005)
    assert jumping.hips[0, 2] - standing.hips[0, 2] == pytest.approx(0.85 / 2)


def test_vmc_bones_that_are_not_normalised_are_calibrated():
    walk, chance = cmu_walk()[::40], np.random.default_rng(0)
    own = {joint: rotation.unit(chance.normal(size=4)) for joint in INDEX} | {None: rotation.IDENTITY}

    def sent(poses):
        return {bone: rotation.multiply(rotation.inverse(own[HUMAN.joints[INDEX[BONES[bone]]].parent]), turns,
                                        own[BONES[bone]]) for bone, turns in to_unity(poses)[0].items()}

    found = calibrate_bones(Frame(VMC, {bone: turns[0] for bone, turns in sent(held("A", 1)).items()}), "A")
    raw = RawTake(VMC, {bone: RawTrack(np.arange(len(turns)) / 3, turns) for bone, turns in sent(walk).items()})
    assert degrees_between(convert_take(raw, found, 3, UNTOUCHED).poses.rotations, walk.rotations).max() < 0.01


def test_a_glove_bends_the_fingers_and_a_lost_sample_holds():
    live = Converter(SENSORS, None)
    live.follow(Frame(SENSORS, glove={"index2.R/flex": 60, "index1.R/abduct": 10, "shin.L/flex": 90}))
    angles = joint_angles(live.follow(Frame(SENSORS, glove={"index2.R/flex": np.nan})).poses.rotations)[0]
    assert angles[[INDEX[joint] for joint in ("index1.R", "index2.R", "index3.R", "shin.L")]] == pytest.approx(
        np.array([[0, 10, 0], [60, 0, 0], [40, 0, 0], [0, 0, 0]]), abs=1e-6)


def test_a_raw_take_is_stored_whole_and_damage_is_refused():
    suit = Suit(layouts()["three"].joints, places=True)
    raw = replace(suit.sense(held("T", 5)), shapes={"é=\n": RawTrack(np.array([7.0]), np.array([[0.5]]))},
                  calibration=calibrated(suit).to_text())
    data, chance = pack(raw), np.random.default_rng(0)
    back = unpack(data)
    assert back.calibration == raw.calibration and back.shapes["é=\n"].values == 0.5
    assert back.places["3"].values == pytest.approx(raw.places["3"].values, abs=1e-6)
    with pytest.raises(Refusal, match="newer"):
        unpack(data.replace(b'"version": 1', b'"version": 2', 1))
    refused = 0
    for _ in range(120):
        damaged = bytearray(data[:chance.choice([len(data), len(data), chance.integers(1, len(data))])])
        damaged[chance.integers(len(damaged))] = chance.choice(list(b'0-9e"[]{},x\xff'))
        try:
            back = unpack(bytes(damaged))
            poses = convert_take(back, Calibration.from_text(back.calibration), 30, Cleanup()).poses
            assert isinstance(poses, Poses) and np.isfinite(poses.rotations).all()
        except Refusal:
            refused += 1
    assert 20 < refused < 115


def test_a_sensor_is_worn_where_its_name_or_number_says():
    assert fitting_layout(["head", "Pelvis", "left_thigh", "RightLowerArm", "hand.L"]) == {
        "head": "head", "Pelvis": "hips", "left_thigh": "thigh.L", "RightLowerArm": "forearm.R", "hand.L": "hand.L"}
    assert fitting_layout(["l_wrist", "a", "b"]) == {"l_wrist": "forearm.L", "a": "upper_chest", "b": "forearm.R"}
    assert fitting_layout(["0", "2"]) == {"0": "upper_chest", "2": "forearm.R"}


def test_turning_the_only_sensor_leaves_the_body_on_its_mark():
    suit, poses = Suit({"1": "head"}), held("STAND", 240)
    poses.rotations[:, 0] = rotation.about(rotation.Z, np.linspace(0, 3, 240))
    captured = convert_take(suit.sense(poses), calibrated(suit), 30, Cleanup())
    poses = retarget(captured, BODY, Mark((0, 0, 0), 0), Cleanup())
    assert np.abs(poses.hips[-1, :2]).max() < 0.05
