import csv
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from support.scenes import add_step, bake, character, each_frame

from personae.addon.blender import compat
from personae.addon.blender.feelings import curves

ANGER = "personae.personality.override.anger"


def idler(name="Ann", at=(0, 0, 0)):
    rig = character(name, at)
    add_step(rig, "idle", seconds=1)
    return rig


def felt(rig, name, frames=None):
    return np.array([rig[f"Felt {name}"] for _ in each_frame(frames)])


def key_anger(rig, *keys):
    for frame, value in keys:
        rig.personae.personality.override.anger = value
        rig.keyframe_insert(ANGER, frame=frame)


def anger_keys(rig):
    found = [curve for curve in compat.curves(rig.animation_data.action) if curve.data_path == ANGER]
    return [(key.co.x, round(key.co.y, 3)) for curve in found for key in curve.keyframe_points]


def test_emotion_and_mood_are_thinned_curves_that_clear_bake_removes(scene):
    rig = idler()
    before = set(rig.keys())
    rig.personae.personality.start.surprise = 0.8
    bake(97)
    seconds = np.arange(1, 97) / 24
    expected = 0.8 * (1 - np.exp(-1 / (0.8 * seconds)))
    assert felt(rig, "surprise")[1:] == pytest.approx(expected, abs=0.012)  # a frame lies up to a tick after its own
    assert felt(rig, "active mood")[1:] == pytest.approx(np.log(2 / 3 + 3 ** (expected - 1)) / np.log(3), abs=0.01)
    assert sum(len(curve.keyframe_points) for curve in curves.curves_of(rig)) < 97
    actions = len(bpy.data.actions)
    assert "edited" not in bake() and len(bpy.data.actions) == actions
    bpy.ops.personae.clear_bake()
    assert set(rig.keys()) == before and not bpy.data.actions and rig.animation_data is None


def test_a_presets_character_lasts_through_a_long_shot(scene):
    rigs = {}
    for number, preset in enumerate(("cheerful", "gloomy", "neutral")):
        rigs[preset] = idler(preset, (10 * number, 0, 0))
        bpy.ops.personae.set_personality(preset=preset)
    scene.render.fps = 4
    bake(240)
    scene.frame_set(240)
    assert rigs["cheerful"]["Felt happiness"] > 0.5 and rigs["gloomy"]["Felt sadness"] > 0.5
    assert curves.sample(rigs["neutral"], [240]).max() < 0.001


@pytest.mark.parametrize("baked_first", [False, True])
def test_keyed_emotions_override_and_outlive_every_bake(scene, baked_first):
    rig = idler()
    if baked_first:
        bake(60)
    key_anger(rig, (10, 0.9), (20, 0.5))
    for _ in range(2):
        assert "edited" not in bake(60)
        before, first, last, later = felt(rig, "anger", (8, 10, 20, 60))
        assert (before, first, last) == pytest.approx((0, 0.9, 0.5), abs=0.01) and 0.4 < later < 0.499
        assert anger_keys(rig) == [(10, 0.9), (20, 0.5)]
    key_anger(rig, (20, 0.2))
    bake()
    assert felt(rig, "anger", [20]) == pytest.approx(0.2, abs=0.01)
    bpy.ops.personae.clear_bake()
    assert anger_keys(rig) == [(10, 0.9), (20, 0.2)] and len(bpy.data.actions) == 1


def test_deleted_keys_stay_deleted_and_the_animators_other_keys_come_back(scene):
    rig = idler()
    key_anger(rig, (1, 0.9))
    rig.keyframe_insert("color", frame=3)
    bake(20)
    assert felt(rig, "anger", [20]) == pytest.approx(0.9, abs=0.01)  # a lone key holds
    rig.keyframe_delete(ANGER, frame=1)
    bake()
    assert felt(rig, "anger", [20]) < 0.01
    bpy.ops.personae.clear_bake()
    assert {curve.data_path for curve in compat.curves(rig.animation_data.action)} == {"color"}


def test_keys_above_a_bake_in_the_nla_are_read(scene):
    rig = idler()
    bake(30)
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("Bake", 1, animation.action)
    animation.action = None
    key_anger(rig, (5, 0.7), (25, 0.7))
    bake()
    assert felt(rig, "anger", [15]) == pytest.approx(0.7, abs=0.01)
    bpy.ops.personae.clear_bake()
    assert anger_keys(rig) == [(5, 0.7), (25, 0.7)]


def test_bake_from_frame_goes_on_with_the_feelings_that_it_had(scene):
    rig, other = idler(), idler("Bob", (1, 0, 0))
    rig.personae.personality.start.fear = 0.9
    bake(200)
    whole = [curves.sample(each, range(1, 201)) for each in (rig, other)]
    bake(from_frame=120)
    for each, earlier in zip((rig, other), whole, strict=True):
        assert curves.sample(each, range(1, 201)) == pytest.approx(earlier, abs=0.005)
    rig.personae.personality.start.fear = 0
    rig.personae.personality.resting.happiness = 0.8
    bake(from_frame=120)
    changed = curves.sample(rig, range(1, 201))
    assert changed[:119] == pytest.approx(whole[0][:119], abs=1e-5)
    assert np.abs(np.diff(changed[115:], axis=0)).max() < 0.02 and changed[-1, 3] > 0.3


def test_csv_and_plot_hold_the_curves_and_keep_names_as_text(scene, tmp_path):
    with pytest.raises(RuntimeError, match="Press Bake"):
        bpy.ops.personae.export_feelings(filepath=str(tmp_path / "none"))
    name = '=A<b>,"é"'
    rig = idler(name)
    rig.personae.personality.start.fear = 0.6
    bake(12)
    bpy.ops.personae.export_feelings(filepath=str(tmp_path / "table"))
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["character"], int(row["frame"])) for row in rows] == [(f"'{name}", frame) for frame in range(1, 13)]
    assert float(rows[0]["fear"]) == pytest.approx(0.6, abs=0.002)
    assert float(rows[0]["passive_mood"]) == pytest.approx(np.log(2 / 3 + 3**-0.4) / np.log(3), abs=0.002)
    for plotted, word in (("MOODS", name), ("EMOTIONS", "fear")):
        scene.personae.feelings.plotted = plotted
        bpy.ops.personae.save_feelings_plot(filepath=str(tmp_path / "plot"))
        assert word in [each.text for each in ElementTree.parse(tmp_path / "plot.svg").iter()]
