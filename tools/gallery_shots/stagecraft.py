"""What the gallery's shots are built from."""

import math

import bpy
from bpy.types import Node, Object

Place = tuple[float, float, float]


def character(name: str = "Ann", at: Place = (0, 0, 0), turned: float = 0, **options: object) -> Object:
    """It faces -y, or `turned` degrees to its left from there."""
    bpy.context.scene.cursor.location = at
    bpy.ops.personae.add_character(name=name, **options)
    rig = bpy.data.objects[name]
    rig.rotation_euler.z = math.radians(turned)
    return rig


def box(name: str, centre: Place, size: Place, color: Place = (0.55, 0.38, 0.22)) -> Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    obj = bpy.context.object
    obj.name, obj.scale = name, size
    bpy.ops.object.transform_apply(location=False)
    obj.data.materials.append(bpy.data.materials.new(name))
    obj.active_material.diffuse_color = *color, 1
    return obj


def mark(name: str, at: Place) -> Object:
    obj = bpy.data.objects.new(name, None)
    obj.location = at
    bpy.context.scene.collection.objects.link(obj)
    return obj


def step(rig: Object, motion: str, target: Object | None = None, together: bool = False, **settings: object) -> Node:
    bpy.context.view_layer.objects.active = rig
    bpy.ops.personae.add_step(motion=motion, target=target.name if target else "", together=together)
    node = rig.personae.tree.nodes.active
    for name, value in settings.items():
        setattr(node, name, value)
    return node
