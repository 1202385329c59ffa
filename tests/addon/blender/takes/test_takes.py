import importlib.util
from dataclasses import replace

import bpy
import numpy as np
import pytest
from support import rigs
from support.performers import Suit, angle, bvh_text, gesture_directions, held, joined
from support.scenes import bake, character, joints
from support.shared import shared

from personae.addon.blender import compat
from personae.addon.blender.clips.sources import keyed_bones
from personae.addon.blender.output import keys
from personae.addon.blender.rigs.fitting import joint_bones, read_fit
from personae.addon.blender.takes import sensors
from personae.addon.blender.takes.label import rig_of
from personae.addon.blender.takes.make import import_take, make_take
from personae.addon.blender.takes.puppet import Puppet
from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX, bend
from personae.addon.capture.converter.layouts import layouts
from personae.addon.capture.converter.vmc import BONES
from personae.addon.capture.raw import VMC, Frame, RawTake, RawTrack
from personae.addon.progress import finish

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")
HALF = 0.5**0.5


@pytest.fixture
def gesture(tmp_path):
    (tmp_path / "Knee.bvh").write_text(bvh_text(rate=60, unit=100))
    return str(tmp_path / "Knee.bvh")


def direction(rig, start, end, frames=None):
    """In the axes of the character's mark."""
    if frames is None:
        bpy.context.view_layer.update()
        at = np.array([[rig.matrix_world @ rig.pose.bones[joint_bones(rig)[name]].head for name in (start, end)]])
    else:
        at = joints(rig, (start, end), frames)
    return rotation.rotate(rotation.about(rotation.Z, -read_fit(rig).mark.heading), at[:, 1] - at[:, 0])


def count_keys(action):
    return sum(len(curve.keyframe_points) for curve in compat.curves(action))


def test_a_file_becomes_a_new_take_from_the_first_frame(scene, gesture):
    rig = character(at=(3, 1, 0))
    rig.rotation_euler.z, scene.frame_start = 1.0, 10
    rig.pose.bones["head"].keyframe_insert("location", frame=1)
    own = rig.animation_data.action
    for _ in range(2):
        assert bpy.ops.personae.import_capture(filepath=gesture) == {"FINISHED"}
    assert {action.name for action in bpy.data.actions if action.use_fake_user} == {"Knee", "Knee 2", own.name}
    assert rig.animation_data.action.name == "Knee 2" and tuple(rig.animation_data.action.frame_range) == (10, 46)
    assert (scene.render.fps, scene.frame_end, tuple(rig.location)) == (24, 250, (3, 1, 0))
    for limb, expected in gesture_directions(37, 24).items():
        assert angle(direction(rig, *limb, range(10, 47, 6)), expected[::6]).max() < 4, limb


def test_a_refused_or_cancelled_import_changes_nothing(scene, gesture, tmp_path):
    rig = character()
    (tmp_path / "bad.bvh").write_text("HIERARCHY")
    for name, cause in (("bad.bvh", '"bad.bvh" has no MOTION'), ("gone.bvh", "not a file")):
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.personae.import_capture(filepath=str(tmp_path / name))
    work = import_take(rig, scene, tmp_path / "Knee.bvh")
    while not bpy.data.actions:
        next(work)
    work.close()
    assert not bpy.data.actions and rig.animation_data is None
    character("Rex", kind="dog")
    assert not bpy.ops.personae.import_capture.poll()


def test_clean_up_is_redone_from_the_saved_file_and_edits_are_kept(scene, gesture, tmp_path):
    character()
    bpy.ops.personae.import_capture(filepath=gesture)
    (tmp_path / "Knee.bvh").unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    rig, before = bpy.data.objects["Ann"], count_keys(bpy.data.actions["Knee"])
    first = keys.fingerprint(bpy.data.actions["Knee"])
    rig.personae.capture.thinning = 40
    bpy.ops.personae.redo_take()
    assert bpy.data.actions.keys() == ["Knee"] and count_keys(rig.animation_data.action) < 0.8 * before
    compat.curves(rig.animation_data.action)[0].keyframe_points[0].co.y += 1
    rig.personae.capture.thinning = 2
    bpy.ops.personae.redo_take()
    assert bpy.data.actions.keys() == ["Knee", "Knee 2"] and keys.fingerprint(rig.animation_data.action) == first
    bpy.ops.personae.play_take(take="Knee")
    assert rig.animation_data.action.name == "Knee"
    bpy.data.actions["Knee"]["personae_take"]["version"] = 2
    with pytest.raises(RuntimeError, match="newer"):
        bpy.ops.personae.redo_take(take="Knee")
    bpy.ops.personae.delete_take(take="Knee")
    assert bpy.data.actions.keys() == ["Knee 2"]


