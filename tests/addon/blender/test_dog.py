import json

import addon_utils
import bpy
import numpy as np
import pytest
from mathutils import Euler, Vector
from support import dogs, rigs
from support.scenes import add_step, bake, character, each_frame, joints, mark, skin_points

from personae.addon.blender import overlays
from personae.addon.blender.rigs.fitting import joint_bones, make_character, read_fit
from personae.addon.blender.rigs.read import stored_mapping
from personae.addon.errors import Refusal

both = pytest.mark.parametrize("which", ["mannequin", "outside"])
ops = bpy.ops.personae


def angles(rig, joint, frames):
    """Degrees that a bone is turned from its rest."""
    bone = rig.pose.bones[joint_bones(rig)[joint]]
    return np.degrees([bone.matrix_basis.to_quaternion().angle for _ in each_frame(frames)])


def assert_planted(rig):
    paws = joints(rig, dogs.PAWS)
    heights = dogs.paw_heights(paws)
    slip = dogs.slip(paws, heights, 24)
    assert slip.mean() < 0.01 and np.percentile(slip, 95) < 0.03
    assert heights.min() > -0.002 and heights.max(axis=0).min() > 0.01 and np.abs(heights[-1]).max() < 0.002
    return paws


@both
def test_paws_are_planted_through_a_whole_errand(scene, which):
    rig = dogs.dog(which)
    add_step(rig, "walk", mark("a", 1, -1.5))
    add_step(rig, "sit")
    add_step(rig, "trot", mark("b", -3, 1))
    assert not bake(230)
    assert np.allclose(assert_planted(rig)[-1, :, :2].mean(axis=0), (-3, 1), atol=0.15)


def test_the_pads_of_the_skin_neither_slide_nor_sink(scene):
    rig = dogs.dog("mannequin")
    add_step(rig, "walk", mark("a", 1, -1.5))
    bake(70)
    skin = dogs.skin_of(rig)
    pads = np.flatnonzero(np.array([vertex.co.z for vertex in skin.data.vertices]) < 0.002)
    points = np.array([skin_points(skin)[pads] for _ in each_frame()])
    slip = dogs.slip(points, points[..., 2], 24)
    assert slip.mean() < 0.01 and np.percentile(slip, 95) < 0.03 and points[..., 2].min() > -0.005


@both
def test_a_sitting_dog_has_its_haunches_on_the_ground_and_can_bark_wag_and_look(scene, which):
    rig = dogs.dog(which)
    add_step(rig, "sit")
    add_step(rig, "bark")
    add_step(rig, "wag", together=True)
    add_step(rig, "look_at", mark("up", 2, -1, 0.6), together=True)
    assert not bake(85)
    seated = range(45, 86)
    points = joints(rig, ("thigh.L", "upper_arm.L", "tail4", *dogs.PAWS), seated)
    assert np.ptp(points[:, 3:], axis=0).max() < 0.001
    assert points[:, 0, 2].max() < 0.45 * points[:, 1, 2].min()
    assert np.ptp(points[:, 2, 0]) > 0.2 and np.ptp(angles(rig, "jaw", seated)) > 25
    skin = skin_points(dogs.skin_of(rig))
    rump = skin[np.abs(skin[:, 1] - points[-1, 0, 1]) < 0.05]
    assert abs(rump[:, 2].min()) < 0.03 and skin[:, 2].min() > -0.04
    head = rig.pose.bones[joint_bones(rig)["head"]]
    nose = np.array(rig.matrix_world.to_quaternion() @ head.matrix_channel.to_quaternion() @ Vector((0, -1, 0)))
    wanted = np.subtract((2, -1, 0.6), rig.matrix_world @ head.head)
    assert abs(np.degrees(np.angle(complex(*nose[:2]) / complex(*wanted[:2])))) < 15


def test_it_barks_and_wags_as_it_walks(scene):
    rig = dogs.dog("mannequin")
    add_step(rig, "walk", distance=2.5)
    add_step(rig, "bark", together=True)
    add_step(rig, "wag", together=True)
    assert not bake(120)
    assert_planted(rig)
    frames = range(15, 50)
    hips, tail = joints(rig, ("thigh.L", "tail4"), frames).transpose(1, 0, 2)
    assert np.ptp(hips[:, 1]) > 1 and np.ptp(tail[:, 0]) > 0.2 and np.ptp(angles(rig, "jaw", frames)) > 25


