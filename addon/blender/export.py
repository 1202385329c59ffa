"""Characters and their animation as glTF or FBX, through Blender's own exporters."""

import json
import math
import struct
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import fmean

import bpy
from bpy.types import Collection, Context, Modifier, Object, Scene

from ..errors import Refusal
from ..files import staged
from . import compat
from .cast import armature_of, cast
from .data_paths import data_path
from .modes import set_mode
from .output.stack import untweaked
from .props.bake import baked_props, movers
from .units import metres_per_unit

EXPORTERS = {".glb": "glTF 2.0 format", ".gltf": "glTF 2.0 format", ".fbx": "FBX format"}  # as Preferences names them


def exportable(scene: Scene) -> list[Object]:
    """The characters, and any other armature that has muscles."""
    return list(dict.fromkeys([*cast(scene), *(
        obj for obj in scene.objects if obj.type == "ARMATURE" and obj.personae.muscles.muscles)]))


def export(context: Context, rigs: Sequence[Object], path: Path, deform_only: bool = False) -> list[str]:
    """One clip of the scene's frame range, just as it plays: NLA layers, constraints and shape keys included.

    Returns notes for the animator.
    """
    suffix = path.suffix.lower()
    kind, write = ("fbx", _write_fbx) if suffix == ".fbx" else ("gltf", _write_gltf)
    if kind not in dir(bpy.ops.export_scene):
        raise Refusal(f'{path.name} needs the add-on "{EXPORTERS[suffix]}". Enable it in Preferences > Add-ons')
    with staged(path) as draft, _gathered(context, rigs) as collection:
        try:
            write(draft, collection, deform_only)
        except RuntimeError as error:
            cause = str(error).split("Location:")[0].strip().splitlines()[-1]
            raise Refusal(f"Blender could not write {path.name} ({cause}). Try another place or format") from error
    return [f'"{obj.name}" has shape keys, so it went without its modifier "{modifier.name}". To keep that, apply it '
            "before any shape keys or muscles are made"
            for obj in _parts(context, rigs) for modifier in _unapplied(obj) if modifier.show_render]


def _unapplied(obj: Object) -> list[Modifier]:
    """Applying them would drop its shape keys."""
    return [each for each in obj.modifiers if each.type != "ARMATURE"] if (
        obj.type == "MESH" and obj.data.shape_keys) else []


def _write_gltf(path: Path, collection: Collection, deform_only: bool) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path), export_format="GLB" if path.suffix.lower() == ".glb" else "GLTF_SEPARATE",
        collection=collection.name, use_active_scene=True, export_def_bones=deform_only, export_apply=True,
        export_animation_mode="SCENE", export_anim_scene_split_object=False, export_frame_range=True,
        export_optimize_animation_keep_anim_object=True)
    if (scale := metres_per_unit(bpy.context.scene)) != 1:
        _scale_gltf(path, scale)


def _scale_gltf(path: Path, scale: float) -> None:
    """glTF is in metres, and Blender's exporter ignores the Unit Scale. So all hangs from one scaled node."""
    data = path.read_bytes()
    is_binary = data.startswith(b"glTF")
    start, end = (20, 20 + int.from_bytes(data[12:16], "little")) if is_binary else (0, len(data))
    tree = json.loads(data[start:end])
    for scene in tree["scenes"]:
        tree["nodes"].append({"name": "Metres", "scale": [scale] * 3, "children": scene["nodes"]})
        scene["nodes"] = [len(tree["nodes"]) - 1]
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    lengths = struct.pack("<II", start + len(text) + len(data) - end, len(text))
    path.write_bytes(data[:8] + lengths + b"JSON" + text + data[end:] if is_binary else text)


def _write_fbx(path: Path, collection: Collection, deform_only: bool) -> None:
    turned = any(_slides_off_a_tip(obj) for obj in collection.objects if obj.type == "ARMATURE")
    bpy.ops.export_scene.fbx(
        filepath=str(path), collection=collection.name, use_armature_deform_only=deform_only, add_leaf_bones=False,
        bake_anim_use_nla_strips=False, bake_anim_use_all_actions=False, bake_anim_simplify_factor=0,
        primary_bone_axis="X" if turned else "Y", secondary_bone_axis="-Y" if turned else "X",
        path_mode="COPY", embed_textures=True)


def _slides_off_a_tip(rig: Object) -> bool:
    """Whether a bone that travels lies straight along its parent's Y axis, as hips often do on a root bone.

    Blender's importer would connect the two, and the character would walk on the spot.
    """
    action = rig.personae.bake.action
    moving = {curve.data_path for curve in (compat.curves(action) if action else ()) if len(curve.keyframe_points) > 1}
    for bone in rig.data.bones:
        if bone.parent and data_path(bone.name, "location", False) in moving:
            to_parent = bone.parent.matrix_local.inverted()
            length = fmean((to_parent @ child.head_local).length for child in bone.parent.children)
            if math.dist(to_parent @ bone.head_local, (0, length, 0)) < length * 1e-4:
                return True
    return False


def _parts(context: Context, rigs: Sequence[Object]) -> list[Object]:
    """The rigs, and the props that they move, and what is skinned to or hangs from either.

    Bone shapes and hidden helper meshes stay behind.
    """
    shapes = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    props = {obj for prop in baked_props(context.scene) if movers(prop, list(rigs))
             for obj in (prop, *prop.children_recursive)}
    return [obj for obj in context.scene.objects if obj in rigs or (
        (obj in props or (obj.type in ("MESH", "EMPTY") and armature_of(obj) in rigs))
        and obj not in shapes and not obj.hide_render)]


@contextmanager
def _gathered(context: Context, rigs: Sequence[Object]) -> Iterator[Collection]:
    """A collection of what is to be exported, which unlike a selection can hold hidden objects."""
    scene, mode = context.scene, context.object.mode if context.object else "OBJECT"
    with ExitStack() as undo:
        if mode != "OBJECT":
            set_mode("OBJECT")
            undo.callback(set_mode, mode)
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        collection = bpy.data.collections.new(scene.name)
        undo.callback(bpy.data.collections.remove, collection)
        scene.collection.children.link(collection)
        for obj in _parts(context, rigs):
            collection.objects.link(obj)
            _set_for_now(undo, obj, "hide_viewport", False)  # or it would not be evaluated
            for modifier in _unapplied(obj):
                _set_for_now(undo, modifier, "show_viewport", False)
                _set_for_now(undo, modifier, "show_render", False)
        for rig in rigs:
            if rig.animation_data:
                undo.enter_context(untweaked(rig.animation_data))
            _set_for_now(undo, rig.data, "pose_position", "POSE")
        scene.frame_set(scene.frame_start)  # FBX takes the present pose as the one to show before the clip plays
        yield collection


def _set_for_now(undo: ExitStack, owner: bpy.types.bpy_struct, name: str, value: object) -> None:
    if getattr(owner, name) != value:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)
