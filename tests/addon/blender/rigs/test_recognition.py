import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from support import rigs
from support.posing import head

from personae.addon.blender.rigs.fitting import guess_mapping, make_character
from personae.addon.blender.rigs.read import read_bones, stored_mapping
from personae.addon.errors import Refusal

FULL_KINDS = ("mixamo", "unreal5", "character_creator", "daz", "biped")
SHOWN = ("hips", "upper_chest", "head", "thigh.L", "shin.R", "toe.L", "upper_arm.R", "hand.L", "thumb1.L", "ring2.R")
SHARED = {
    "quaternius_male_ue_names.glb": "pelvis,spine_03,head,thigh_l,calf_r,ball_l,upperarm_r,hand_l,thumb_01_l,ring_02_r",
    "AnimationLibrary_Godot_Standard.gltf": "DEF-hips,DEF-spine.003,DEF-head,DEF-thigh.L,DEF-shin.R,DEF-toe.L,"
                                            "DEF-upper_arm.R,DEF-hand.L,DEF-thumb.01.L,DEF-f_ring.02.R",
    "rocketbox_male_bip01.fbx": "Pelvis,Spine2,Head,L Thigh,R Calf,L Toe0,R UpperArm,L Hand,L Finger0,R Finger31",
    "cryptovoxels.vrm": "Hips,Chest,Head,Left leg,Right knee,Left toe,Right arm,Left wrist,Thumb0_L,RingFinger2_R",
    "makehuman_default.glb": "root,spine01,head,upperleg01.L,lowerleg01.R,toe3-1.L,upperarm01.R,wrist.L,finger1-1.L,"
                             "finger4-2.R",
    "kaykit_knight.glb": "hips,chest,head,upperleg.l,lowerleg.r,toes.l,upperarm.r,wrist.l,,",
    "RobotExpressive.glb": "Body,Torso,Head,UpperLeg.L,LowerLeg.R,,UpperArm.R,,Thumb.L,Ring2.R",
}


def assert_on_landmarks(rig, at, fingers=True):
    make_character(rig)
    mapping = stored_mapping(rig)
    for joint, landmark in rigs.LANDMARKS.items():
        for side, mirror in (("L", 1), ("R", -1)) if fingers or not joint[-1].isdigit() else ():
            assert head(rig, mapping[f"{joint}.{side}"]) * (mirror, 1, 1) == pytest.approx(at[landmark], abs=1e-4)
    for joint, landmark in (("hips", "pelvis"), ("neck", "neck"), ("head", "head"), ("shoulder.L", "collar")):
        assert head(rig, mapping[joint]) == pytest.approx(at[landmark], abs=1e-4)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("kind", FULL_KINDS)
@pytest.mark.parametrize("rest", [{}, {"arms_down": 45, "elbow": 30, "knee": 20}, {"arms_down": 85, "toe_out": 25}])
def test_every_kind_is_recognised_with_or_without_its_names(scene, kind, rest, named):
    at = rigs.figure(**rest)
    rig = rigs.build_rig(kind, at)
    if not named:
        rigs.anonymise(rig)
    assert_on_landmarks(rig, at, fingers=kind != "biped")
    assert (rig.personae.rig.source != "structure") == named


@pytest.mark.parametrize("rename", [
    "{}".format, "mixamorig1:{}".format, "mixamorig_{}".format, "mixamorig{}".format, "Character1_{}_jnt".format,
    "Scene|Rig:{}".format, lambda name: f"mixamorig:{name}_0{len(name)}"])
def test_prefixes_and_suffixes_do_not_hide_names(scene, rename):
    rig = rigs.build_rig("mixamo", prefix="")
    for bone in list(rig.data.bones):
        bone.name = rename(bone.name)
    assert_on_landmarks(rig, rigs.figure())
    assert rig.personae.rig.source == "Mixamo"


@pytest.mark.parametrize("filename", rigs.SHARED_BIPEDS)
def test_downloaded_rigs_are_recognised_and_the_same_without_names(scene, filename):
    rig = rigs.import_rig(filename)
    mapping, *_ = guess_mapping(read_bones(rig))
    assert ",".join(mapping.get(joint, "").removeprefix("Bip01 ") for joint in SHOWN) == SHARED[filename]
    names = rigs.anonymise(rig)
    assert guess_mapping(read_bones(rig))[:2] == ({slot: names[bone] for slot, bone in mapping.items()}, "structure")


def test_a_tail_a_skirt_pigtails_and_wings_are_not_taken_for_limbs(scene):
    bones = rigs.layout("mixamo", prefix="")
    extras = {"Hips": ((0.12, 0.08, 0.95), (0.03, 0.03, -0.18)), "Head": ((0.08, 0.05, 1.7), (0.05, 0.02, -0.3)),
              "Spine2": ((0.05, 0.1, 1.35), (0.35, 0.1, 0.05))}
    for parent, (start, step) in extras.items():
        for mirror in (1, -1, 0):
            for n in range(4):
                place = (np.array(start) + n * np.array(step)) * (mirror, 1, 1)
                if mirror or parent == "Hips":
                    bones[f"{parent}{mirror}.{n}"] = (f"{parent}{mirror}.{n - 1}" if n else parent, Vector(place))
    rig = rigs.armature(bones)
    rigs.anonymise(rig)
    assert_on_landmarks(rig, rigs.figure())


def test_names_that_contradict_the_hierarchy_are_not_believed(scene):
    rig = rigs.build_rig("mixamo", prefix="")
    for old, new in (("LeftUpLeg", "swap"), ("LeftLeg", "LeftUpLeg"), ("swap", "LeftLeg")):
        rig.data.bones[old].name = new
    assert_on_landmarks(rig, rigs.figure())


@pytest.mark.parametrize(("gone", "joint"), [("LeftForeArm", "forearm.L"), ("RightLeg", "shin.R"), ("Head", "head")])
def test_a_lacking_joint_is_named_and_nothing_changes(scene, gone, joint):
    bones = rigs.layout("mixamo", prefix="")
    above = bones.pop(gone)[0]
    bones = {name: (above if parent == gone else parent, at) for name, (parent, at) in bones.items()
             if gone != "Head" or parent != gone}
    rig = rigs.armature(bones, "Maimed")
    with pytest.raises(Refusal, match=rf'"Maimed".* for {joint}\. .*by hand'):
        make_character(rig)
    assert not rig.personae.is_character and not stored_mapping(rig)


def test_a_figure_bent_double_is_refused(scene):
    at = rigs.figure(arms_down=90)
    stoop = Matrix.Rotation(1.5, 3, "X")
    legs = ("floor", "hip", "knee", "ankle", "ball", "tip")
    at = {name: point if name in legs else at["pelvis"] + stoop @ (point - at["pelvis"]) for name, point in at.items()}
    with pytest.raises(Refusal, match="upright"):
        make_character(rigs.build_rig("mixamo", at))


@pytest.mark.parametrize("seed", range(12))
def test_a_heap_of_bones_is_refused(scene, seed):
    chance = np.random.default_rng(seed)
    names = [f"b{n}" for n in range(8 * seed)]
    bones = {name: (names[chance.integers(n)] if n else None, Vector(chance.normal(size=3) * (seed % 3 > 0)))
             for n, name in enumerate(names)}
    with pytest.raises(Refusal):
        make_character(rigs.armature(bones))
    assert bpy.context.object.personae.version == 0
