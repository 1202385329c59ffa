"""Making, finding and selecting objects."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import ID, Collection, Context, Object, Scene, ViewLayer

from ..errors import Refusal

SOLIDS = {"MESH", "SURFACE", "META", "FONT"}


def view_layer(scene: Scene) -> ViewLayer:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def may_move(obj: Object | None) -> bool:
    while obj is not None:
        animation = obj.animation_data
        if animation and (animation.action or animation.nla_tracks or animation.drivers):
            return True
        if obj.constraints or (obj.rigid_body and obj.rigid_body.type == "ACTIVE"):
            return True
        obj = obj.parent
    return False


def ancestors(obj: Object) -> list[Object]:
    """The nearest first."""
    found = []
    while (obj := obj.parent) is not None:
        found.append(obj)
    return found


def add_object(collection: Collection, name: str, data: ID | None = None) -> Object:
    obj = bpy.data.objects.new(name, data)
    collection.objects.link(obj)
    return obj


def add_collection(parent: Collection, name: str) -> Collection:
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    return collection


def open_collection(context: Context) -> Collection:
    """The active collection, or the scene's own where that is hidden, locked or linked."""
    if context.scene.library:
        raise Refusal(f'Scene "{context.scene.name}" is linked from another file. Add the character to a local scene')
    active = context.view_layer.active_layer_collection
    collection = active.collection
    closed = collection.library or collection.override_library or collection.hide_select or not active.is_visible
    return context.scene.collection if closed else collection


def select_only(context: Context, obj: Object) -> None:
    """It becomes the active object too."""
    for other in context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def by_full_name(blocks: Iterable[ID], name: str) -> Any:
    """None if there is none. Blender's own look-up can't tell a linked data-block from a local namesake."""
    return next((block for block in blocks if block.name_full == name), None)
