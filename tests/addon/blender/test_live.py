import bpy
import numpy as np
import pytest
from support import rigs, scenes

from personae.addon.blender.live import running
from personae.addon.blender.rigs.fitting import joint_bones

ops = bpy.ops.personae
SWAY = 0.1  # the bake places the feet anew and may start with the other one: hips sway 4 to 5 cm either way


@pytest.fixture(autouse=True)
def ended(scene):
    yield
    running.discard()


def joint(rig, name):
    return np.array(rig.matrix_world @ rig.pose.bones[joint_bones(rig)[name]].head)


def hips(rig):
    return (joint(rig, "thigh.L") + joint(rig, "thigh.R")) / 2


def run(frames, see, drag=lambda frame: None):
    seen = []
    for frame in range(frames):
        drag(frame)
        ops.step_live()
        seen.append(see())
    return np.array(seen)


def ball(*location):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.08, location=location, segments=8, ring_count=6)
    bpy.context.object.name = "Ball"
    return bpy.context.object


def follower(rig=None):
    rig, mark = rig or scenes.character(), scenes.mark("Mark", 0, -12)
    scenes.add_step(rig, "follow", mark)
    return rig, mark


def test_a_walker_turns_within_five_frames_of_a_drag():
    def path(moved):
        mark.location = 0, -12, 0
        ops.live()
        run(40, lambda: 0)
        mark.location = moved
        seen = run(5, lambda: joint(rig, "thigh.L") - joint(rig, "thigh.R"))
        ops.discard_live()
        return np.arctan2(seen[-1, 1], seen[-1, 0])

    rig, mark = follower()
    assert np.degrees(path((12, -2, 0)) - path((0, -12, 0))) > 5  # to its left


@pytest.mark.parametrize("kind", ["human", "dog"])
def test_feet_stay_planted_and_nothing_jumps_in_a_run(kind):
    rig, mark = follower(scenes.character(kind=kind))
    names = [name for name in joint_bones(rig) if name.startswith("toe")] or ["foot.L", "foot.R"]
    ops.live()
    feet = run(130, lambda: [joint(rig, name) for name in names], lambda frame: setattr(mark.location, "x", frame / 30))
    speed = np.linalg.norm(np.diff(feet[30:], axis=0), axis=-1) * 24
    assert np.percentile(speed, 25) < 0.05
    assert speed.max() < 6
    assert feet[-1, 0, 1] < -4


def test_keep_bakes_what_was_seen_and_keys_the_drag():
    rig, mark = follower()
    scene = bpy.context.scene
    scene.frame_end = 40
    ops.live()
    seen = run(70, lambda: hips(rig), lambda frame: setattr(mark.location, "x", frame / 5))
    ops.keep_live()
    assert scene.frame_end == 71
    assert np.abs(scenes.hips(rig)[1:] - seen).max() < SWAY
    assert [mark.matrix_world.translation.x for _ in scenes.each_frame((2, 37, 71))] == pytest.approx(
        [0, 7, 13.8], abs=1e-3)

    # The next run drags it anew, from where it starts, and takes the place of the first.
    ops.live()
    seen = run(40, lambda: hips(rig), lambda frame: setattr(mark.location, "x", -frame / 3))
    ops.keep_live()
    assert seen[-1, 0] < -0.2
    assert np.abs(scenes.hips(rig, range(2, 42)) - seen).max() < SWAY
    assert sorted(action.name for action in bpy.data.actions if "Face" not in action.name) == ["Ann Bake", "Mark Live"]


def test_discard_gives_the_scene_back():
    rig, mark = follower()
    bpy.context.scene.frame_set(7)
    before = scenes.skin_points(rig.children[0])
    ops.live()
    run(20, lambda: 0, lambda frame: setattr(mark.location, "x", frame))
    ops.discard_live()
    assert np.abs(scenes.skin_points(rig.children[0]) - before).max() < 1e-6
    assert (mark.location.x, bpy.context.scene.frame_current, len(bpy.data.actions)) == (0, 7, 0)


