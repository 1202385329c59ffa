"""Rigify, control rigs mapped by hand, and whatever overrides the keys."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from support import rigs
from support.posing import head, misses, put, random_poses, standing

from personae.addon.blender.output.bakes import clear_bake
from personae.addon.blender.rigs.check import check_bake
from personae.addon.blender.rigs.fitting import make_character, read_fit


def fitted(rig):
    make_character(rig)
    return read_fit(rig)


@pytest.mark.parametrize("metarig", ["basic_human", "human"])
def test_rigify_is_keyed_on_its_controls(scene, metarig):
    rig = rigs.generate_rigify(metarig)
    bones = rig.pose.bones
    if metarig == "basic_human":  # left mirrored, posed and switched by its animator
        rig.scale, rig.rotation_euler.z = (-2, 2, 2), 1
        for name in ("root", "chest", "hand_fk.L", "foot_heel_ik.R", "thigh_ik.L", "shin_tweak.L", "tweak_spine.002"):
            bones[name].location, bones[name].rotation_euler = (0.1, 0, 0.1), (0.3, 0.2, 0)
        bones["thigh_parent.L"]["IK_FK"] = 1.0
    fit = fitted(rig)
    poses = random_poses(fit, 5)
    keyed = {channel.bone for channel in fit.channels(poses)}
    assert {"torso", "spine_fk.003", "neck", "head", "foot_ik.L", "toe_ik.R", "forearm_fk.L", "shoulder.R"} <= keyed
    assert ("f_index.02.L" in keyed) == (metarig == "human")
    assert not [bone for bone in keyed if bone.startswith(("DEF-", "MCH-", "ORG-"))]
    put(rig, fit, poses)
    for joint, miss in misses(rig, fit, poses).items():
        assert miss < (6e-3 if "shin" in joint else 3e-4 if joint[:3] in ("foo", "toe") else 1e-4), joint
    assert check_bake(rig, fit, poses, 4) == []

    for knee in (3, 8, 20, 40, 65):  # the range of a walk
        pose = standing(fit, thigh=(20,), shin=(knee,))
        put(rig, fit, pose)
        assert misses(rig, fit, pose)["shin.L"] < 1.5e-3
        assert bones["DEF-thigh.L"].matrix.to_scale()[:] == pytest.approx((1, 1, 1), abs=0.004)

    clear_bake(rig)
    assert bones["upper_arm_parent.L"]["IK_FK"] == 0


def test_an_animator_can_go_on_posing_rigifys_feet_and_hears_of_a_constraint(scene):
    rig = rigs.generate_rigify()
    fit = fitted(rig)
    pose = standing(fit, shin=(30,))
    put(rig, fit, pose)
    before = head(rig, "DEF-foot.L")
    rig.pose.bones["foot_ik.L"].location.z += 0.2
    bpy.context.view_layer.update()
    assert head(rig, "DEF-foot.L") - before == pytest.approx((0, 0, 0.2), abs=1e-3)
    for bone, kind in (("foot_ik.L", "COPY_LOCATION"), ("DEF-forearm.R", "COPY_ROTATION"), ("torso", "COPY_ROTATION")):
        constraint = pin(rig.pose.bones[bone], kind)
        scene.frame_set(1)
        assert f'"Pin" on "{bone}"' in check_bake(rig, fit, pose, 0)[0]
        constraint.enabled = False


def pin(owner, kind):
    constraint = owner.constraints.new(kind)
    constraint.name, constraint.target = "Pin", bpy.data.objects.new("Post", None)
    constraint.target.location, constraint.target.rotation_euler = (0.4, -0.3, 0.5), (1, 1, 0)
    bpy.context.scene.collection.objects.link(constraint.target)
    return constraint


def ik_rig():
    at = rigs.figure(knee=16)
    bones = rigs.layout("mixamo", at, prefix="")
    bones |= {"Target": (None, at["ankle"]), "Pole": (None, at["knee"] + Vector((0, -0.6, 0)))}
    rig = rigs.armature(bones, connect=True)
    reach = rig.pose.bones["LeftLeg"].constraints.new("IK")
    reach.name, reach.chain_count = "Reach", 2
    reach.target, reach.subtarget, reach.pole_target, reach.pole_subtarget = rig, "Target", rig, "Pole"

    def knee_shift(angle):
        reach.pole_angle = angle
        bpy.context.view_layer.update()
        return (rig.pose.bones["LeftLeg"].head - at["knee"]).length

    reach.pole_angle = min(np.radians([0, 90, 180, -90]), key=knee_shift)
    return rig


def test_a_legs_ik_is_named_until_its_controls_are_mapped(scene):
    rig = ik_rig()
    fit = fitted(rig)
    poses = random_poses(fit, 4)
    put(rig, fit, poses)
    (warning,) = check_bake(rig, fit, poses, 0)
    assert '"Reach" on "LeftLeg"' in warning
    rig.personae.rig.bones.foot_ik_l, rig.personae.rig.bones.knee_pole_l = "Target", "Pole"
    fit = read_fit(rig)
    put(rig, fit, poses)
    assert max(misses(rig, fit, poses).values()) < 1e-3
    assert check_bake(rig, fit, poses, 3) == []


def drive(rig):
    rig.pose.bones["lShin"].driver_add("rotation_euler", 0).driver.expression = "1.5"
    rig.pose.bones["lShin"].driver_add("rotation_euler", 2).driver.expression = "1.5"


def behind_an_idle_limit(rig):
    rig.pose.bones["lForearmBend"].constraints.new("LIMIT_SCALE")
    pin(rig.pose.bones["lShldrTwist"], "COPY_ROTATION")


@pytest.mark.parametrize(("spoil", "named"), [
    (lambda rig: pin(rig.pose.bones["lThighBend"], "COPY_ROTATION"), '"Pin" on "lThighBend"'),
    (lambda rig: pin(rig.pose.bones["head"], "COPY_ROTATION"), '"Pin" on "head"'),
    (lambda rig: pin(rig.pose.bones["hip"], "COPY_LOCATION"), '"Pin" on "hip"'),
    (behind_an_idle_limit, '"Pin" on "lShldrTwist"'),
    (lambda rig: pin(rig, "COPY_LOCATION"), 'its constraint "Pin"'),
    (drive, 'a driver on "lShin"'),
    (lambda rig: setattr(rig.data, "pose_position", "REST"), "Rest Position"),
])
def test_whatever_overrides_the_keys_is_named_once(scene, spoil, named):
    rig = rigs.build_rig("daz")
    fit = fitted(rig)
    spoil(rig)
    put(rig, fit, standing(fit))
    (warning,) = check_bake(rig, fit, standing(fit), 0)
    assert named in warning and '"daz"' in warning
