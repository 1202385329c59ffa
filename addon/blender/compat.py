"""Every difference between Blender 4.2 and 5.3 that Personae meets."""

from typing import Any, TypeAlias

import bpy

HAS_SLOTS = bpy.app.version >= (4, 4)

Player: TypeAlias = bpy.types.AnimData | bpy.types.NlaStrip  # what plays an action


def new_action(name: str, slot_name: str, kind: str = "OBJECT") -> bpy.types.Action:
    """An empty action for one data-block of that kind."""
    action = bpy.data.actions.new(name)
    if HAS_SLOTS:
        action.slots.new(kind, slot_name)
    else:
        action.id_root = kind
    return action


def copy_slot(action: bpy.types.Action, slot: int) -> bpy.types.Action:
    """A copy of the action, for the one object that plays the slot with that handle."""
    copy = action.copy()
    if HAS_SLOTS and len(copy.slots) > 1:
        for other in [each for each in copy.slots if each.handle != slot]:
            copy.slots.remove(other)
    return copy


def curve_holder(action: bpy.types.Action, handle: int | None = None) -> Any:
    """What has the `fcurves` and `groups` of the slot with that handle, or else of the first."""
    if not HAS_SLOTS:
        return action
    if handle is not None and (found := [bag for bag in _bags(action) if bag.slot_handle == handle]):
        return found[0]
    slot = action.slots[0] if action.slots else action.slots.new("OBJECT", action.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True)


def curves(action: bpy.types.Action, slot: int | None = None) -> list[bpy.types.FCurve]:
    """The curves of the slot with that handle, or of all slots."""
    if not HAS_SLOTS:
        return list(action.fcurves)
    return [curve for bag in _bags(action) if slot in (None, bag.slot_handle) for curve in bag.fcurves]


def _bags(action: bpy.types.Action) -> list[Any]:
    return [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def slot_of(player: Player) -> int:
    """The handle of the slot being played, which outlives renaming; 0 for none."""
    return player.action_slot_handle if HAS_SLOTS else 0


def first_slot(action: bpy.types.Action | None) -> int:
    """Its handle; 0 for none."""
    return action.slots[0].handle if HAS_SLOTS and action and action.slots else 0


def slot_names(action: bpy.types.Action) -> dict[int, str]:
    """By their handles."""
    return {slot.handle: slot.name_display for slot in action.slots} if HAS_SLOTS else {}


def assign(player: Player, action: bpy.types.Action | None, slot: int | None = None) -> None:
    """Play the slot with that handle, or else the first: an action without a slot silently does nothing."""
    player.action = action
    if HAS_SLOTS and action is not None:
        matches = [each for each in action.slots if slot in (None, each.handle)]
        if matches or len(action.slots) > 1:  # a file from before slots has one, and no handle for it
            player.action_slot = matches[0] if matches else None


def write_video(image_settings: bpy.types.ImageFormatSettings) -> None:
    if bpy.app.version >= (5, 0):
        image_settings.media_type = "VIDEO"
    image_settings.file_format = "FFMPEG"


def ensure_nodes(owner: bpy.types.Material | bpy.types.World) -> None:
    """A new one has them only from Blender 5."""
    if owner.node_tree is None:
        owner.use_nodes = True


def drop_stale_settings(obj: bpy.types.Object) -> None:
    """Blender 5 leaves a copy of an older file's add-on settings as a custom property, which keeps its actions used."""
    if bpy.app.version >= (5, 0) and "personae" in obj and obj.override_library is None:
        del obj["personae"]


def clear_shape_keys(obj: bpy.types.Object) -> None:
    """Blender 4 counts a user too many on a copied mesh's Key. It would stay, and give an error on saving."""
    identity = obj.data.shape_keys.session_uid
    obj.shape_key_clear()
    bpy.data.batch_remove([key for key in bpy.data.shape_keys if key.session_uid == identity])


def modifier_inputs(modifier: bpy.types.Modifier) -> list[tuple[str, Any]]:
    """The paths and values of what a Geometry Nodes modifier is given. They were custom properties before 5.2."""
    if modifier.type != "NODES":
        return []
    if not hasattr(modifier, "properties"):
        return [(f'{modifier.path_from_id()}["{name}"]', value) for name, value in modifier.items()]
    inputs = modifier.properties.inputs if modifier.properties else None
    given = [getattr(inputs, field.identifier) for field in inputs.bl_rna.properties] if inputs else []
    return [(each.path_from_id("value"), each.value) for each in given if hasattr(each, "value")]


def drop_evaluated_trees() -> None:
    """Before unregistering: Blender 4.2's copies keep their freed node types, and crash it when they go."""
    if bpy.app.version >= (4, 5) or not hasattr(bpy.data, "objects"):  # it has none while an add-on fails to start
        return
    trees = {obj: obj.personae.tree for obj in bpy.data.objects if obj.personae.tree}
    for obj in trees:
        obj.personae.tree = None
        obj.update_tag()
    for scene in {scene for obj in trees for scene in obj.users_scene}:
        bpy.data.objects.remove(bpy.data.objects.new("Relations", None))  # so that they are built anew
        for layer in scene.view_layers:
            layer.update()
    for obj, tree in trees.items():
        obj.personae.tree = tree
