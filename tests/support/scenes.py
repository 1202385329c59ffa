"""Builds small shots by the operators, and measures the evaluated result."""

import bpy
import numpy as np

from personae.addon.blender.rigs.fitting import joint_bones


def character(name="Ann", at=(0, 0, 0), **options):
    bpy.context.scene.cursor.location = at
    bpy.ops.personae.add_character(name=name, **options)
    return bpy.data.objects[name]


def mark(name, *location):
    obj = bpy.data.objects.new(name, None)
    obj.location = (*location, 0, 0)[:3]
    bpy.context.scene.collection.objects.link(obj)
    return obj


def block(name, centre, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    obj = bpy.context.object
    obj.name, obj.scale = name, size
    bpy.ops.object.transform_apply(location=False)
    return obj


def add_step(rig, motion, target=None, together=False, **settings):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.personae.add_step(motion=motion, target=target.name if target else "", together=together)
    node = rig.personae.tree.nodes.active
    for name, value in settings.items():
        setattr(node, name, value)
    return node


def bake(frames=None, **options):
    scene = bpy.context.scene
    scene.frame_end = frames or scene.frame_end
    assert bpy.ops.personae.bake(**options) == {"FINISHED"}
    return scene.personae.notes


def each_frame(frames=None):
    scene = bpy.context.scene
    for frame in frames or range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        yield frame


def joints(rig, names, frames=None):
    """(frames, joints, 3) in the world."""
    bones = [rig.pose.bones[joint_bones(rig)[name]] for name in names]
    return np.array([[rig.matrix_world @ bone.head for bone in bones] for _ in each_frame(frames)])


def hips(rig, frames=None):
    return joints(rig, ("thigh.L", "thigh.R"), frames).mean(axis=1)


def skin_points(skin):
    mesh = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    matrix = np.array(skin.matrix_world)
    return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def soles(rig):
    """For each foot of a mannequin, (frames, points, 3): the skin that lies on the floor at rest."""
    skin = rig.children[0]
    rest = np.array([vertex.co for vertex in skin.data.vertices])
    feet = [np.flatnonzero((rest[:, 2] < 0.002) & (out * rest[:, 0] > 0))[::3] for out in (1, -1)]
    points = np.array([skin_points(skin)[np.concatenate(feet)] for _ in each_frame()])
    return points[:, :len(feet[0])], points[:, len(feet[0]):]


def heights_above(points, *grounds):
    """By Blender's own ray cast onto objects that lie at the world's origin."""
    def under(x, y):
        hits = [ground.ray_cast((x, y, 50), (0, 0, -1)) for ground in grounds]
        return max(hit[1].z for hit in hits if hit[0])

    return points[..., 2] - np.reshape([under(x + 1e-5, y) for x, y, _ in points.reshape(-1, 3)], points.shape[:-1])
