"""Poses rigs by anatomical angles, and measures what their muscles do to the skin."""

import bpy
import numpy as np
from support.scenes import skin_points

from personae.addon.blender import output
from personae.addon.blender.muscles import meshes
from personae.addon.blender.muscles.bake import Setup, read_animation
from personae.addon.blender.progress import finish
from personae.addon.blender.rigs import make_character, read_fit
from personae.addon.body import rotation
from personae.addon.body.body import Poses


def act(rig, frames, lift=0.0, **angles):
    """Keys the neutral pose, with joints such as `forearm_L` flexed by degrees for each frame, and the hips lifted."""
    make_character(rig)
    fit, scene = read_fit(rig), bpy.context.scene
    skeleton = fit.body.skeleton
    turns = np.tile(rotation.IDENTITY, (frames, len(skeleton.joints), 1))
    turns[:, 0] = rotation.about(rotation.Z, fit.mark.heading)
    for name, degrees in angles.items():
        joint = skeleton.joints[skeleton.index[name.replace("_L", ".L").replace("_R", ".R")]]
        turns[:, skeleton.index[joint.name]] = rotation.about(joint.axes[0], np.radians(degrees))
    hips = np.tile(np.add(fit.mark.position, (0, 0, fit.body.leg_length + fit.body.ankle_height)), (frames, 1))
    hips[:, 2] += lift
    scene.frame_start, scene.frame_end = 1, frames
    output.draft_bake(rig, fit.channels(Poses(hips, turns)), 1).commit()
    scene.frame_set(1)


def ease(frames, start, end, top):
    share = np.clip((np.arange(frames) - start) / (end - start), 0, 1)
    return top * share * share * (3 - 2 * share)


def drop(frames, landing, rate=24):
    """Heights of a fall that ends on that frame."""
    return 4.9 * (landing**2 - np.minimum(np.arange(frames), landing) ** 2) / rate**2


def skins(rig, frames):
    """(frames, vertices, 3) in the world, of all its meshes."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append(np.concatenate([skin_points(mesh) for mesh in meshes.attached(bpy.context.scene, rig)]))
    return np.array(found)


def baked_offsets(rig, frames):
    """What Bake Muscles adds to those."""
    before = skins(rig, frames)
    assert bpy.ops.personae.bake_muscles() == {"FINISHED"}
    return skins(rig, frames) - before


def simulation_of(rig):
    scene = bpy.context.scene
    setup = Setup(scene, rig)
    return setup, finish(read_animation(scene, rig, setup.bones))


def belly_of(setup, name):
    return list(setup.bellies.muscle).index([muscle.name for muscle in setup.muscles].index(name))
