import math

import bpy
import numpy as np
import pytest
from support import rigs
from support.clips import angle_between, clip_step, keyed, sink, slip
from support.scenes import add_step, bake, character, hips, joints
from support.shared import shared
from support.takes import adult, perform, point, role, step

from personae.addon.blender import compat
from personae.addon.blender.clips.read import read_clip
from personae.addon.blender.rigs.fitting import read_fit
from personae.addon.blender.rigs.pose import read_poses
from personae.addon.body.body import forward_kinematics
from personae.addon.body.skeleton import INDEX
from personae.addon.motion.clips.cycle import Cycle

LIMBS = ("hand.L", "hand.R", "foot.L", "foot.R", "head")


def cycle(rig, **options):
    rigs.activate(rig)
    before = set(bpy.data.actions)
    bpy.ops.personae.export_cycle(**options)
    (action,) = set(bpy.data.actions) - before
    return action


def played(rig, action, names=LIMBS, rounds=2):
    compat.assign(rig.animation_data or rig.animation_data_create(), action)
    first, last = map(int, action.frame_range)
    return joints(rig, names, range(first, first + rounds * (last - first) + 1)), last - first


def contents():
    return [sorted(each.keys()) for each in (bpy.data.objects, bpy.data.armatures, bpy.data.scenes)]


def test_read_poses_is_the_inverse_of_the_fit(scene):
    rig = rigs.build_rig("mixamo")
    rigs.activate(rig)
    bpy.ops.personae.make_character()
    add_step(rig, "run")
    bake(30)
    fit = read_fit(rig)
    found, _ = forward_kinematics(fit.body, read_poses(rig, fit, [12, 30]))
    assert found[:, [INDEX[name] for name in LIMBS]] == pytest.approx(joints(rig, LIMBS, [12, 30]), abs=1e-3)


def test_an_action_of_a_rig_that_is_no_character_plays_on_another_and_its_source_is_untouched(scene):
    source = rigs.build_rig("mixamo")
    rigs.activate(source)
    bpy.ops.personae.make_character()
    action = cycle(source, motion="cheer")
    source.personae.version = 0
    source.hide_viewport, source.data.pose_position = True, "REST"
    source.pose.bones[3].rotation_quaternion = (0.5, 0.5, 0.5, 0.5)
    ann = character(at=(3, 0, 0))
    bpy.ops.personae.add_clip(action=action.name)
    assert ann.personae.tree.nodes.active.source == source
    before = contents()
    assert not bake(40)
    hand, head = joints(ann, ("hand.R", "head")).transpose(1, 0, 2)
    assert (hand - head)[:, 2].max() > 0.1
    assert np.abs(hips(ann)[:, :2] - (3, 0)).max() < 0.2
    assert contents() == before
    assert (source.animation_data, source.personae.is_character, source.data.pose_position) == (None, False, "REST")
    assert tuple(source.pose.bones[3].rotation_quaternion) == (0.5, 0.5, 0.5, 0.5)


@pytest.mark.parametrize(("motion", "in_place"), [("walk", True), ("run", False), ("wave", True), ("bow", True)])
def test_a_cycle_has_no_seam(scene, motion, in_place):
    ann = character(at=(1, 2, 0))
    ann.rotation_euler.z = 0.7
    bpy.context.view_layer.update()
    points, period = played(ann, cycle(ann, motion=motion, in_place=in_place, speed=0 if in_place else 3))
    way = points[period] - points[0]
    forward = np.array([math.sin(0.7), -math.cos(0.7), 0])
    assert way == pytest.approx(
        np.tile(forward * (not in_place) * 3 * period / 24, (5, 1)), abs=0.002 + 0.07 * (not in_place)
    )
    assert points[period:] - way == pytest.approx(points[:period + 1], abs=0.002)
    jolts = np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max(axis=1)
    assert jolts[period - 1] <= 1.1 * np.delete(jolts, period - 1).max()
    assert np.ptp(points, axis=0).max() > 0.1
    if motion == "walk":
        assert 95 < 120 * 24 / period < 125  # one stride, at the cadence of a free walk


