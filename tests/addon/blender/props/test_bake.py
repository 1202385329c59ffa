import json
import math
import struct

import bpy
import numpy as np
import pytest
from support.scenes import add_step, bake, character, each_frame, joints, mark

from personae.addon.blender import compat
from personae.addon.blender.output import bakes

FRAMES = 72


def ball(at=(0, -0.9, 0.11), name="Ball"):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=0.11, location=at)
    bpy.context.object.name = name
    return bpy.context.object


def matrices(obj, frames=None):
    return np.array([obj.matrix_world.copy() for _ in each_frame(frames or range(1, FRAMES + 1, 3))])


def kicked(obj=None):
    rig, obj = character(), obj or ball()
    add_step(rig, "kick", obj)
    return rig, obj


def lobbed():
    """A ball that the animator has keyed to fly at a character on the origin, and to grow."""
    obj = ball()
    for frame in range(1, 50):
        seconds = max(frame - 12, 0) / 24
        obj.location, obj.color = (0.1, 4 * seconds - 4, 1.2 + 4.6 * seconds - 4.9 * seconds**2), (frame / 50, 0, 0, 1)
        obj.keyframe_insert("location", frame=frame)
        obj.keyframe_insert("color", frame=frame)
    return obj


def test_any_rotation_mode_parent_scale_and_delta_give_the_same_flight(scene):
    _, obj = kicked()
    bpy.context.view_layer.update()
    world = obj.matrix_world.copy()
    assert bake(FRAMES) == ""
    expected = matrices(obj)
    assert np.linalg.norm(expected[-1, :3, 3] - expected[0, :3, 3]) > 2
    parent = mark("Parent", 3, 1, 2)
    parent.rotation_euler, parent.scale = (0.4, -0.9, 2), (2.5,) * 3
    for mode in ("ZXY", "QUATERNION", "AXIS_ANGLE"):
        bpy.ops.personae.clear_bake()
        obj.parent, obj.rotation_mode, obj.delta_location, obj.delta_scale = parent, mode, (0.3, 0.2, -1), (2, 2, 2)
        obj.delta_rotation_euler, obj.delta_rotation_quaternion = (0.5, 0.2, 1), (0.6, 0, 0.8, 0)
        bpy.context.view_layer.update()
        obj.matrix_world = world
        own = tuple(obj.location), tuple(obj.scale)
        bake(FRAMES)
        assert matrices(obj) == pytest.approx(expected, abs=0.004), mode
        assert (tuple(obj.location), tuple(obj.scale)) == own
    bpy.ops.personae.clear_bake()
    assert tuple(obj.delta_location) == pytest.approx((0.3, 0.2, -1))
    assert np.array(obj.matrix_world) == pytest.approx(np.array(world), abs=1e-5)
    assert obj.animation_data is None
    assert not bpy.data.actions


def test_baking_again_from_any_frame_or_the_nla_gives_the_same(scene):
    _, obj = kicked()
    bake(FRAMES)
    once, fingerprint = matrices(obj), bakes.stamp(obj.animation_data.action)
    bake()
    assert bakes.stamp(obj.animation_data.action) == fingerprint
    bake(from_frame=60)
    assert matrices(obj) == pytest.approx(once, abs=0.004)
    strip = obj.animation_data.nla_tracks.new().strips.new("Bake", 1, obj.animation_data.action)
    obj.animation_data.action = None
    bake()
    assert obj.animation_data.action is None
    assert strip.action.name == "Ball Bake"
    assert matrices(obj) == pytest.approx(once, abs=0.004)
    assert len(bpy.data.actions) == 3  # and the face's


