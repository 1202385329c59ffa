"""How large an example's cast is in its camera's picture."""

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view

from personae.addon.blender.cast import cast
from personae.addon.world.steering import TICK


def size_in_picture(rig):
    """Its height as a share of the picture's, or 0 if its head or its hips are outside."""
    scene, bones = bpy.context.scene, rig.pose.bones
    seen = [world_to_camera_view(scene, scene.camera, rig.matrix_world @ at)
            for at in (bones["hips"].head, bones["head"].tail)]
    if not all(point.z > 0 and 0.01 < point.x < 0.99 and 0.01 < point.y < 0.99 for point in seen):
        return 0.0
    lens = scene.camera.data
    view = seen[0].z * lens.sensor_width / lens.lens * scene.render.resolution_y / scene.render.resolution_x
    return rig.data.bones["head"].tail_local.z / view


def sizes(*names, director=None, until=None):
    """(seconds, characters), of the whole cast without names. With a director in place of a bake, rigs slide."""
    scene = bpy.context.scene
    rigs = [scene.objects[name] for name in names] or cast(scene)
    until = until or min(director.tick * TICK if director else np.inf, scene.frame_end / scene.render.fps)
    found = []
    for second in np.arange(0, until):
        for actor in director.actors if director else ():
            rig = scene.objects[actor.role.name]
            rig.delta_location.xy = director.states[round(second / TICK), :2, actor.row] - rig.location.xy
        scene.frame_set(scene.frame_start + round(second * scene.render.fps))
        found.append([size_in_picture(rig) for rig in rigs])
    for rig in cast(scene):
        rig.delta_location = 0, 0, 0
    scene.frame_set(scene.frame_start)
    return np.array(found)