def test_baked_frames_and_a_dogs_trot_become_cycles(scene):
    ann = character()
    add_step(ann, "walk")
    bake(80)
    points, period = played(ann, cycle(ann, of="bake", first=50, last=75))
    assert period == 25
    assert points[period] == pytest.approx(points[0], abs=0.002)
    assert np.abs(points[..., :2]).max() < 0.7
    dog = character("Rex", kind="dog")
    points, period = played(dog, cycle(dog, motion="trot"), ("foot.L", "head"))
    assert points[period] == pytest.approx(points[0], abs=0.002)
    assert np.ptp(points[:, 0], axis=0).max() > 0.1


def test_the_designer_bakes_a_loop_and_a_running_style(scene):
    ann, design = character(), scene.personae_run
    scene.frame_end = 50
    for lean in (0, 25):
        design.trunk_start = design.trunk_end = math.radians(90 - lean)
        bpy.ops.personae.bake_run_cycle()
        bpy.ops.personae.use_run_style()
    assert sum("Cycle" in action.name for action in bpy.data.actions) == 2
    period = round(0.72 * 24)
    assert joints(ann, LIMBS, [3 + period]) == pytest.approx(joints(ann, LIMBS, [3]), abs=0.002)
    add_step(ann, "run", speed=4.2)
    bake(60)
    _, back, up = (joints(ann, ["neck"], [60])[0, 0] - hips(ann, [60])[0])
    assert math.degrees(math.atan2(-back, up)) == pytest.approx(25, abs=5)
    bpy.ops.personae.reset_run()
    assert design.trunk_start == pytest.approx(math.pi / 2)


def test_what_makes_no_clip_is_refused_and_nothing_is_left_behind(scene):
    ann = character()
    nod, empty = cycle(ann, motion="nod"), bpy.data.actions.new("Empty")
    before = contents()
    with pytest.raises(RuntimeError, match='No armature has the bones that "Empty" moves'):
        bpy.ops.personae.add_clip(action=empty.name)
    with pytest.raises(RuntimeError, match="export the baked frames"):
        bpy.ops.personae.export_cycle(motion="pick_up")
    scene.personae_run.left_thigh_end = scene.personae_run.left_thigh_start
    with pytest.raises(RuntimeError, match="Let both thighs swing"):
        bpy.ops.personae.use_run_style()
    add_step(ann, "walk")
    ann.personae.gaits.walk.action = nod
    with pytest.raises(RuntimeError, match="is no walk or run"):
        bake(10)
    nod.frame_end = 20_000
    with pytest.raises(RuntimeError, match="a clip can last 600"):
        bake(10)
    ann.personae.gaits.walk.action = None
    add_step(ann, "clip")
    with pytest.raises(RuntimeError, match="It has no action"):
        bake(10)
    assert contents() == before


def test_every_clip_of_an_outside_library_plays(scene):
    bpy.ops.import_scene.gltf(filepath=str(shared("data/rigs/AnimationLibrary_Godot_Standard.gltf")))
    source = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    rigs.activate(source)
    bpy.ops.personae.make_character()  # recognised once, not 46 times
    clips = {action.name.removesuffix("_Rig"): read_clip(action, source, scene) for action in bpy.data.actions}
    assert len(clips) == 46
    for name, clip in clips.items():
        take = perform(role(step("idle", seconds=0.2), clip_step(clip.name), body=adult(0.8), clips=keyed(clip)),
                       seconds=min(clip.seconds, 1.6) + 1.3, fps=15)
        assert sink(take) < 1.5, name
        if clip.seconds > 1.2:
            arm = INDEX["forearm.R"]
            assert angle_between(take.poses.rotations[15, arm], clip.at(np.array([0.8])).rotations[0, arm]) < 3, name
        if any(word in name for word in ("Sitting", "Pistol", "Punch", "Spell", "Dance", "Hit", "Crouch_Idle")):
            assert np.less(slip(take), (1, 3)).all(), name
        if name == "Roll_RM":  # 5.08 m on legs of 0.83 m
            assert take.hips[-1] == pytest.approx(5.08 * 0.68 / 0.83, abs=0.25)
    for name, gait in (("Walk_Loop", "walk"), ("Crouch_Fwd_Loop", "walk"), ("Jog_Fwd_Loop", "run")):
        take = perform(role(step(gait, "a"), step(gait, "b"), cycles={gait: Cycle.of(clips[name], adult())}),
                       targets={"a": point(4), "b": point(4 + 3j)}, seconds=8)
        assert np.less(slip(take), (1, 3)).all(), name