def test_chosen_parts_are_keyed_over_the_others(scene, gesture):
    rig = character()
    rig.pose.bones["thigh.R"].rotation_quaternion = HALF, HALF, 0, 0
    rig.pose.bones["thigh.R"].keyframe_insert("rotation_quaternion", frame=1)
    for part in ("legs", "trunk", "head", "right_arm", "left_fingers", "right_fingers"):
        setattr(rig.personae.capture.parts, part, False)
    arm = {"shoulder.L", "upper_arm.L", "forearm.L", "hand.L"}
    bpy.ops.personae.import_capture(filepath=gesture)
    bpy.ops.personae.redo_take()
    assert keyed_bones(rig.animation_data.action) == arm | {"thigh.R"}
    rig.personae.capture.keep_others = False
    bpy.ops.personae.import_capture(filepath=gesture)
    assert keyed_bones(rig.animation_data.action) == arm


def test_a_take_is_a_clip_for_another_characters_tree(scene, gesture):
    ann = character()
    bpy.ops.personae.import_capture(filepath=gesture)
    bob = character("Bob", at=(2, 0, 0), height=1.5)
    bpy.ops.personae.take_as_step(take="Knee")
    rigs.activate(ann)
    bpy.ops.personae.redo_take()
    assert bob.personae.tree.nodes.active.source == ann
    bake(40)
    assert angle(direction(bob, "thigh.L", "shin.L", range(1, 40, 3)), -rotation.Z).max() > 45
    baked = bob.animation_data.action
    rigs.activate(bob)
    bpy.ops.personae.import_capture(filepath=gesture)
    assert bob.personae.bake.action == baked
    bake(40)
    bpy.ops.personae.clear_bake()
    assert bob.animation_data.action.name == "Knee 2"


def test_sensors_are_assigned_calibrated_and_recorded(scene):
    rig, suit = character(), Suit(layouts()["eleven"].joints | {"4": "forearm.R", "7": "upper_arm.L"})
    bpy.ops.personae.set_layout(preset="eleven")
    waving = held("T", 121)
    waving.rotations[:, INDEX["forearm.R"]] = bend("forearm.R", np.linspace(0, 90, 121))
    assert sensors.assign_moved(rig, "forearm.R", suit.sense(waving)) == "4"
    rig.personae.capture.pose = "T"
    assert not sensors.calibrate(rig, suit.sense(held("T"))) and "Set Facing" in sensors.calibration_state(rig)
    sensors.calibrate_facing(rig, suit.sense(held("SKI")))
    finish(make_take(rig, scene, suit.sense(waving), first_frame=5))
    assert rig.animation_data.action.name == "Ann Take"
    assert angle(direction(rig, "forearm.R", "hand.R", (5, 29)), np.array([(0, -1, 0), (1, 0, 0)])).max() < 1
    assert angle(direction(rig, "upper_arm.L", "forearm.L", (29,)), rotation.Y).max() < 1


def test_a_layout_is_saved_as_a_preset(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))
    worn = character().personae.capture.sensors
    worn.hand_l = "COM7"
    bpy.ops.personae.save_layout(name="../One Hand")
    with pytest.raises(RuntimeError, match="another layout"):
        bpy.ops.personae.save_layout(name="one hand")
    next(tmp_path.rglob("one_hand.json")).with_stem("broken").write_text("[")
    bpy.ops.personae.set_layout(preset="three")
    assert (worn.hand_l, worn.forearm_l) == ("", "2")
    bpy.ops.personae.set_layout(preset="one_hand")
    assert (worn.hand_l, worn.forearm_l) == ("COM7", "")


def test_an_uncalibrated_take_starts_in_the_pose(scene):
    rig, suit = character(), Suit(layouts()["eleven"].joints)
    finish(make_take(rig, scene, suit.sense(joined(held("STAND"), held("SKI")))))
    lean = np.radians(35)
    assert angle(direction(rig, "thigh.L", "shin.L", (24,)), np.array([np.sin(lean), 0, -np.cos(lean)])).max() < 3


