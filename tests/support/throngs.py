"""Measures crowds as Blender evaluates them."""

import bpy
import numpy as np

from .scenes import each_frame


def members(name="Crowd"):
    return sorted((obj for obj in bpy.context.scene.objects if obj.personae.member.crowd == bpy.data.objects[name]),
                  key=lambda obj: obj.name)


def bones(rigs, names, frames=None):
    """(frames, rigs, bones, 3), with the skins spared."""
    skins = [modifier for rig in rigs for skin in rig.children for modifier in skin.modifiers]
    for modifier in skins:
        modifier.show_viewport = False
    found = [[[rig.matrix_world @ rig.pose.bones[name].head for name in names] for rig in rigs]
             for _ in each_frame(frames)]
    for modifier in skins:
        modifier.show_viewport = True
    return np.array(found)


def shown(people="Crowd People"):
    """Each instance, valid until the next. The order is the same on every frame while nobody is away."""
    return (each for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.is_instance and each.parent.name == people)


def feet(people="Crowd People", frames=None):
    """(frames, members, 3): the instances' origins."""
    return np.array([[each.matrix_world.translation[:] for each in shown(people)] for _ in each_frame(frames)])


def skins(frames, people="Crowd People"):
    """For each member, (frames, 1 + vertices, 3) in the world: its origin, and then its skin."""
    def points(instance):
        own, matrix = np.empty((len(instance.object.data.vertices), 3), np.float32), np.array(instance.matrix_world)
        instance.object.data.attributes["position"].data.foreach_get("vector", own.ravel())
        return np.r_[matrix[None, :3, 3], own @ matrix[:3, :3].T + matrix[:3, 3]].astype(np.float32)

    return [np.array(member) for member in zip(*([points(each) for each in shown(people)] for _ in each_frame(frames)),
                                               strict=True)]


def gaps(points):
    """(frames, members): to the nearest other, along the ground."""
    place = points[..., 0] + 1j * points[..., 1]
    return (np.abs(place[:, :, None] - place[:, None]) + 1e9 * np.eye(place.shape[1])).min(axis=2)


def speeds(points):
    return np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1) * bpy.context.scene.render.fps


def order(crowd, frame, kind, **fields):
    entry = crowd.personae.crowd.orders.add()
    for name, value in {"frame": frame, "kind": kind, **fields}.items():
        setattr(entry, name, value)
