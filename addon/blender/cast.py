"""Who is a character, and whom the selection means."""

import bpy

from ..errors import Refusal


def is_character(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "ARMATURE" and obj.personae.is_character


def cast(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return sorted(filter(is_character, scene.objects), key=lambda rig: rig.name_full)


def armature_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The armature that `obj` is, is skinned to or hangs from: animators click the mesh as often as the rig."""
    while obj is not None and obj.type != "ARMATURE":
        obj = obj.find_armature() or obj.parent
    return obj


def active_character(context: bpy.types.Context | bpy.types.Window) -> bpy.types.Object | None:
    """The active object's character, or else the only selected one, as when a target was clicked after it."""
    objects = context.view_layer.objects
    rig = armature_of(objects.active)
    if rig is not None:
        return rig if is_character(rig) else None
    selected = {rig for rig in map(armature_of, objects.selected) if is_character(rig)}
    return selected.pop() if len(selected) == 1 else None


def require_character(context: bpy.types.Context) -> bpy.types.Object:
    rig = active_character(context)
    if rig is None:
        raise Refusal("No character is active. Select an armature and press Make Character")
    return rig


def selected_target(context: bpy.types.Context) -> bpy.types.Object | None:
    """The one selected thing besides the active character. Another character's mesh stands for that character."""
    others = selected_others(context)
    return others.pop() if len(others) == 1 else None


def selected_others(context: bpy.types.Context) -> set[bpy.types.Object]:
    rig, others = active_character(context), set()
    for obj in context.selected_objects:
        owner = armature_of(obj)
        others.add(owner if owner and (owner == rig or obj.type == "MESH") else obj)
    return others - {rig}


def active_rig(context: bpy.types.Context) -> bpy.types.Object | None:
    objects = context.view_layer.objects
    selected = {armature_of(obj) for obj in objects.selected} - {None}
    return armature_of(objects.active) or active_character(context) or (selected.pop() if len(selected) == 1 else None)


def require_rig(context: bpy.types.Context) -> bpy.types.Object:
    rig = active_rig(context)
    if rig is None:
        raise Refusal("No armature is active. Select a character, or any other armature")
    return rig
