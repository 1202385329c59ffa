"""What earlier versions stored still opens whole, and their names still exist. Blender 4.2 saved the samples."""

import json
import re
import shutil

import bpy
import numpy as np
import pytest
from support import rigs, scenes, stored

from personae.addon.blender import motions
from personae.addon.blender.nodes import KINDS
from personae.addon.blender.recording.connection import journal_folder
from personae.addon.blender.rigs.fitting import joint_bones

ops = bpy.ops.personae
FRAMES = 30, 96
HIPS = np.array([[0.1636, -0.7276, 0.9027], [0.16, -1.3155, 0.9251]])  # as version 0.1 evaluated them


@pytest.fixture
def ann(scene):
    """She walks with a nod of her own making, and picks up a cup."""
    stored.open_sample("shot-1.blend")
    return bpy.data.objects["Ann"]


def cup_height():
    bpy.context.scene.frame_set(96)
    return bpy.data.objects["Cup"].matrix_world.translation.z


def test_a_stored_shot_plays_and_bakes_again(ann):
    assert np.abs(scenes.hips(ann, FRAMES) - HIPS).max() < 1e-3
    assert scenes.bake() == ""
    assert np.abs(scenes.hips(ann, FRAMES) - HIPS).max() < 0.03
    assert cup_height() > 1.04
    assert sorted(bpy.data.actions.keys()) == ["Ann Bake", "Cup Bake"]


def test_a_stored_bake_is_resumed_and_cleared(ann):
    assert scenes.bake(from_frame=40) == ""
    assert np.abs(scenes.hips(ann, FRAMES[:1]) - HIPS[0]).max() < 1e-3
    assert cup_height() > 1.04
    bpy.ops.personae.clear_bake()
    assert (cup_height(), len(bpy.data.actions)) == (1, 0)


def furthest(seen, saved, name):
    return max(np.abs(np.subtract(*frame)).max(initial=0) for frame in zip(seen[name], saved[name], strict=True))


@pytest.mark.parametrize(("name", "movers", "kept"), [
    ("cast-2.blend", ["Ann", "Ann Skin", "Ben", "Rex", "Mark"], ["Ben Take", "Ben Walk Cycle", "Mark Live", "arm"]),
    ("street-2.blend", ["Keyed 001", "Instanced People", "Car"], [])])
def test_a_stored_scene_opens_whole_plays_as_saved_bakes_again_and_clears(scene, name, movers, kept):
    saved = stored.open_sample(name)
    found, seen, actions = stored.settings(), stored.played(), sorted(bpy.data.actions.keys())
    assert {path: found.get(path) for path in saved["settings"]} == saved["settings"]
    assert {name: error for name in saved["played"] if (error := furthest(seen, saved["played"], name)) > 1e-3} == {}
    assert [name for name in movers if np.allclose(seen[name][0], seen[name][-1], atol=0.02)] == []

    assert scenes.bake(from_frame=14) == ""
    resumed = stored.played()
    assert all(np.allclose(resumed[name][:2], seen[name][:2], atol=0.01) for name in movers)
    assert scenes.bake() == ""
    assert max(furthest(stored.played(), seen, name) for name in movers) < 0.3  # motion is still being improved
    assert sorted(bpy.data.actions.keys()) == actions
    ops.clear_bake()
    assert sorted(bpy.data.actions.keys()) == kept


def test_the_stored_tree_has_every_released_node_and_stored_takes_are_keyed_again(scene):
    saved = stored.open_sample("cast-2.blend")["played"]
    released = set(re.findall(r"^node\.(\w+)", (stored.FOLDER / "names.txt").read_text(), re.M))
    assert {node.bl_idname for node in bpy.data.node_groups["Every Node"].nodes} == released
    ben = bpy.context.view_layer.objects.active = bpy.data.objects["Ben"]
    assert saved["Ann Skin shapes"][0] != saved["Ann Skin shapes"][-1]
    for take in ("Ben Take", "arm"):
        ops.play_take(take=take)
        before = scenes.joints(ben, ["hand.L", "head"], (2, 8))
        ops.redo_take(take=take)
        assert np.abs(scenes.joints(ben, ["hand.L", "head"], (2, 8)) - before).max() < 0.02


