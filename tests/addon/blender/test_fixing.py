"""Set Action Aside and Add Fix Layer."""

import bpy
import numpy as np
import pytest
from mathutils import Quaternion
from support import scenes

from personae.addon.blender.rigs.tied import why_tied

ops = bpy.ops.personae


def test_a_rig_whose_action_keys_its_place_stays_where_it_is_put_once_that_is_set_aside(scene):
    rig = scenes.character()
    assert not why_tied(rig)
    rig.keyframe_insert("location", frame=1)
    action, rig.location.x = rig.animation_data.action, 5
    assert "Press Set Action Aside" in why_tied(rig)
    ops.set_action_aside()
    assert scenes.hips(rig, [2])[0, 0] == pytest.approx(5, abs=0.01)
    assert action.use_fake_user and not why_tied(rig)
    with pytest.raises(RuntimeError, match="Move it as it is"):
        ops.set_action_aside()


def test_a_fix_layer_changes_nothing_until_it_is_keyed_and_outlasts_the_next_bake(scene):
    rig, scene.frame_start = scenes.character(), 5
    scenes.add_step(rig, "walk")
    assert not ops.add_fix_layer.poll()
    scenes.bake(20)
    joints = ("foot.L", "hand.R")
    baked = scenes.joints(rig, joints)
    bpy.context.view_layer.objects.active = rig.children[0]
    ops.add_fix_layer()
    assert rig.mode == "POSE"
    assert np.allclose(scenes.joints(rig, joints), baked, atol=1e-5) and not ops.add_fix_layer.poll()

    forearm = rig.pose.bones["forearm.R"]
    forearm.rotation_quaternion @= Quaternion((1, 0, 0), 0.5)
    forearm.keyframe_insert("rotation_quaternion")
    fixed = scenes.joints(rig, joints)
    moved = np.linalg.norm(fixed - baked, axis=2)
    assert moved[:, 0].max() < 1e-5 and moved[:, 1].min() > 0.05
    assert not scenes.bake()
    ops.check_scene()
    assert not scene.personae.checks.problems
    assert np.allclose(scenes.joints(rig, joints), fixed, atol=1e-5)
