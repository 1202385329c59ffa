"""Makes the mannequin's armature, skin and materials."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum

import bpy
import numpy as np

from ..body.dog.mannequin import Coat, make_dog
from ..body.dog.skeleton import DOG
from ..body.mannequin.bones import RestBones
from ..body.mannequin.choices import FUR_COLOR, HAIR_COLOR, MARKINGS_COLOR, SHIRT_COLOR, SHOULDER_HEIGHT, SKIN_COLOR
from ..body.mannequin.figure import Mannequin, make_human
from ..body.mannequin.surface import Paint, QuadSkin
from ..body.skeleton import FINGERS, HUMAN, Skeleton
from .materials import Color, plain_material
from .modes import leave_mode
from .objects import open_collection, select_only
from .rigs.fitting import make_character
from .rigs.read import store_mapping
from .units import metres_per_unit

SHARED_PAINTS = (Paint.WHITE, Paint.IRIS, Paint.PUPIL)  # one material each for all mannequins in a file
_TO_BLENDER = np.array([(0.0, -1, 0), (1, 0, 0), (0, 0, 1)])  # the body faces +x, and Blender's characters -Y
_BONE_THEMES = {"L": "THEME04", "R": "THEME01", "": "THEME09"}  # blue, red and yellow


def add_mannequin(
    context: bpy.types.Context, name: str, location: Sequence[float], height: float = 1.75, build: float = 0.5,
    color: Color = SHIRT_COLOR, skin_color: Color = SKIN_COLOR, hair_color: Color = HAIR_COLOR, face: bool = True,
) -> bpy.types.Object:
    """Adds a character, `height` metres tall, and leaves its armature active and alone selected, in Object mode.

    Without `face`, it has no shape keys.
    """
    figure = make_human(height, build, face)
    return _add(context, name, location, HUMAN, figure, _palette(color, skin_color, hair_color))


def add_dog(
    context: bpy.types.Context, name: str, location: Sequence[float], height: float = SHOULDER_HEIGHT,
    collar: Color = SHIRT_COLOR, fur: Color = FUR_COLOR, markings: Color = MARKINGS_COLOR,
) -> bpy.types.Object:
    """The same for a dog, `height` metres at the shoulder."""
    palette: dict[IntEnum, tuple[Color, float]] = {
        Coat.FUR: (fur, 0.85), Coat.MARKINGS: (markings, 0.85), Coat.NOSE: ((0.012, 0.009, 0.008), 0.3),
        Coat.TONGUE: ((0.75, 0.16, 0.2), 0.4), Coat.COLLAR: (collar, 0.6)}
    return _add(context, name, location, DOG, make_dog(height), palette)


def _add(
    context: bpy.types.Context, name: str, location: Sequence[float], skeleton: Skeleton, figure: Mannequin,
    palette: Mapping[IntEnum, tuple[Color, float]],
) -> bpy.types.Object:
    collection = open_collection(context)
    leave_mode(context)
    to_scene = _TO_BLENDER / metres_per_unit(context.scene)

    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    rig.location, rig.show_in_front = location, True
    with _editing(context, rig):
        _add_bones(rig.data, skeleton, figure.bones, to_scene)

    skin = _skin_object(f"{rig.name} Skin", skeleton, figure.skin, to_scene)
    _add_shapes(skin, figure, to_scene)
    for paint, (paint_color, roughness) in palette.items():
        is_shared = skeleton is HUMAN and paint in SHARED_PAINTS
        make, owner = (_shared_material, "Mannequin") if is_shared else (plain_material, rig.name)
        skin.data.materials.append(make(f"{owner} {paint.name.title()}", paint_color, roughness))
    skin.parent = rig
    skin.lock_location = skin.lock_rotation = skin.lock_scale = (True,) * 3  # a stray drag would pull it off the bones
    skin.modifiers.new("Armature", "ARMATURE").object = rig

    for obj in (rig, skin):
        collection.objects.link(obj)
    if getattr(context.space_data, "local_view", None):
        context.view_layer.update()
        for obj in (rig, skin):
            obj.local_view_set(context.space_data, True)
    select_only(context, rig)
    if skeleton is DOG:
        store_mapping(rig, {joint: joint for joint in DOG.index}, "Mannequin", DOG)
    make_character(rig)
    return rig


def _shared_material(name: str, color: Color, roughness: float) -> bpy.types.Material:
    return bpy.data.materials.get((name, None)) or plain_material(name, color, roughness)


def _palette(shirt: Color, skin: Color, hair: Color) -> dict[IntEnum, tuple[Color, float]]:
    """Color and roughness, in the order of the paints."""
    return {
        Paint.SKIN: (skin, 0.6),
        Paint.SHIRT: (shirt, 0.85),
        Paint.SHORTS: ((0.035, 0.045, 0.075), 0.85),
        Paint.WHITE: ((0.9, 0.89, 0.86), 0.5),
        Paint.HAIR: (hair, 0.75),
        Paint.IRIS: ((0.16, 0.075, 0.025), 0.3),
        Paint.PUPIL: ((0.008, 0.006, 0.006), 0.3),
        Paint.LIPS: ((skin[0] * 0.8, skin[1] * 0.55, skin[2] * 0.65), 0.5),
    }


@contextmanager
def _editing(context: bpy.types.Context, rig: bpy.types.Object) -> Iterator[None]:
    """Edit mode, in a scene of its own: each change of mode rebuilds its scene's relations, and a crowd has many."""
    workshop = bpy.data.scenes.new("Workshop")
    workshop.collection.objects.link(rig)
    layer = workshop.view_layers[0]
    layer.update()
    layer.objects.active = rig
    with context.temp_override(scene=workshop, view_layer=layer, active_object=rig, object=rig):
        bpy.ops.object.mode_set(mode="EDIT")
        yield
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.scenes.remove(workshop)


