"""Empties that stand for a muscle's points while it is edited, so that all of Blender's tools can move them."""

import bpy
from bpy.types import Context, Object, PropertyGroup
from mathutils import Matrix

from ..objects import select_only
from ..properties.muscles import bone_space
from ..rigs import renames

MARK = "personae_muscle_handle"


def handle_of(point: PropertyGroup) -> Object | None:
    """Its location is the point's place. One that was deleted, or belongs to the rig that was copied, is none."""
    handle = point.handle
    return handle if handle and handle.parent == point.id_data and handle.users_collection else None


def handles_of(rig: Object) -> list[Object]:
    return [child for child in rig.children if MARK in child and child.users_collection]


def begin(context: Context, rig: Object, muscle: PropertyGroup, size: float) -> None:
    """`size` is in the armature's units."""
    finish(rig)
    renames.catch_up(rig)
    for number, belly in enumerate(muscle.bellies, start=1):
        roles = ["Origin", *(f"Point {index}" for index in range(1, len(belly.line) - 1)), "Insertion", "Bed"]
        for role, point in zip(roles, (*belly.line, belly.bed), strict=True):
            bone = rig.data.bones[point.bone]
            point.handle = handle = bpy.data.objects.new(f"{muscle.name} {number} {role}", None)
            handle[MARK] = True
            handle.parent, handle.parent_type, handle.parent_bone = rig, "BONE", bone.name
            handle.matrix_parent_inverse = bone_space(bone) if bone.use_relative_parent else (
                Matrix.Translation((0, -bone.length, 0)) @ Matrix.Scale(bone.length, 4))
            handle.location = point.place
            handle.empty_display_type = "CUBE" if role == "Bed" else "SPHERE"
            handle.empty_display_size = size / bone.length
            handle.show_in_front = handle.hide_render = True
            handle.lock_rotation = handle.lock_scale = (True,) * 3
            context.scene.collection.objects.link(handle)
    select_only(context, muscle.bellies[0].line[0].handle)


def finish(rig: Object) -> None:
    """Keeps where the handles are, and takes them away."""
    handles = [child for child in rig.children if MARK in child]  # deleted ones too, which the points keep alive
    if not handles:
        return
    for muscle in rig.personae.muscles.muscles:
        for belly in muscle.bellies:
            for point in (*belly.line, belly.bed):
                if handle := handle_of(point):
                    point.place = handle.location
                point.handle = None
    layer = bpy.context.view_layer
    if layer.objects.active in handles and rig.name in layer.objects:
        layer.objects.active = rig
        rig.select_set(True)
    for handle in handles:
        bpy.data.objects.remove(handle)
