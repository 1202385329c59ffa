"""All that a file holds, as a flat dict, so that two moments can be compared and the difference read."""

import zlib

import bpy
import numpy as np

from personae.addon.blender import compat

KINDS = ("actions", "armatures", "cameras", "collections", "curves", "lights", "materials", "meshes", "node_groups",
         "objects", "scenes", "shape_keys", "texts", "worlds")
PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "scale")
VIEWS = ("choice", "take_row", "tissue")

_known = {}


def fingerprint():
    found = {}
    for kind in KINDS:
        for block in getattr(bpy.data, kind):
            entries = {"kept": block.use_fake_user, "custom": _custom(block), "animation": _animation(block)}
            entries |= CONTENTS[kind](block) if kind in CONTENTS else {}
            found |= {(kind, block.name_full, name): value for name, value in entries.items()}
    return found


def differences(before, after, most=6):
    changed = [(key, before.get(key, "absent"), after.get(key, "absent")) for key in sorted({*before, *after})
               if before.get(key, "absent") != after.get(key, "absent")]
    return [f"{key}: {str(old)[:160]} became {str(new)[:160]}" for key, old, new in changed[:most]]


def rig_state(rig):
    """What no operator may alter."""
    return (_numbers(rig.data.bones, "matrix_local", 16), len(rig.constraints), rig.rotation_mode,
            [(bone.name, bone.rotation_mode, len(bone.constraints)) for bone in rig.pose.bones] if rig.pose else [])


def settings(owner):
    """The add-on's fields that are not at their defaults."""
    found = {}
    for name, (kind, default) in _fields(owner).items():
        if owner.is_property_set(name):
            value = getattr(owner, name)
            if kind == "COLLECTION":
                value = [settings(each) for each in value]
            elif kind == "POINTER":
                value = (_name(value) if value is None or isinstance(value, bpy.types.ID) else settings(value)) or None
            elif kind == "ARRAY":
                value = value[:]
            if value != default:
                found[name] = value
    return found


def _fields(owner):
    """Without those that only show what others store."""
    kind = owner.bl_rna.identifier
    if kind not in _known:
        _known[kind] = {
            field.identifier: ("ARRAY", field.default_array[:]) if getattr(field, "is_array", False) else (
                field.type, {"COLLECTION": [], "POINTER": None}[field.type] if field.type in ("COLLECTION", "POINTER")
                else field.default)
            for field in owner.bl_rna.properties if field.is_runtime and field.identifier not in VIEWS
            and (kind != "MotionEditor" or field.is_hidden)}
    return _known[kind]


def _name(block):
    return block.name_full if block else ""


def _numbers(collection, field, width):
    values = np.empty(len(collection) * width, np.float32)
    collection.foreach_get(field, values)
    return zlib.crc32((values.round(4) + 0).data)


def _plain(value):
    if isinstance(value, bpy.types.ID):
        return value.name_full
    if hasattr(value, "items"):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, float):
        return round(value, 4)
    return zlib.crc32(value) if isinstance(value, bytes) or hasattr(value, "typecode") else value


def _custom(block):
    return {name: _plain(value) for name, value in block.items() if name not in block.bl_rna.properties}


def _animation(block):
    if (animation := getattr(block, "animation_data", None)) is None:
        return None
    tracks = [(track.name, track.mute, track.is_solo, [
        (_name(strip.action), compat.slot_of(strip), strip.mute, strip.frame_start, strip.frame_end)
        for strip in track.strips]) for track in animation.nla_tracks]
    return (_name(animation.action), compat.slot_of(animation), animation.action_blend_type, animation.use_tweak_mode,
            tracks, [(curve.data_path, curve.mute) for curve in animation.drivers])


def _action(action):
    total = 0
    for curve in compat.curves(action):
        keys = np.empty(2 * len(points := curve.keyframe_points), np.float32)
        points.foreach_get("co", keys)
        total = zlib.crc32(keys.data, zlib.crc32(f"{curve.data_path} {curve.mute}".encode(), total))
    return {"curves": total}


def _object(obj):
    paths = (*PLACEMENT, *(f"delta_{path}" for path in PLACEMENT))
    found = {path: tuple(round(each, 4) + 0 for each in getattr(obj, path)) for path in paths}
    found |= {f"personae.{name}": value for name, value in settings(obj.personae).items()}
    found |= {"links": (_name(obj.data), _name(obj.parent)), "hidden": (obj.hide_viewport, obj.hide_render),
              "mode": obj.mode, "modifiers": [(each.name, each.show_viewport) for each in obj.modifiers]}
    if obj.pose:
        found["rig"] = zlib.crc32(repr(rig_state(obj)).encode())
        found["pose"] = [_numbers(obj.pose.bones, path, 4 if "quaternion" in path else 3) for path in PLACEMENT]
    return found


def _collection(collection):
    return {"holds": sorted(map(_name, (*collection.objects, *collection.children)))}


def _scene(scene):
    layer = scene.view_layers[0]
    return _collection(scene.collection) | {f"personae.{name}": value for name, value in (
        settings(scene.personae) | {"motions": settings(scene.personae_motions), "run": settings(scene.personae_run)}
    ).items()} | {
        "frames": (scene.frame_start, scene.frame_end, scene.frame_current), "camera": _name(scene.camera),
        "markers": [(marker.name, marker.frame) for marker in scene.timeline_markers],
        "selection": (_name(layer.objects.active), sorted(filter(None, map(_name, layer.objects.selected))))}


def _tree(tree):
    links = sorted((link.from_node.name, link.from_socket.name, link.to_node.name) for link in tree.links)
    return {"links": links, **{f"node {node.name}": (node.mute, settings(node)) for node in tree.nodes}}


def _shapes(key):
    """Keyed values of a mesh that is not evaluated are left over from whenever it last was."""
    is_stale = key.animation_data and not any(obj.data == key.user and obj.visible_get() for obj in bpy.data.objects)
    return {"shapes": [(block.name, None if is_stale else round(block.value, 4)) for block in key.key_blocks]}


CONTENTS = {
    "actions": _action, "objects": _object, "collections": _collection, "scenes": _scene, "node_groups": _tree,
    "meshes": lambda mesh: {"points": _numbers(mesh.vertices, "co", 3), "materials": [*map(_name, mesh.materials)],
                            "attributes": sorted(each.name for each in mesh.attributes if not each.is_required)},
    "shape_keys": _shapes,
    "texts": lambda text: {"text": zlib.crc32(text.as_string().encode())},
}
