"""A small rig, and made-up motion to write onto it."""

import bpy
import numpy as np

from personae.addon.blender import compat
from personae.addon.blender.output import bakes
from personae.addon.body import rotation
from personae.addon.body.keys.channel import Channel

ODD = 'a "quoted" \\ bone'
BONES = ("root", ODD, "tip")


def small_rig(name="Ann"):
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for height, each in enumerate(BONES):
        bone = rig.data.edit_bones.new(each)
        bone.head, bone.tail, bone.parent = (0, 0, height), (0, 0, height + 1), parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones[ODD].rotation_mode = "XYZ"
    rig.pose.bones["tip"]['IK "FK"'] = 0.25
    rig.personae.version = 1
    return rig


def motion(frames=60, phase=0.0, first=1):
    t = np.arange(first, first + frames) / 24
    wave = np.sin(4 * t + phase)
    return [
        Channel("root", "location", np.column_stack([t, 0 * t, 0.1 * wave]), 1e-4),
        Channel("root", "rotation_quaternion", rotation.about(rotation.Y, t + 0.3 * wave), 1e-4),
        Channel(ODD, "rotation_euler", np.column_stack([0.5 * wave, 0.2 + 0 * t, 0.3 * t]), 1e-3),
        Channel("tip", 'IK "FK"', np.ones((1, 1)), 1e-3, custom=True),
    ]


def bake(rig, channels=None, first=1, **options):
    return bakes.draft_bake(rig, channels or motion(), first, **options).commit()


def played(rig, frames=range(1, 61)):
    """World matrices (frames, bones, 4, 4), as Blender evaluates them."""
    matrices = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        matrices.append([rig.matrix_world @ bone.matrix for bone in rig.pose.bones])
    return np.array(matrices)


def miss(rig, channels, first=1, skip=0):
    """How far the evaluated properties stray from the channels, in tolerances."""
    worst = 0
    for row in range(skip, max(len(channel.values) for channel in channels)):
        bpy.context.scene.frame_set(first + row)
        for channel in channels:
            bone = rig.pose.bones[channel.bone]
            value = np.array(bone[channel.path] if channel.custom else getattr(bone, channel.path))
            wanted = channel.values[min(row, len(channel.values) - 1)]
            worst = max(worst, np.abs(value - wanted).max() / channel.tolerance)
    return worst


def curve(action, ending, index):
    return next(each for each in compat.curves(action) if each.data_path.endswith(ending) and each.array_index == index)


def animate(rig, name, owner, path, values):
    """Key a new active action by hand, with `values` by frame."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    rig.animation_data.action.name = name
    return rig.animation_data.action


def push_down(rig):
    animation = rig.animation_data
    strip = animation.nla_tracks.new().strips.new("Strip", int(animation.action.frame_range[0]), animation.action)
    animation.action = None
    return strip


def reload(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def actions():
    return sorted(bpy.data.actions.keys())