def test_a_face_is_keyed_and_shown_live(scene):
    rig, times = character(), np.arange(61) / 60
    skin = rig.children[0]
    if not skin.data.shape_keys:
        for name in ("Basis", "jawOpen"):
            skin.shape_key_add(name=name, from_mix=False)
    jaw, puppet = skin.data.shape_keys.key_blocks["jawOpen"], Puppet(rig)
    puppet.show(rig, Frame(VMC, shapes={"JawOpen": 0.7}))
    assert jaw.value == pytest.approx(0.7)
    puppet.close()
    raw = RawTake(VMC, shapes={"JawOpen": RawTrack(times, times[:, None])})
    finish(make_take(rig, scene, raw))
    finish(make_take(rig, scene, replace(raw, shapes={"JawOpen": RawTrack(times, np.full((61, 1), 0.1))})))
    for expected in (0.1, 0.5):
        scene.frame_set(13)
        assert jaw.value == pytest.approx(expected, abs=0.02)
        bpy.ops.personae.play_take(take="Ann Take")
    bpy.ops.personae.delete_take(take="Ann Take")
    scene.frame_set(14)
    assert jaw.value == 0


@pytest.mark.parametrize("kind", ["mixamo", "daz", "minimal"])
def test_the_live_view_poses_as_the_keys_do_and_gives_the_pose_back(scene, kind):
    rig = rigs.build_rig(kind)
    rig.scale.x *= -1 if kind == "mixamo" else 1
    rigs.activate(rig)
    bpy.ops.personae.make_character()
    rig.personae.capture.lock_feet, chance = False, np.random.default_rng(0)
    frame = Frame(VMC, {bone: rotation.unit(chance.normal((4, 0, 0, 0))) for bone in BONES}, {"Hips": (0.3, 1, 0.2)})

    def posed():
        bpy.context.view_layer.update()
        return np.array([bone.matrix for bone in rig.pose.bones])

    rest, puppet = posed(), Puppet(rig)
    puppet.show(rig, frame)
    live = posed()
    puppet.close()
    assert posed() == pytest.approx(rest, abs=1e-4)
    finish(make_take(rig, scene, RawTake(VMC, *({name: RawTrack(np.zeros(1), np.array([value])) for name, value in
                                                 group.items()} for group in (frame.turns, frame.places)))))
    assert posed() == pytest.approx(live, abs=1e-4 * float(np.abs(live).max()))
    puppet = Puppet(rig)
    puppet.show(rig, Frame(VMC, dict.fromkeys(BONES, (1, 0, 0, 0))))
    scene.frame_set(5)
    assert angle(direction(rig, "upper_arm.L", "forearm.L"), rotation.Y).max() < 0.5
    puppet.close()


@pytest.mark.parametrize(("name", "rate"), [("", 30), ("quaternius_male_ue_names.glb", 24)])
def test_the_cmu_walk_keeps_the_slip_bounds(scene, name, rate):
    spec = importlib.util.spec_from_file_location("motion_check", shared("tools/motion_check.py"))
    check = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(check)
    rig = rigs.import_rig(name) if name else character()
    bpy.ops.personae.make_character()
    scene.render.fps, scene.render.fps_base = rate, 1
    bpy.ops.personae.import_capture(filepath=str(shared("data/bvh/cmu_12_01_walk.bvh")))
    figures = check.any_motion(check.sample(rig, range(1, int(4.35 * rate) + 2)))
    assert figures["slip_mean_cm_s"] <= 1 and figures["slip_p95_cm_s"] <= 3
    assert figures["sink_cm"] <= 1.5 and figures["hover_cm"] <= 1.5 and figures["clearance_cm"] >= 1


def test_a_take_knows_its_renamed_rig_and_lets_a_deleted_one_go(scene, gesture):
    rig = character()
    bpy.ops.personae.import_capture(filepath=gesture)
    rig.name = "Zoe"
    character("Ann")
    assert rig_of(bpy.data.actions["Knee"]) == rig
    for obj in (*rig.children, rig):
        for collection in obj.users_collection:
            collection.objects.unlink(obj)
    bpy.data.orphans_purge(do_recursive=True)
    assert "Zoe" not in bpy.data.objects
    bpy.ops.personae.play_take(take="Knee")
    assert rig_of(bpy.data.actions["Knee 2"]).name == "Ann"
