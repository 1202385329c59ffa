"""Poses of the standard body, put on a rig and read back from what Blender evaluates."""

import bpy
import numpy as np

from personae.addon.blender.output.bakes import draft_bake
from personae.addon.blender.rigs.fitting import joint_bones
from personae.addon.body import rotation
from personae.addon.body.body import Poses, forward_kinematics
from personae.addon.body.skeleton import INDEX, JOINTS, bend


def standing(fit, **angles):
    """One frame on the mark. `forearm=(90,)` bends both sides, `shin_L=(40,)` one."""
    turns = np.array([
        bend(name, *angles.get(name.replace(".", "_"), angles.get(name.split(".")[0], ()))) for name in INDEX])
    turns[0] = rotation.multiply(rotation.about(rotation.Z, fit.mark.heading), turns[0])
    height = fit.body.leg_length + fit.body.ankle_height
    return Poses(np.array([fit.mark.position]) + height * rotation.Z, turns[None])


def random_poses(fit, count, seed=0):
    """Unrelated poses anywhere within the joints' limits, near the mark. Knees stay 5 degrees short of straight."""
    chance = np.random.default_rng(seed)
    turns = []
    for joint in JOINTS:
        angles = chance.uniform(*joint.limits.T, (count, 3)).T
        turns.append(bend(joint.name, np.maximum(angles[0], 5) if "shin" in joint.name else angles[0], *angles[1:]))
    hips = fit.mark.position + chance.uniform(-2, 2, (count, 3)) * fit.body.leg_length
    return Poses(hips, np.stack(turns, axis=1))


def put(rig, fit, poses):
    """Keys the poses from frame 1, and goes there."""
    draft_bake(rig, fit.channels(poses), 1).commit()
    bpy.context.scene.frame_set(1)


def head(rig, bone):
    return np.array(rig.matrix_world @ rig.pose.bones[bone].head)


def misses(rig, fit, poses):
    """{joint: its greatest distance from where it should be}, as for a leg of 0.85 m."""
    bones = joint_bones(rig)
    meant = forward_kinematics(fit.body, poses)[0][:, [INDEX[joint] for joint in bones]]
    found = []
    for frame in range(1, len(meant) + 1):
        bpy.context.scene.frame_set(frame)
        found.append([head(rig, bone) for bone in bones.values()])
    return dict(zip(bones, rotation.length(found - meant).max(axis=0) * 0.85 / fit.body.leg_length, strict=True))
