"""Ways to make the current scene odd, and leave what it shows as it is. `seen` undoes them."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from personae.addon.blender import compat
from personae.addon.blender.rigs.fitting import joint_bones

FAR = Vector((4000, -3000, 300))  # metres


def _curves():
    return [curve for action in bpy.data.actions for curve in compat.curves(action)]


def _key_points(curve):
    return [point for key in curve.keyframe_points for point in (key.co, key.handle_left, key.handle_right)]


def _place(size, shift):
    for obj in bpy.context.scene.objects:
        if obj.parent is None:
            obj.location, obj.scale = obj.location * size + shift, obj.scale * size
    for curve in _curves():
        for point in _key_points(curve):
            point.y = point.y * size + shift[curve.array_index]
    bpy.context.scene.cursor.location = bpy.context.scene.cursor.location * size + shift


def far():
    _place(1, FAR)


def centimetres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    _place(100, Vector())


def applied():
    """Origins stay behind at the world's."""
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.type != "EMPTY")
    bpy.ops.object.transform_apply(location=True, rotation=False, scale=False)


def mirrored():
    """For things that are alike on their left and right."""
    for obj in bpy.context.scene.objects:
        if obj.parent is None:
            obj.scale.x *= -1


def under_a_mirrored_parent():
    scene, parent = bpy.context.scene, bpy.data.objects.new("Mirror", None)
    parent.matrix_basis = Matrix.LocRotScale((3, 4, 5), Matrix.Rotation(0.7, 3, "Z"), (-2, 2, 2))
    for obj in [obj for obj in scene.objects if obj.parent is None]:
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_basis.inverted()
    scene.collection.objects.link(parent)


def retimed(first, fps, base=1):
    scene = bpy.context.scene
    start, faster = scene.frame_start, fps / base / scene.render.fps
    for curve in _curves():
        for point in _key_points(curve):
            point.x = first + (point.x - start) * faster
    scene.frame_end = first + int(np.ceil((scene.frame_end - start) * faster))
    scene.frame_start, scene.render.fps, scene.render.fps_base = first, fps, base


def before_zero():
    """Blender's frame range can't be negative, but the playhead and the preview range can."""
    scene = bpy.context.scene
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, -30, -5
    scene.frame_current, scene.frame_step = -20, 3


def slowed():
    bpy.context.scene.render.frame_map_new = 200


def seen(rig, things, seconds):
    """(times, points, 3): joints, and the middles of meshes. In metres from the cursor."""
    scene, render, points = bpy.context.scene, bpy.context.scene.render, []
    for time in seconds:
        frame = (scene.frame_start + time * render.fps / render.fps_base) * render.frame_map_new / render.frame_map_old
        scene.frame_set(int(frame), subframe=frame % 1)
        names = ["head", *(f"{joint}.{side}" for joint in ("hand", "shin", "toe") for side in "LR")]
        own = [(rig, np.array(rig.pose.bones[joint_bones(rig)[name]].head)) for name in names]
        own += [(obj, np.mean(obj.bound_box, axis=0)) for obj in things]
        points.append([np.array(obj.matrix_world)[:3] @ (*point, 1) for obj, point in own])
    return (np.array(points) - scene.cursor.location) * scene.unit_settings.scale_length
