"""Poses rigs by anatomical angles, and measures what their muscles do to the skin."""

import bpy
import numpy as np
from support.scenes import skin_points

from personae.addon.blender.muscles import meshes, store
from personae.addon.blender.muscles.bake import Setup, read_animation
from personae.addon.blender.output import bakes
from personae.addon.blender.rigs.fitting import make_character, read_fit
from personae.addon.body import rotation
from personae.addon.body.body import Poses
from personae.addon.muscle.flesh import skin_offsets
from personae.addon.muscle.simulation import simulate
from personae.addon.progress import finish

LIMB = ("base", 'the "tip"')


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
    bakes.draft_bake(rig, fit.channels(Poses(hips, turns)), 1).commit()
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


def limb(name="Tentacle", rings=25):
    """Two bones that no rig is like, up the z axis for 0.3 each, in a skinned tube of radius 0.05."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    for number, each in enumerate(LIMB):
        bone = rig.data.edit_bones.new(each)
        bone.head, bone.tail = (0.2, 0, 0.3 * number), (0.2, 0, 0.3 * number + 0.3)
        bone.parent = rig.data.edit_bones[LIMB[0]] if number else None
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones[LIMB[1]].rotation_mode = "XYZ"
    return rig, tube(rig, "Skin", 0.05, rings)


def tube(rig, name, radius, rings=25, split=False):
    """`split` gives every face vertices of its own."""
    points = np.array([(0.2 + radius * np.cos(angle), radius * np.sin(angle), z)
                       for z in np.linspace(0, 0.6, rings) for angle in np.arange(16) * np.pi / 8])
    faces = np.array([(16 * r + k, 16 * r + (k + 1) % 16, 16 * r + 16 + (k + 1) % 16, 16 * r + 16 + k)
                      for r in range(rings - 1) for k in range(16)])
    if split:
        points, faces = points[faces.ravel()], np.arange(faces.size).reshape(-1, 4)
    mesh = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    mesh.data.from_pydata(points.tolist(), [], faces.tolist())
    bpy.context.scene.collection.objects.link(mesh)
    lower, upper = (mesh.vertex_groups.new(name=bone) for bone in LIMB)
    for index, share in enumerate(np.clip((points[:, 2] - 0.22) / 0.16, 0, 1)):
        lower.add([index], 1 - share, "REPLACE")
        upper.add([index], share, "REPLACE")
    mesh.parent, mesh.modifiers.new("Armature", "ARMATURE").object = rig, rig
    return mesh


def flexing_limb():
    """With a muscle on its front. It lands on frame 6, and bends forward from frame 10 to 20."""
    rig, skin = limb()
    bpy.ops.personae.add_muscle(origin=LIMB[0], insertion=LIMB[1], name="Flexor")
    bpy.context.scene.frame_end = 40
    bone = rig.pose.bones[LIMB[1]]
    for frame, (height, angle) in enumerate(zip(drop(24, 5), ease(24, 9, 19, 2.0), strict=True), start=1):
        rig.location.z, bone.rotation_euler.x = height, angle
        rig.keyframe_insert("location", frame=frame)
        bone.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_set(1)
    return rig, skin


def simulated_offsets(rig):
    """(frames, vertices, 3): the skin's jiggle in the world, and its whole offset before skinning."""
    setup, animation = simulation_of(rig)
    count, binding = sum(len(layer.points) for layer in setup.layers), setup.binding
    jiggle, whole = np.zeros((2, len(animation.moves), count, 3))
    for block in simulate(setup.bellies, animation, store.tissue_of(rig), setup.metre):
        jiggle[block.frames, binding.moved] = [binding.shaken(each) for each in block.jiggle]
        whole[block.frames, binding.moved] = skin_offsets(binding, block, animation.moves).reshape(
            len(block.swell), -1, 3)
    return jiggle, whole
