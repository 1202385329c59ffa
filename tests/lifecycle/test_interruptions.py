"""Undo, Esc, a disabled add-on and faults, in the middle of things."""

import time

import bpy
import numpy as np
import pytest
from support.lifecycle import buttons, shot
from support.lifecycle.fingerprint import differences
from support.lifecycle.promises import CANCELLED, Witness, settled

import personae
from personae.addon.blender import clearing
from personae.addon.blender.live import running
from personae.addon.blender.recording import connection

ops = bpy.ops.personae


def dragged_run():
    ops.live()
    ops.step_live(frames=2)
    bpy.data.objects["Mark"].location.x = -3
    ops.step_live(frames=6)


def following_a_performer():
    buttons.BUTTONS["connect"].prepare(None)
    ops.connect()
    arm, late = bpy.data.objects["Ann"].pose.bones["Bip01_L_UpperArm"], time.monotonic() + 20
    while np.allclose(arm.rotation_quaternion, (1, 0, 0, 0)):
        assert time.monotonic() < late
        time.sleep(0.01)
        connection.studio.drain()
        connection.studio.show()


@pytest.mark.parametrize("at", [0, 0.99])
def test_esc_during_keep_gives_the_scene_back_and_the_run_can_still_be_kept(ann, at, tmp_path):
    ops.bake()
    before, witness = settled(), Witness(tmp_path)
    dragged_run()
    assert not witness.press("keep_live", esc=lambda _, share: share >= at) and witness.refusal == CANCELLED
    assert not differences(before, settled())
    assert witness.press("keep_live")
    assert bpy.context.scene.frame_end == 9 and bpy.data.objects["Mark"].animation_data.action.name == "Mark Live"


def test_a_refused_or_cancelled_bake_leaves_a_run_as_it_was(ann, tmp_path):
    ops.bake()
    dragged_run()
    ops.step_live(frames=2)
    ops.keep_live()
    undisturbed, witness = settled(), Witness(tmp_path)
    bpy.context.scene.frame_end = 6
    bpy.data.objects["Mark"].animation_data_clear()
    bpy.data.actions.remove(bpy.data.actions["Mark Live"])
    bpy.data.objects["Mark"].location.x = 4
    dragged_run()
    assert not witness.press("bake", from_frame=-50) and witness.refusal != CANCELLED
    assert not witness.press("bake", esc=lambda _, share: share > 0.99) and witness.refusal == CANCELLED
    ops.step_live(frames=2)
    ops.keep_live()
    assert not differences(undisturbed, settled())


@pytest.mark.parametrize(("name", "settings"), [("add_crowd", {"characters": "Cast"}), ("import_map", {})])
@pytest.mark.parametrize(("role", "mode"), [("Ann", "POSE"), ("Ann Skin", "EDIT")])
def test_esc_gives_the_mode_back(ann, name, settings, role, mode, tmp_path):
    shot.write_files(tmp_path)
    shot.activate(bpy.data.objects[role])
    bpy.ops.object.mode_set(mode=mode)
    witness = Witness(tmp_path)
    assert not witness.press(name, esc=lambda *_: bpy.context.mode == "OBJECT", **settings)
    assert witness.refusal == CANCELLED and bpy.context.object.mode == mode


@pytest.mark.parametrize("mode", ["EDIT", "POSE"])
def test_a_rig_that_was_disabled_in_its_mode_stops_nothing(ann, mode, tmp_path):
    bpy.ops.object.mode_set(mode=mode)
    ann.hide_viewport = True
    ops.bake()
    ops.export(filepath=str(tmp_path / "ann.glb"))
    assert ann.mode == mode
    ops.add_crowd(count=1, characters="Cast")
    assert ann.mode == "OBJECT" and ann.hide_viewport


def with_muscles(rig):
    ops.add_muscle(origin="Bip01_L_Thigh", insertion="Bip01_L_Calf")
    rig.personae.muscles.with_bake = True


@pytest.mark.parametrize("earlier", [(), ("bake",), ("bake", "add_fix_layer")])
def test_esc_stops_the_muscles_of_a_bake(ann, earlier, tmp_path):
    with_muscles(ann)
    for name in earlier:
        getattr(ops, name)()
    bpy.data.objects["Mark"].location.x = -3
    witness, shares = Witness(tmp_path), []
    assert not witness.press("bake", esc=lambda _, share: shares.append(share) or share > 0.8)
    assert witness.refusal == CANCELLED and sum(share > 0.55 for share in shares) > 5


@pytest.mark.parametrize("longer", [0, 3])
def test_the_muscles_of_a_bake_are_those_that_bake_muscles_gives(ann, longer):
    with_muscles(ann)
    ops.bake()
    ops.add_fix_layer()
    bpy.data.objects["Mark"].location.x = -3
    bpy.context.scene.frame_end += longer  # the strip grows only as the bake is committed
    ops.bake()
    baked = settled()
    ops.bake_muscles()
    assert not differences(baked, settled())


def test_esc_late_in_add_crowd_leaves_no_trees_or_materials(ann, tmp_path):
    witness = Witness(tmp_path)
    assert not witness.press("add_crowd", esc=lambda _, share: share > 0.5, characters="Cast")
    assert witness.refusal == CANCELLED


@pytest.mark.parametrize("borrow", [dragged_run, following_a_performer])
def test_an_undo_step_made_while_a_rig_was_borrowed_has_its_own_pose(ann, borrow):
    def shown():
        return shot.poses(shot.playing("Ann") + shot.playing("Ann Skin"))

    before = shown()
    borrow()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert running.now.session is None and connection.studio is None
    assert np.allclose(shown(), before)


def test_disabling_the_add_on_ends_live_and_loses_nothing(ann):
    ops.bake()
    before = settled()
    dragged_run()
    personae.unregister()
    personae.register()
    assert not differences(before, settled())
    ops.bake()
    assert not differences(before, settled())


def test_live_ends_when_its_bones_or_shapes_are_changed(ann):
    ops.bake()
    ops.live()
    ann.children[0].shape_key_remove(ann.children[0].data.shape_keys.key_blocks["mouthSmileLeft"])
    ops.step_live()
    assert running.now.session is None and "deleted" in running.now.notice
    ops.live()
    ann.data.bones[0].name = "Other"
    ops.step_live()
    assert running.now.session is None and "bones" in running.now.notice


@pytest.mark.parametrize("mode", ["EDIT", "POSE"])
def test_a_setting_is_undone_from_other_modes(ann, mode, tmp_path):
    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode=mode)
    assert Witness(tmp_path).press("set_personality", undo=True)


def test_a_fault_of_ours_is_a_message(ann, monkeypatch):
    monkeypatch.undo()  # as users have it
    monkeypatch.setattr(clearing, "cast", lambda _scene: 1 / 0)
    with pytest.raises(RuntimeError, match=r"^Error: Clear Bake met a fault.*ZeroDivisionError.*Undo once"):
        ops.clear_bake()
