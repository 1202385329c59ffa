import random
import re

import numpy as np
import pytest
from support.performers import OFFSETS, angle, bvh_text, degrees_between, gesture_directions, read_bvh
from support.shared import shared

from personae.addon.body import rotation
from personae.addon.body.body import forward_kinematics
from personae.addon.body.skeleton import INDEX
from personae.addon.errors import Refusal
from personae.addon.motion.clips.feet import soles

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")
FILES = ("cmu_12_01_walk", "fair_dab", "games105_run_metres", "mixed_orders_60joints_crlf", "pymo_walk_xyz",
         "rokoko_dance", "xsens_names_yxz_crlf")
NAMELESS = {name: f"j{number}" for number, name in enumerate(OFFSETS)}
PLAIN = bvh_text(seconds=0.3)


def under_a_still_root(text):
    head, rows = text.split("Frame Time:")
    head = head.replace("ROOT", "ROOT Reference\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nJOINT")
    return head.replace("MOTION", "}\nMOTION") + "Frame Time:" + re.sub(r"\n(?=.)", "\n0 0 0 ", rows)


@pytest.mark.parametrize("text", [
    *(pytest.param(bvh_text(**spelling), id=str(spelling)[:50]) for spelling in (
        {}, {"unit": 100, "order": "XYZ", "rate": 120}, {"unit": 0.01, "order": "YZX", "z_up": True, "rate": 50},
        {"rest": "A", "order": "ZYX", "six": True}, {"rest": "X"}, {"rest": "X", "z_up": True, "six": True, "unit": 39},
        {"names": NAMELESS}, {"rest": "X", "names": NAMELESS},
        {"names": {name: f"Bip 01:{name}" for name in OFFSETS}})),
    pytest.param(under_a_still_root(bvh_text()), id="still root")])
def test_one_motion_however_it_is_spelled(text):
    captured, notes = read_bvh(text)
    places, turns = forward_kinematics(captured.body, captured.poses)
    assert len(places) == 46 and not notes
    for (start, end), direction in gesture_directions(46, 30).items():
        assert angle(places[:, INDEX[end]] - places[:, INDEX[start]], direction).max() < 0.5, start
    assert np.abs(soles(captured.body, captured.poses)[:, 1, :, 2]).max() < 0.01
    for joint in ("hips", "upper_chest", "head", "foot.L"):
        assert degrees_between(turns[0, INDEX[joint]], rotation.IDENTITY) < 2, joint


@pytest.mark.parametrize("name", FILES)
def test_real_files_stand_on_the_floor_with_knees_that_bend_forward(name):
    captured, notes = read_bvh(shared(f"data/bvh/{name}.bvh").read_bytes())
    places, _ = forward_kinematics(captured.body, captured.poses)
    hops = 0.06 * (name == "rokoko_dance")  # it is in the air for half of its frames
    assert not notes and np.median(places[:, INDEX["head"], 2]) > 1.2
    assert abs(np.median(soles(captured.body, captured.poses)[..., 2].min(axis=(1, 2)))) < hops + 0.04
    calves = rotation.rotate(captured.poses.rotations[:, [INDEX["shin.L"], INDEX["shin.R"]]], -rotation.Z)
    assert calves[..., 0].max() < 0.15 and np.median(np.abs(calves[..., 1])) < 0.15
    assert degrees_between(captured.poses.rotations[0], captured.poses.rotations[1]).max() < 30


@pytest.mark.parametrize("saved", [
    lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r"), lambda text: text.encode("utf-16"),
    lambda text: text.encode("utf-8-sig"), lambda text: text.replace(" ", "\t ").replace("\n", " \n\n"), str.lower,
    lambda text: text.replace(".", ","), lambda text: text.replace("\n{", " {"), lambda text: "# A take\n" + text,
    lambda text: text.replace("0.93000 ", "0.93000\n"), lambda text: text + "\x1a",
    lambda text: text.replace("Spine1", "Rücken").encode("latin-1"), lambda text: text.replace("Spine1", "Spine")])
def test_files_as_people_save_them(saved):
    assert degrees_between(read_bvh(saved(PLAIN))[0].poses.rotations, read_bvh(PLAIN)[0].poses.rotations).max() < 1e-3


def test_a_cut_file_gives_its_whole_frames_and_lost_values_are_bridged():
    captured, notes = read_bvh(PLAIN[:-60])
    assert len(captured.poses.hips) == 9 and '"10" frames, and has 9' in notes[0]
    lines = PLAIN.split("\n")
    lines[-5] = lines[-5].replace("0.93000", "-1.#IND00")
    assert np.ptp(read_bvh("\n".join(lines))[0].poses.hips, axis=0).max() < 1e-6


@pytest.mark.parametrize(("text", "cause"), [
    ("", "no HIERARCHY"), (PLAIN.split("MOTION")[0], "no MOTION"), (PLAIN.replace("}", "", 1), "not closed"),
    (PLAIN.replace("0.0333333", "0"), "Frame Time"), (PLAIN.replace("CHANNELS 6", "CHANNELS 5"), "line 5"),
    (PLAIN.replace("0.93000", "high", 1), r'"high" in line \d+'), (PLAIN.replace("0.93000 ", "", 1), "65 numbers"),
    ("HIERARCHY\nROOT a {\n" + "JOINT b {\n" * 5000 + "MOTION Frames: 1 Frame Time: 1\n", "100 deep"),
    ("HIERARCHY MOTION Frames" + " " * 100_000, "no MOTION"),
    ("HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation } MOTION Frames: 1 Frame Time: 1\n0", "not recognised")],
    ids=lambda value: value[:12])
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_bvh(text)


def test_fuzzed_files_are_read_or_refused():
    chance, words, outcomes = random.Random(0), re.split(r"(\s+)", PLAIN), set()
    junk = ("", "{", "}", "nan", "1e308", "-1", "0", "JOINT", "End", "\n", "\0", "999999999", "Xposition", "MOTION")
    for _ in range(200):
        damaged = list(words)
        for _ in range(chance.choice((1, 1, 3))):
            damaged[chance.randrange(len(words))] = chance.choice(junk)
        try:
            poses = read_bvh("".join(damaged))[0].poses
            outcomes.add(bool(np.isfinite(poses.hips).all() and np.isfinite(poses.rotations).all()))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