@pytest.mark.parametrize("seed", range(4))
def test_an_outside_dog_is_recognised_and_walks_at_any_scale_and_rotation(scene, seed):
    chance = np.random.default_rng(seed)
    rig = rigs.import_rig("quadruped_dog.glb")
    names = rigs.anonymise(rig, seed) if seed else {bone.name: bone.name for bone in rig.data.bones}
    size = (0.5, 0.02, 30, -0.5)[seed]
    scene.unit_settings.scale_length = 0.5 / abs(size)
    rig.scale, rig.rotation_mode, rig.rotation_euler = (size,) * 3, "XYZ", Euler(chance.uniform(-3, 3, 3))
    make_character(rig)
    expected = {
        "hips": "Hips",
        "neck": "Spine_3",
        "head": "Head",
        "jaw": "Chin",
        "ear.R": "Ear_R",
        "tail1": "Tail_Base",
        "thigh.L": "Back_Leg_Upper_L",
        "foot.L": "Back_Leg_Ankle_L",
        "toe.R": "Back_Leg_Foot_R",
        "shoulder.L": "Front_Leg_Shoulder_L",
        "forearm.R": "Front_Leg_Lower_R",
        "paw.L": "Front_Leg_Foot_L",
    }
    assert rig.personae.rig.kind == "dog"
    assert {joint: stored_mapping(rig)[joint] for joint in expected} == {j: names[b] for j, b in expected.items()}
    add_step(rig, "walk", distance=3 * abs(size))
    assert not bake(90)
    points = joints(rig, ("thigh.L", "head", *dogs.PAWS)) * 0.5 / abs(size)
    heights = dogs.paw_heights(points[:, 2:])
    assert dogs.slip(points[:, 2:], heights, 24).mean() < 0.01 and heights.min() > -0.002
    assert (points[-1, 0] - points[0, 0]) @ (points[0, 1] - points[0, 0]) > 0.9  # head first
    assert points[:, 0, 2].min() > points[:, 2:, 2].max() + 0.2


def test_a_dog_of_few_bones_is_recognised_and_its_mapping_can_be_saved(scene, tmp_path):
    bones = {"a": (None, (0, 0.3, 0.5)), "b": ("a", (0, -0.1, 0.5)), "c": ("b", (0, -0.35, 0.65))}
    for side, x in (("L", 0.07), ("R", -0.07)):
        for leg, top, points in (("h", "a", ((0.3, 0.48), (0.23, 0.3), (0.35, 0.15))),
                                 ("f", "b", ((-0.2, 0.42), (-0.14, 0.28), (-0.15, 0.08)))):
            for link, (y, z) in enumerate(points):
                bones[f"{leg}{link}{side}"] = (f"{leg}{link - 1}{side}" if link else top, (x, y, z))
    rig = rigs.armature({name: (parent, Vector(head)) for name, (parent, head) in bones.items()})
    make_character(rig)
    mapping = stored_mapping(rig)
    assert [mapping[joint] for joint in ("head", "shin.L", "hand.R")] == ["c", "h1L", "f2R"]
    add_step(rig, "walk", distance=1)
    add_step(rig, "sit")
    assert not bake(100)
    assert joints(rig, ["thigh.L"], [100])[0, 0, 2] < 0.25
    ops.save_mapping(filepath=str(tmp_path / "a.json"))
    assert json.loads((tmp_path / "a.json").read_text())["kind"] == "dog"
    rig.personae.rig.kind = "human"
    ops.load_mapping(filepath=str(tmp_path / "a.json"))
    assert rig.personae.rig.kind == "dog" and stored_mapping(rig) == mapping


@pytest.mark.parametrize(("animal", "expected"), [
    ("wolf", {"head": "spine.011", "jaw": "jaw", "hand.L": "front_foot.L", "toe.R": "toe.R"}),
    ("cat", {"thigh.L": "thigh.L", "toe.L": "r_toe.L", "paw.R": "f_toe.R"})])
def test_rigify_animals_are_recognised(scene, animal, expected):
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{animal}_metarig_add")()
    addon_utils.disable("rigify", default_set=True)
    rig = bpy.context.object
    make_character(rig)
    assert expected.items() <= stored_mapping(rig).items()


def test_a_person_mapped_as_a_dog_is_refused(scene):
    rig = character()
    rig.personae.rig.kind = "dog"
    with pytest.raises(Refusal, match=r'"Ann" .* four legs'):
        read_fit(rig)


def test_the_mannequin_has_the_height_and_color_asked_for(scene):
    rig = character("Rex", kind="dog", shoulder_height=0.3, fur_color=(0.1, 0.2, 0.3))
    skin = dogs.skin_of(rig)
    points, blade = skin_points(skin), rig.data.bones["shoulder.L"].head_local
    assert points[np.abs(points[:, 1] - blade.y - 0.01) < 0.01, 2].max() == pytest.approx(0.3, abs=0.015)
    assert points[:, 2].min() == pytest.approx(0, abs=1e-4)
    assert skin.data.materials[0].diffuse_color[:3] == pytest.approx((0.1, 0.2, 0.3))


def test_bake_from_frame_preview_and_export(scene, tmp_path):
    rig, goal = dogs.dog("mannequin"), mark("goal", 0, -3)
    add_step(rig, "walk", goal)
    bake(130)
    before = joints(rig, dogs.PAWS, range(1, 40))
    goal.location = 1.5, -2, 0
    bake(from_frame=40)
    paws = assert_planted(rig)
    assert np.abs(paws[:39] - before).max() < 1e-4 and np.abs(np.diff(paws, axis=0)).max() < 0.17
    assert np.allclose(paws[-1, :, :2].mean(axis=0), (1.5, -2), atol=0.1)
    ops.preview()
    prints = overlays.paths[scene.name_full].left_feet
    assert np.linalg.norm(prints - paws[-1, 2], axis=1).min() < 0.1
    ops.export(filepath=str(tmp_path / "rex.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "rex.glb"))
    bpy.context.scene.frame_set(130)
    copy = bpy.data.objects["Rex"]
    assert np.allclose(copy.matrix_world @ copy.pose.bones["paw.L"].head, paws[-1, 2], atol=0.005)