def test_a_stored_journal_becomes_the_take_that_was_recorded(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    stored.open_sample("cast-2.blend")
    ben = bpy.context.view_layer.objects.active = bpy.data.objects["Ben"]
    ops.play_take(take="Ben Take")
    recorded = scenes.joints(ben, ["hand.L", "head"], (2, 12))
    journal_folder().mkdir(parents=True)
    shutil.copy(stored.FOLDER / "journal-1.journal", journal_folder())
    ops.recover_take()
    assert ben.animation_data.action.name == "Ben Take 2"
    assert np.abs(scenes.joints(ben, ["hand.L", "head"], (2, 12)) - recorded).max() < 0.02


def test_a_stored_motion_and_mapping_load(scene):
    rig = bpy.context.view_layer.objects.active = rigs.build_rig("mixamo")
    ops.make_character()
    recognised, rig.personae.rig.bones.head = joint_bones(rig), ""
    ops.load_mapping(filepath=str(stored.FOLDER / "mapping-1.json"))
    assert joint_bones(rig) == recognised
    ops.import_motion(filepath=str(stored.FOLDER / "motion-1.json"))
    assert "My Nod" in [motion.label for motion in motions.entries().values()]


def test_stored_personalities_muscles_brains_and_layouts_load(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    stored.open_sample("cast-2.blend")
    ann, ben, rex = (bpy.data.objects[name].personae for name in ("Ann", "Ben", "Rex"))
    bpy.context.view_layer.objects.active = ben.id_data
    ops.import_personality(filepath=str(stored.FOLDER / "personality-1.json"))
    ops.set_personality(preset="personality-1")
    assert ben.personality.openness == pytest.approx(0.83)

    layouts = tmp_path / "scripts/presets/personae/layouts"
    layouts.mkdir(parents=True)
    shutil.copy(stored.FOLDER / "layout-1.json", layouts)
    head, ben.capture.sensors.head = ben.capture.sensors.head, ""
    ops.set_layout(preset="layout-1")
    assert ben.capture.sensors.head == head != ""

    bpy.context.view_layer.objects.active = ann.id_data
    names = ann.muscles.muscles.keys()
    ops.remove_muscles()
    ops.load_muscles(filepath=str(stored.FOLDER / "muscles-1.json"))
    assert ann.muscles.muscles.keys() == names != []

    bpy.context.view_layer.objects.active, goal = rex.id_data, rex.tree.nodes["Goal"]
    brain, goal.brain = goal.brain, ""
    ops.load_brain(filepath=str(stored.FOLDER / "brain-1.json"))
    assert json.loads(goal.brain)["arrays"] == json.loads(brain)["arrays"]


def test_released_operators_properties_and_menu_values_exist(scene):
    """A line is an owner and its fields. A menu is stored as a number, so those must stay too."""
    for line in (stored.FOLDER / "names.txt").read_text().splitlines():
        owner, *fields = line.split()
        kind, name, *groups = owner.split(".")
        struct = (getattr(ops, name).get_rna_type() if kind == "ops" else KINDS[name].bl_rna if kind == "node" else
                  getattr(bpy.types, kind).bl_rna.properties[name].fixed_type)
        for group in groups:
            struct = struct.properties[group].fixed_type
        for field, _, items in (each.partition("=") for each in fields):
            assert field in struct.properties, f"{owner}: {field}"
            if items and (menu := struct.properties[field].enum_items_static):
                now = {item.identifier if kind == "ops" else f"{item.identifier}:{item.value}" for item in menu}
                assert set(items.split(",")) <= now, f"{owner}: {field}"
