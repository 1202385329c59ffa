import random

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix, Vector
from support import rigs
from support.posing import head, misses, put, random_poses, standing

from personae.addon.blender.mannequin import add_mannequin
from personae.addon.blender.rigs.check import check_bake
from personae.addon.blender.rigs.fitting import joint_bones, make_character, read_fit
from personae.addon.body import rotation
from personae.addon.body.body import Poses
from personae.addon.body.skeleton import INDEX, bend
from personae.addon.errors import Refusal

AHEAD, LEFT, UP = np.array([(0, -1, 0), (1, 0, 0), (0, 0, 1)])  # of a rig that faces -y


def fitted(rig):
    make_character(rig)
    return read_fit(rig)


def assert_follows(rig, count=4):
    """Whatever the pose, the rig's joints are the standard body's to 0.1 mm."""
    fit = fitted(rig)
    poses = random_poses(fit, count)
    put(rig, fit, poses)
    found = misses(rig, fit, poses)
    assert len(found) >= 12 and max(found.values()) < 1e-4, max(found, key=found.get)
    assert check_bake(rig, fit, poses, count - 1) == []
    return fit


def way(rig, start, end):
    bones = joint_bones(rig)
    return rotation.unit(head(rig, bones[end]) - head(rig, bones[start]))


def skin_points(rig):
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [obj.evaluated_get(graph) for obj in rig.children if obj.type == "MESH"]
    return np.array([mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices])


@pytest.mark.parametrize("kind", rigs.KINDS)
@pytest.mark.parametrize("connect", [False, True])
def test_every_kind_follows_any_pose(scene, kind, connect):
    fit = assert_follows(rigs.build_rig(kind, connect=connect))
    assert fit.body.leg_length == pytest.approx(np.hypot(0.43, 0.01) + np.hypot(0.42, 0.03), abs=1e-5)
    assert fit.mark.position == pytest.approx((0, 0, 0), abs=0.005)
    assert fit.mark.heading == pytest.approx(-np.pi / 2, abs=1e-5)


@pytest.mark.parametrize("filename", rigs.SHARED_BIPEDS)
def test_downloaded_rigs_follow_any_pose_and_stand_on_the_floor(scene, filename):
    rig = rigs.import_rig(filename)
    before = rig.matrix_world.copy()
    fit = assert_follows(rig)
    assert rig.matrix_world == before
    assert fit.mark.position[2] == pytest.approx(0, abs=0.025)
    assert np.sin(fit.mark.heading) == pytest.approx(1 if filename.endswith(".vrm") else -1, abs=1e-3)
    put(rig, fit, standing(fit, upper_arm=(0, 60)))
    assert skin_points(rig)[:, 2].min() == pytest.approx(fit.mark.position[2], abs=0.01 * fit.body.leg_length)


