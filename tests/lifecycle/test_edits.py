"""Renaming, hiding and copying, before and after a bake."""

import bpy
import numpy as np
import pytest
from support import bakes, scenes, throngs
from support.lifecycle import mishaps, shot
from support.lifecycle.promises import settled

ops = bpy.ops.personae


def test_renamed_bones_and_shapes_are_followed(ann):
    ops.add_muscle(origin="Bip01_L_UpperArm", insertion="Bip01_L_Forearm")
    bakes.animate(ann, "Own", ann.pose.bones["Bip01_Head"], "location", {1: (0, 0, 0), 6: (0, 0.1, 0)})
    both = [ann, *ann.children]
    own = shot.poses(both)
    ops.bake()
    baked = shot.poses([ann])
    mishaps.rename_bones([ann])
    mishaps.rename_shapes([ann])
    assert ops.bake_muscles() == {"FINISHED"}
    ops.bake()
    assert np.allclose(shot.poses([ann]), baked, atol=1e-4)
    mishaps.rename(both)
    ops.clear_bake()
    assert np.allclose(shot.poses(both), own, atol=1e-5)


@pytest.mark.parametrize("mishap", [mishaps.disable, mishaps.exclude])
def test_what_blender_does_not_evaluate_is_baked_where_it_stands(ann, mishap, tmp_path):
    ops.bake()
    curves = settled()["actions", "Ann Bake", "curves"]
    ops.clear_bake()
    mishap([ann, bpy.data.objects["Mark"]])
    bakes.reload(tmp_path / "shot.blend")
    ops.bake()
    assert settled()["actions", "Ann Bake", "curves"] == curves
    assert not bpy.data.objects["Ann"].visible_get() and not bpy.context.scene.collection.objects


@pytest.mark.parametrize("mishap", [mishaps.duplicate, mishaps.duplicate_linked])
def test_a_copy_of_a_baked_character_is_baked_and_cleared_by_itself(ann, mishap):
    ops.bake()
    before = shot.poses([ann, *ann.children])
    mishap([ann])
    copy = bpy.data.objects["Ann.001"]
    ann.personae.locked = True
    ops.bake()
    assert copy.animation_data.action != ann.animation_data.action
    ops.clear_bake()
    assert copy.animation_data is None
    assert np.allclose(shot.poses([ann, *ann.children]), before)


def test_copies_of_a_crowd_and_of_its_scene_leave_the_original_alone(whole_shot):
    shot.lighten()
    throng, first = bpy.data.objects["Throng"], bpy.context.scene
    throng.personae.crowd.locked, first.frame_end = False, 8
    bpy.data.objects["Cy"].personae.tree = None
    ops.bake()
    feet = throngs.feet("Throng People")
    mishaps.duplicate_alone([throng])
    ops.remove_crowd()
    mishaps.copy_scene([])
    with pytest.raises(RuntimeError, match="Make Own Copy"):
        ops.bake()
    shot.activate(shot.playing("Ann")[0])
    ops.copy_tree()
    shot.playing("Throng")[0].personae.crowd.speed = 0.4
    ops.bake()
    assert not np.allclose(throngs.feet(shot.playing("Throng People")[0].name), feet, atol=0.01)
    shot.activate(shot.playing("Throng")[0])
    ops.remove_crowd()
    bpy.context.window.scene = first
    assert np.array_equal(throngs.feet("Throng People"), feet)


def test_a_bake_from_edit_mode_moves_the_muscles_and_goes_back_to_it(ann):
    ops.add_muscle(origin="Bip01_L_Thigh", insertion="Bip01_L_Calf")
    ann.personae.muscles.with_bake = True
    bpy.ops.object.mode_set(mode="EDIT")
    assert scenes.bake() == ""
    assert ann.mode == "EDIT"