def test_a_keyed_target_keeps_its_keys_and_is_followed():
    rig, mark = follower()
    for frame, x in ((1, 0), (20, 30)):
        mark.location.x = x
        mark.keyframe_insert("location", frame=frame)
    action = mark.animation_data.action
    bpy.context.scene.frame_end = 50
    ops.live()
    assert run(48, lambda: hips(rig))[-1, 0] > 0.5
    ops.keep_live()
    assert mark.animation_data.action == action


def test_a_dragged_prop_is_picked_up_where_it_was_left_and_stays_in_the_hand():
    rig, thing = scenes.character(), ball(0, -3, 0.08)
    scenes.add_step(rig, "idle", seconds=0.5)
    scenes.add_step(rig, "pick_up", thing)
    bpy.context.scene.frame_end = 20
    ops.live()
    thing.location.xy = 1, -1
    seen = run(150, lambda: thing.matrix_world.translation[:])
    assert seen[20] == pytest.approx((1, -1, 0.08), abs=1e-5)
    assert seen[-1, 2] > 0.6
    assert min(np.linalg.norm(seen[-1] - joint(rig, hand)) for hand in ("hand.L", "hand.R")) < 0.2
    ops.keep_live()
    baked = np.array([thing.matrix_world.translation[:] for _ in scenes.each_frame((22, 151))])
    assert np.abs(baked - seen[[20, -1]]).max() < 0.05


def test_a_character_posed_from_outside_is_someone_to_follow():
    rig, performer = scenes.character(), scenes.character("Performer", at=(0, -5, 0))
    scenes.add_step(rig, "follow", performer)
    ops.live()
    root = performer.pose.bones["hips"]
    root.location = root.bone.matrix_local.to_3x3().inverted() @ root.location.__class__((9, 5, 0))
    assert run(60, lambda: hips(rig))[-1, 0] > 1


def test_another_familys_rig_acts_live():
    rig = rigs.build_rig("mixamo")
    bpy.context.view_layer.objects.active = rig
    ops.make_character()
    _, mark = follower(rig)
    bpy.context.scene.frame_end = 20
    ops.live()
    seen = run(45, lambda: joint(rig, "head"), lambda frame: setattr(mark.location, "x", frame))
    ops.keep_live()
    assert np.abs(scenes.joints(rig, ["head"])[1:, 0] - seen).max() < SWAY


def test_deleting_a_target_ends_the_run_with_a_notice():
    _, mark = follower()
    ops.live()
    bpy.data.objects.remove(mark)
    ops.step_live()
    assert running.now.session is None
    assert "deleted" in running.now.notice


def test_saving_discards_the_run_first(tmp_path):
    rig, _ = follower()
    start = hips(rig)
    ops.live()
    ops.step_live(frames=30)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"))
    assert running.now.session is None
    assert hips(rig) == pytest.approx(start, abs=1e-6)


@pytest.mark.parametrize(("change", "words"), [
    (lambda rig, mark: bpy.data.objects.remove(rig), '"Ann" was deleted'),
    (lambda rig, mark: bpy.data.objects.remove(rig.children[0]), "was deleted"),
    (lambda rig, mark: bpy.data.objects.remove(mark), '"Mark" was deleted'),
    (lambda rig, mark: setattr(rig.data.bones["head"], "name", "skull"), "bones"),
    (lambda rig, mark: setattr(bpy.context.scene.render, "fps", 60), "frame rate")])
def test_a_run_whose_scene_has_changed_is_not_kept(change, words):
    rig, mark = follower()
    bpy.context.scene.frame_end = 2
    ops.live()
    run(3, lambda: 0, lambda frame: setattr(mark.location, "x", frame))
    change(rig, mark)
    with pytest.raises(RuntimeError, match=words):
        ops.keep_live()
    ops.discard_live()
    assert (len(bpy.data.actions), bpy.context.scene.frame_end) == (0, 2)


def test_an_armature_that_is_no_character_is_seen_to_travel_on_its_bones():
    rig = scenes.character()
    bpy.ops.object.armature_add(location=(0, -4, 0))
    bone = bpy.context.object.pose.bones[0]
    scenes.add_step(rig, "follow", bpy.context.object)
    for frame, x in ((1, 0), (5, 20)):
        bone.location.x = x
        bone.keyframe_insert("location", frame=frame)
    ops.live()
    assert run(45, lambda: hips(rig))[-1, 0] > 0.5