@pytest.mark.parametrize("seed", range(8))
def test_any_transform_parent_mode_and_inheritance(scene, seed):
    chance = random.Random(seed)
    rig = rigs.build_rig(chance.choice(["mixamo", "character_creator", "biped", "minimal"]), seed=seed)
    rig.parent = parent = bpy.data.objects.new("Parent", None)
    scene.collection.objects.link(parent)
    size, turn = chance.choice([0.01, 1, 100]), chance.uniform(-3, 3)
    parent.scale, parent.location = (size * (-1) ** seed, size, size), (2 * size, -size, 3 * size)
    parent.rotation_euler.z = turn
    for bone in rig.pose.bones:
        bone.rotation_mode = chance.choice(["QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
        bone.bone.use_inherit_rotation, bone.bone.use_local_location = chance.random() < 0.7, chance.random() < 0.5
        bone.bone.inherit_scale = chance.choice(["FULL", "NONE", "AVERAGE", "ALIGNED", "FIX_SHEAR"])
    fit = assert_follows(rig)
    assert fit.body.leg_length == pytest.approx(0.851 * size, rel=1e-3)
    assert fit.mark.position == pytest.approx(parent.location, abs=0.005 * size)
    assert rotation.wrap(fit.mark.heading - turn) == pytest.approx(-np.pi / 2, abs=1e-4)
    assert fit.body.offset("thigh.L")[1] > 0


def test_bones_that_were_mirrored_still_face_their_toes(scene):
    rig = rigs.armature(rigs.layout("mixamo"), space=Matrix.Diagonal((-1, 1, 1, 1)))
    assert assert_follows(rig).mark.heading == pytest.approx(-np.pi / 2)


@pytest.mark.parametrize("tilt", [(0.15, 0, 0), (np.pi / 2, 0, 0), (0, -np.pi / 2, 0)])
def test_a_rig_that_leans_or_lies_is_stood_up_on_its_origin(scene, tilt):
    rig = rigs.build_rig("daz")
    rig.rotation_euler = tilt
    fit = assert_follows(rig)
    assert (*fit.mark.position, fit.mark.heading) == pytest.approx((0, 0, 0, -np.pi / 2), abs=1e-4)


def test_an_armature_at_any_angle_inside_its_object(scene):
    space = Euler((0.7, 0.4, 2)).to_matrix().to_4x4()
    rig = rigs.armature(rigs.layout("mixamo"), space=space)
    rig.matrix_basis = space.inverted()
    fit = assert_follows(rig)
    assert (*fit.mark.position, fit.mark.heading) == pytest.approx((0, 0, 0, -np.pi / 2), abs=1e-4)


@pytest.mark.parametrize(("scale", "cause"), [((1, 1, 1.2), "unevenly.*Apply"), ((1, 0, 1), "zero")])
def test_a_scale_that_would_distort_the_limbs_is_refused(scene, scale, cause):
    rig = rigs.build_rig("daz")
    rig.scale = scale
    with pytest.raises(Refusal, match=f'"daz".*{cause}'):
        make_character(rig)
    assert not rig.personae.is_character


@pytest.mark.parametrize("rest", [
    {}, {"arms_down": 45, "elbow": 45, "knee": 30}, {"arms_down": 90, "elbow": 90, "palm": 40}, {"palm": 90},
    {"arms_down": 30, "curl": 35, "toe_out": 30, "knee": 50}])
def test_every_rest_pose_comes_to_the_same_neutral_pose(scene, rest):
    rig = rigs.build_rig("mixamo", rigs.figure(**rest))
    fit = fitted(rig)
    put(rig, fit, standing(fit))
    for side in "LR":
        for start, end in (("thigh", "shin"), ("shin", "foot"), ("upper_arm", "forearm"), ("forearm", "hand"),
                           ("index1", "index2"), ("pinky2", "pinky3")):
            assert way(rig, f"{start}.{side}", f"{end}.{side}") == pytest.approx(-UP, abs=1e-3)
        assert way(rig, f"foot.{side}", f"toe.{side}") @ LEFT == pytest.approx(0, abs=1e-3)
        assert way(rig, f"pinky1.{side}", f"index1.{side}") == pytest.approx(AHEAD, abs=0.02)
    tip = head(rig, "mixamorig:LeftHandIndex4") - head(rig, "mixamorig:LeftHandIndex3")
    assert rotation.unit(tip) == pytest.approx(-UP, abs=1e-3)
    put(rig, fit, standing(fit, index1=(90,)))
    assert way(rig, "index1.L", "index2.L") == pytest.approx(-LEFT, abs=1e-3)  # toward the palm, and so the thigh


def test_limbs_bent_at_rest_bend_on_about_the_same_hinge(scene):
    at = rigs.figure(elbow=50, knee=50, toe_out=30)
    roll = Matrix.Rotation(-0.7, 3, "X")  # the elbow's hinge is rolled off the vertical
    at |= {name: at["elbow"] + roll @ (at[name] - at["elbow"]) for name in at if name == "wrist" or name[-1].isdigit()}
    rig = rigs.build_rig("mixamo", at)
    fit = fitted(rig)
    hinges = {"mixamorig:LeftArm": ("upper_arm.L", "forearm.L", "hand.L"),
              "mixamorig:LeftUpLeg": ("thigh.L", "shin.L", "foot.L")}

    def hinge_in_bone(bone):
        normal = np.cross(way(rig, *hinges[bone][:2]), way(rig, *hinges[bone][1:]))
        return rotation.unit(normal @ np.array((rig.matrix_world @ rig.pose.bones[bone].matrix).to_3x3()))

    at_rest = np.array([hinge_in_bone(bone) for bone in hinges])
    put(rig, fit, standing(fit, forearm=(100,), shin=(100,)))
    assert np.array([hinge_in_bone(bone) for bone in hinges]) == pytest.approx(at_rest, abs=1e-3)


@pytest.mark.parametrize("kind", ["unreal5", "character_creator", "daz"])
@pytest.mark.parametrize("keyed", [False, True])
def test_the_pose_that_a_rig_arrives_in_changes_nothing(scene, kind, keyed):
    clean, posed = rigs.build_rig(kind), rigs.build_rig(kind)
    rigs.disarrange(posed, keyed=keyed)
    for rig in (clean, posed, posed):
        assert_follows(rig)
        for bone in clean.pose.bones if rig is posed else ():
            if not bone.name.startswith("ik_"):
                assert np.allclose(posed.pose.bones[bone.name].matrix, bone.matrix, atol=2e-3), bone.name


def test_the_root_stays_still_and_so_does_a_posed_jaw(scene):
    bones = rigs.layout("character_creator", prefix="")
    rig = rigs.armature(bones | {"Jaw": ("Head", bones["Head"][1] * 1.01)})
    rig.pose.bones["Jaw"].rotation_quaternion = (0.9, 0.3, 0, 0)
    fit = fitted(rig)
    channels = fit.channels(random_poses(fit, 3))
    assert not {"BoneRoot", "Jaw"} & {channel.bone for channel in channels}
    assert [channel.bone for channel in channels if channel.path == "location"] == ["Hip"]


def test_a_connected_bone_that_must_move_is_refused_by_name(scene):
    bones = rigs.layout("biped", prefix="")
    rig = rigs.armature({name: bones[name] for name in ("Pelvis", "Spine", "L_Thigh")} | bones, connect=True)
    with pytest.raises(Refusal, match=r'"Rig".*"L_Thigh".*connected to "Spine"'):
        make_character(rig)


@pytest.mark.parametrize("kind", ["mixamo", "daz", "biped"])
def test_thinned_keys_keep_the_feet_within_a_fifth_of_a_millimetre(scene, kind):
    rig = rigs.build_rig(kind)
    fit = fitted(rig)
    time = np.linspace(0, 1, 120)
    turns = np.tile(rotation.IDENTITY, (len(time), len(INDEX), 1))
    for number, joint in enumerate(("hips", "spine", "thigh.L", "shin.L", "foot.L")):
        turns[:, INDEX[joint]] = bend(joint, *(10 + 9 * np.sin(5 * time * rate + number) for rate in (1, 1.3, 0.7)))
    poses = Poses(np.c_[3 * time**2, time, 0.9 + 0.02 * np.sin(9 * time)], turns)
    put(rig, fit, poses)
    assert misses(rig, fit, poses)["toe.L"] < 2e-4
    assert {len(channel.values) for channel in fit.channels(poses) if "Hand" in channel.bone} == {1}


def test_soles_and_girth_follow_the_skin_as_it_is_edited(scene):
    rig = add_mannequin(bpy.context, "Ann", (0, 0, 0))
    before = read_fit(rig)
    points = skin_points(rig)
    shoe = points[(points[:, 2] < 0.05) & (points[:, 0] > 0)]
    body = before.body
    assert body.heel_length + body.offset("toe.L")[0] + body.toe_length == pytest.approx(np.ptp(shoe[:, 1]), abs=0.02)
    assert body.foot_width == pytest.approx(np.ptp(shoe[:, 0]), abs=0.015)
    for vertex in rig.children[0].data.vertices:
        vertex.co.z -= 0.04 * (vertex.co.z < 0.02)
        vertex.co.x *= 1 + 0.4 * (0.7 < vertex.co.z < 1.1 and abs(vertex.co.x) < 0.22)
    after = read_fit(rig)
    assert after.body.ankle_height - body.ankle_height == pytest.approx(0.04, abs=1e-4)
    assert after.mark.position[2] == pytest.approx(-0.04, abs=1e-3)
    assert after.body.arm_spread > body.arm_spread + 3


def test_feet_point_ahead_though_their_toe_bones_lie_askew(scene):
    rig = rigs.import_rig("cryptovoxels.vrm")
    fit = fitted(rig)
    put(rig, fit, standing(fit))
    points = skin_points(rig)
    foot = points[(points[:, 2] < 0.06) & (points[:, 0] > 0), :2]
    assert abs(np.linalg.eigh(np.cov(foot.T))[1][0, 1]) < np.sin(np.radians(5))


def test_skin_on_bones_outside_the_hierarchy_is_not_left_behind(scene):
    loose = {"Jaw": ((0, -0.06, 1.55), "Head"), "Kneepad": ((0.09, -0.06, 0.4), "LeftLeg")}
    bones = {name: (None, Vector(at)) for name, (at, _) in loose.items()}
    rig = rigs.armature(rigs.layout("mixamo", prefix="") | bones)
    for name, (at, _) in loose.items():
        bpy.ops.mesh.primitive_cube_add(size=0.02, location=at)
        bpy.context.object.vertex_groups.new(name=name).add(range(8), 1, "REPLACE")
        bpy.context.object.modifiers.new("Skin", "ARMATURE").object = rig
    assert_follows(rig)
    for name, (_, carrier) in loose.items():
        assert np.allclose(rig.pose.bones[name].matrix_channel, rig.pose.bones[carrier].matrix_channel, atol=1e-4)