def test_an_animated_prop_plays_on_until_it_is_caught_and_comes_back_whole(scene):
    obj, rig = lobbed(), character()
    own, before = obj.animation_data.action, matrices(obj)
    add_step(rig, "catch", obj)
    for in_nla in (False, False, True):
        if in_nla:
            obj.animation_data.nla_tracks.new().strips.new("Bake", 1, obj.animation_data.action)
            obj.animation_data.action = None
        assert bake(FRAMES) == ""
        after = matrices(obj)
        assert after[:10] == pytest.approx(before[:10], abs=1e-3)
        assert after[-1, :3, 3] == pytest.approx(joints(rig, ("hand.L", "hand.R"), [70])[0].mean(axis=0), abs=0.12)
        assert obj.color[0] == pytest.approx(0.98)
    bpy.ops.personae.clear_bake()
    assert obj.animation_data.action == own
    assert matrices(obj) == pytest.approx(before)


def test_an_unused_prop_is_cleared_and_edited_keys_are_kept(scene):
    rig, obj = kicked()
    bake(FRAMES)
    compat.curves(obj.animation_data.action)[0].keyframe_points[0].co.y += 0.5
    rig.personae.tree.nodes.active.target = None
    assert '"Ball Bake (edited)"' in bake()
    assert obj.animation_data is None
    assert matrices(obj)[:, :3, 3] == pytest.approx(np.tile((0, -0.9, 0.11), (24, 1)))


def test_a_locked_character_keeps_its_props_through_renaming_baking_and_clearing(scene):
    rig, obj = kicked()
    bake(FRAMES)
    before, rig.personae.locked, rig.name = matrices(obj), True, "Anna"
    add_step(character("Bob", (3, 0, 0)), "wave")
    bake()
    bpy.ops.personae.clear_bake()
    assert matrices(obj) == pytest.approx(before)
    assert np.ptp(before[:, 1, 3]) > 2


def test_a_cancelled_or_refused_bake_leaves_no_draft(scene):
    _, obj = kicked()
    bake(FRAMES)
    obj.animation_data.action["personae"]["version"] = 99
    actions = set(bpy.data.actions)
    with pytest.raises(RuntimeError, match="Ball was baked by a newer Personae"):
        bake()
    assert set(bpy.data.actions) == actions


def test_a_child_rides_its_parent_and_can_be_taken_from_where_that_ends_up(scene):
    rig, obj = character(), ball()
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=(0, -0.9, 0.15))
    crate = bpy.context.object
    obj.parent, obj.location, obj.scale = crate, (0, 0, 0.19), (0.35,) * 3
    add_step(rig, "kick", crate, size=0.5)
    add_step(rig, "pick_up", obj)
    assert bake(260) == ""
    riding = np.linalg.inv(matrices(crate)) @ matrices(obj)
    assert riding == pytest.approx(np.broadcast_to(riding[0], riding.shape), abs=0.002)
    assert matrices(crate)[-1, 1, 3] < -1.1
    hands, end = joints(rig, ("hand.L", "hand.R"), [260])[0], matrices(obj, [260])[0, :3, 3]
    assert np.linalg.norm(hands - end, axis=1).min() < 0.15


def test_a_portable_prop_is_not_ground(scene):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, -1, -0.3))
    bpy.ops.personae.mark_prop(kind="PORTABLE")
    rig = character()
    add_step(rig, "walk", mark("There", 0, -1))
    bake(FRAMES)
    assert joints(rig, ["toe.L"], [FRAMES])[0, 0, 2] < 0.06


def test_a_rigid_body_is_warned_of(scene):
    obj = ball()
    bpy.ops.rigidbody.object_add()
    obj.rigid_body.enabled = False
    kicked(obj)
    assert '"Ball" is an active rigid body' in bake(FRAMES)


def test_export_takes_the_props_along(scene, tmp_path):
    _, obj = kicked()
    ball((5, 5, 0), "Other")
    obj.rotation_euler.z = math.pi / 3
    bake(FRAMES)
    end = matrices(obj, [FRAMES])[0, :3, 3]
    bpy.ops.personae.export(filepath=str(tmp_path / "shot.glb"))
    data = (tmp_path / "shot.glb").read_bytes()
    nodes = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]
    assert "Other" not in [node["name"] for node in nodes]
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "shot.glb"))
    assert matrices(bpy.data.objects["Ball"], [FRAMES])[0, :3, 3] == pytest.approx(end, abs=0.002)