def _add_bones(armature: bpy.types.Armature, skeleton: Skeleton, bones: RestBones, to_scene: np.ndarray) -> None:
    titles = ("Trunk", "Arms", "Fingers", "Legs") if skeleton is HUMAN else ("Trunk", "Legs")
    groups = {title: armature.collections.new(title) for title in titles}
    rows = zip(skeleton.joints, bones.heads @ to_scene, bones.tails @ to_scene, bones.fronts @ _TO_BLENDER, strict=True)
    for joint, head, tail, front in rows:
        bone = armature.edit_bones.new(joint.name)
        bone.head, bone.tail = head, tail
        bone.align_roll(front)  # so that a positive turn about X flexes every joint, on both sides
        if joint.parent:
            bone.parent = armature.edit_bones[joint.parent]
            bone.use_connect = (bone.head - bone.parent.tail).length < bone.length * 1e-3
        part, _, side = joint.name.partition(".")
        bone.color.palette = _BONE_THEMES[side]
        limb = "Legs" if part in skeleton.legs else "Fingers" if part.startswith(FINGERS) else "Arms"
        groups[limb if side and limb in groups else "Trunk"].assign(bone)
    armature.display_type = "STICK"
    if "Fingers" in groups:
        groups["Fingers"].is_visible = False  # thirty small bones would hide the hands


def _skin_object(name: str, skeleton: Skeleton, skin: QuadSkin, to_scene: np.ndarray) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(skin.points))
    mesh.loops.add(skin.quads.size)
    mesh.polygons.add(len(skin.quads))
    mesh.polygons.foreach_set("loop_start", np.arange(0, skin.quads.size, 4, dtype=np.int32))
    # Attributes are copied in one piece, where the mesh's own properties are set one by one.
    mesh.attributes["position"].data.foreach_set("vector", (skin.points @ to_scene).astype(np.float32).ravel())
    mesh.attributes[".corner_vert"].data.foreach_set("value", skin.quads.astype(np.int32).ravel())
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", skin.paints.astype(np.int32))
    mesh.update(calc_edges=True)
    mesh.shade_smooth()

    obj = bpy.data.objects.new(name, mesh)
    groups = [obj.vertex_groups.new(name=joint.name) for joint in skeleton.joints]
    for joint, weight, points in skin.shares:
        groups[joint].add(points, weight, "REPLACE")
    return obj


def _add_shapes(skin: bpy.types.Object, figure: Mannequin, to_scene: np.ndarray) -> None:
    if not figure.shapes:
        return
    skin.shape_key_add(name="Basis")
    rest = (figure.skin.points @ to_scene).astype(np.float32)
    for name, moves in figure.shapes.items():
        points = rest.copy()
        points[-len(moves):] += moves @ to_scene
        block = skin.shape_key_add(name=name, from_mix=False)
        block.points.foreach_set("co", points.ravel())
        block.value = 0  # Blender 5 starts it at 1
