import bpy
import numpy as np
import pytest
from support import rigs
from support.posing import head

from personae.addon.blender.rigs import presets as rig_presets
from personae.addon.blender.rigs.fitting import joint_bones, read_fit
from personae.addon.blender.rigs.read import stored_mapping
from personae.addon.errors import Refusal

ops = bpy.ops.personae


@pytest.fixture(autouse=True)
def presets(tmp_path, monkeypatch):
    monkeypatch.setattr(rig_presets, "user_folder", lambda: tmp_path)
    return tmp_path


def walk_to(scene, place):
    target = bpy.data.objects.new("Goal", None)
    target.location = place
    scene.collection.objects.link(target)
    scene.frame_end = 100
    ops.add_step(motion="walk", target=target.name)
    ops.bake()


def between_hips(scene, rig, frame):
    scene.frame_set(frame)
    bones = joint_bones(rig)
    return (head(rig, bones["thigh.L"]) + head(rig, bones["thigh.R"]))[:2] / 2


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT", "WEIGHT_PAINT"])
def test_make_character_from_the_skin(scene, mode):
    rig = rigs.build_rig("mixamo")
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Skin", "ARMATURE").object = rig
    rig.select_set(False)
    bpy.ops.object.mode_set(mode=mode)
    ops.make_character()
    assert rig.personae.is_character


def test_make_character_sees_bones_that_are_still_being_edited(scene):
    rig = rigs.build_rig("daz")
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.remove(rig.data.edit_bones["lToe"])
    ops.make_character()
    assert rig.mode == "EDIT" and "toe.R" in stored_mapping(rig) and "toe.L" not in stored_mapping(rig)


def test_a_picked_bone_outlasts_make_character_but_not_recognise(scene):
    rig = rigs.build_rig("daz")
    bpy.ops.object.mode_set(mode="POSE")
    ops.make_character()
    rig.data.bones.active = rig.data.bones["neckUpper"]
    ops.pick_bone(joint="neck")
    ops.make_character()
    assert joint_bones(rig)["neck"] == "neckUpper"
    ops.recognise_bones()
    assert joint_bones(rig)["neck"] == "neckLower"
    with pytest.raises(RuntimeError, match="no joint"):
        ops.pick_bone(joint="wing")


@pytest.mark.parametrize(("field", "bone", "cause"), [
    ("shin_l", "gone", r'"gone", mapped to shin\.L, has been renamed or deleted'), ("foot_r", "", r"for foot\.R"),
    ("neck", "head", "both neck and head"), ("hand_l", "lShldrTwist", "should be its child")])
def test_a_wrong_mapping_is_refused_with_its_cause(scene, field, bone, cause):
    rig = rigs.build_rig("daz")
    ops.make_character()
    setattr(rig.personae.rig.bones, field, bone)
    with pytest.raises(Refusal, match=f'"daz".*{cause}'):
        read_fit(rig)


def test_a_character_from_a_newer_version_is_refused(scene):
    rigs.build_rig("daz").personae.version = 99
    with pytest.raises(RuntimeError, match="newer"):
        ops.make_character()


def test_a_saved_mapping_loads_under_another_prefix_and_recognises_later_rigs(scene, presets):
    first = rigs.build_rig("daz", prefix="a:")
    ops.make_character()
    first.personae.rig.bones.neck = "a:neckUpper"
    ops.save_mapping(filepath=str(presets / "Mine"))
    (presets / "broken.json").write_text("{")
    second = rigs.build_rig("daz", prefix="a:")
    ops.make_character()
    assert stored_mapping(second) == stored_mapping(first) and second.personae.rig.source == "Mine"
    third = rigs.build_rig("daz", prefix="b:")
    ops.load_mapping(filepath=str(presets / "Mine.json"))
    assert stored_mapping(third) == {slot: f"b{bone[1:]}" for slot, bone in stored_mapping(first).items()}


def test_a_mapping_of_meaningless_names_is_not_forced_on_another_rig(scene, presets):
    rigs.anonymise(rigs.build_rig("mixamo"), seed=1)
    ops.make_character()
    ops.save_mapping(filepath=str(presets / "Mine.json"))
    other = rigs.build_rig("mixamo")
    names = rigs.anonymise(other, seed=2)
    ops.make_character()
    assert stored_mapping(other)["shin.L"] == names["mixamorig:LeftLeg"]
    named = rigs.build_rig("daz")
    with pytest.raises(RuntimeError, match='names no bone of "daz"'):
        ops.load_mapping(filepath=str(presets / "Mine.json"))
    assert not stored_mapping(named)


def test_a_dog_can_be_mapped_by_hand(scene):
    rig = rigs.import_rig("quadruped_dog.glb")
    rig.personae.rig.kind = "dog"
    parts = {"thigh": "Back_Leg_Upper", "shin": "Back_Leg_Lower", "foot": "Back_Leg_Foot",
             "upper_arm": "Front_Leg_Upper", "forearm": "Front_Leg_Lower"}
    for joint, bone in parts.items():
        for side in "LR":
            setattr(rig.personae.rig.bones, f"{joint}_{side.lower()}", f"{bone}_{side}")
    ops.make_character()
    assert joint_bones(rig)["shin.R"] == "Back_Leg_Lower_R" and joint_bones(rig)["foot.R"] == "Back_Leg_Foot_R"


def test_a_library_override_keeps_its_mapping_and_its_walk(scene, tmp_path):
    library, shot = str(tmp_path / "library.blend"), str(tmp_path / "shot.blend")
    bpy.data.libraries.write(library, {rigs.build_rig("mixamo")})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, linked):
        linked.objects = ["mixamo"]
    scene = bpy.context.scene
    scene.collection.objects.link(linked.objects[0])
    rigs.activate(linked.objects[0])
    with pytest.raises(RuntimeError, match="Library Override"):
        ops.make_character()
    rig = linked.objects[0].override_hierarchy_create(scene, bpy.context.view_layer)
    rigs.activate(rig)
    ops.make_character()
    walk_to(scene, (1, -2, 0))
    mapping = stored_mapping(rig)
    bpy.ops.wm.save_as_mainfile(filepath=shot)
    bpy.ops.wm.open_mainfile(filepath=shot)
    rig = bpy.data.objects["mixamo", None]
    assert rig.personae.is_character and stored_mapping(rig) == mapping
    assert between_hips(bpy.context.scene, rig, 100) == pytest.approx((1, -2), abs=0.1)


def test_a_rig_whose_action_keys_its_object_starts_where_it_was_put(scene):
    rig = rigs.import_rig("rocketbox_male_bip01.fbx")
    rig.location.x += 1
    ops.make_character()
    walk_to(scene, (1, -2, 0))
    assert between_hips(scene, rig, 1) == pytest.approx((1, 0), abs=0.05)
    rig.location.x += 1
    ops.bake()
    assert np.r_[between_hips(scene, rig, 1), between_hips(scene, rig, 100)] == pytest.approx((2, 0, 1, -2), abs=0.1)


def test_a_removed_character_leaves_the_cast_with_its_mapping(scene):
    rig = rigs.build_rig("daz")
    ops.make_character()
    ops.remove_character()
    assert not rig.personae.is_character and stored_mapping(rig)["hips"] == "hip"
