"""The bodies and colors that members are made from, and copies of characters that share their meshes."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix, Vector

from ...body.mannequin.surface import Paint
from ...body.rig.fit import Fit
from ...errors import Refusal
from .. import compat
from ..cast import is_character
from ..mannequin import SHARED_PAINTS, add_mannequin
from ..materials import plain_material
from ..rigs.fitting import read_fit
from .tints import Tints

BODIES = ((1.76, 0.5), (1.62, 0.3), (1.85, 0.35), (1.66, 0.8), (1.8, 0.85), (1.7, 0.15), (1.56, 0.55), (1.9, 0.6))
_SKINS = ((0.8, 0.52, 0.38), (0.72, 0.42, 0.26), (0.52, 0.28, 0.15), (0.3, 0.15, 0.08), (0.14, 0.07, 0.04))
COLORS = {
    Paint.SHIRT: ((0.02, 0.3, 0.42), (0.55, 0.06, 0.05), (0.8, 0.78, 0.72), (0.03, 0.035, 0.045), (0.75, 0.48, 0.05),
                  (0.08, 0.26, 0.1), (0.05, 0.1, 0.35), (0.3, 0.31, 0.33), (0.72, 0.22, 0.05), (0.3, 0.08, 0.3),
                  (0.35, 0.52, 0.7), (0.75, 0.35, 0.4), (0.42, 0.33, 0.2)),
    Paint.SHORTS: ((0.035, 0.045, 0.075), (0.02, 0.02, 0.02), (0.06, 0.12, 0.25), (0.38, 0.3, 0.18), (0.16, 0.16, 0.17),
                   (0.1, 0.12, 0.05)),
    Paint.HAIR: ((0.085, 0.04, 0.022), (0.012, 0.01, 0.01), (0.03, 0.018, 0.012), (0.45, 0.3, 0.1), (0.4, 0.4, 0.4),
                 (0.25, 0.07, 0.02), (0.02, 0.014, 0.01), (0.05, 0.025, 0.012), (0.14, 0.075, 0.03)),
    Paint.SKIN: _SKINS,
    Paint.LIPS: tuple((red * 0.8, green * 0.55, blue * 0.65) for red, green, blue in _SKINS),
}
MATERIAL_MARK = "personae_crowd"


@dataclass(frozen=True, eq=False)
class Model:
    """A character to be copied, which is in the scene only until the wardrobe closes."""

    rig: Object
    parts: list[Object]
    fit: Fit
    source: Object | None  # none for a mannequin


class Wardrobe:
    def __init__(self, context: bpy.types.Context, sources: list[Object], varies: bool) -> None:
        """Without `sources`, it holds mannequins. It `varies` the colors of sources."""
        self._context, self._sources, self._models = context, sources, dict[int, Model]()
        self._made: list[Object] = []
        self.varies, self.tints = varies or not sources, Tints()
        self._materials = {each[MATERIAL_MARK]: each for each in bpy.data.materials if MATERIAL_MARK in each}

    def __len__(self) -> int:
        return len(self._sources or BODIES)

    def model(self, index: int) -> Model:
        if index not in self._models:
            source = self._sources[index] if self._sources else None
            if source is None:
                rig = add_mannequin(self._context, "Crowd Body", (0, 0, 0), *BODIES[index], face=False)
                rig.show_in_front = False
                parts = list(rig.children)
                self._made += [rig, *parts]
                self._share_materials(parts[0].data)
            else:
                rig, *parts = copied(source, _parts_of(source), self._context.scene.collection, source.name)
                self._made += [rig, *parts]
                rig.parent, rig.matrix_world = None, _world(source)
                _strip(rig)
                for part in parts:
                    _freeze_shapes(part)
            self._context.view_layer.update()
            self._models[index] = Model(rig, parts, read_fit(rig), source)
        return self._models[index]

    def dress(self, index: int, colors: int, name: str, collection: Collection, point: Iterable[float],
              heading: float, size: float) -> list[Object]:
        """A character of its own, with its mark on `point`, and its parts."""
        model = self.model(index)
        rig, *parts = copied(model.rig, model.parts, collection, name)
        mark = model.fit.mark
        rig.matrix_world = (Matrix.Translation(point) @ Matrix.Rotation(heading - mark.heading, 4, "Z")
                            @ Matrix.Scale(size, 4) @ Matrix.Translation(-Vector(mark.position))
                            @ model.rig.matrix_world)
        if model.source is None:
            for paint, material in self.materials(colors).items():
                slot = parts[0].material_slots[paint]
                slot.link, slot.material = "OBJECT", material
        elif self.varies:
            slots = [slot for part in parts for slot in part.material_slots]
            for slot, tinted in zip(slots, self.tints.of([slot.material for slot in slots], colors), strict=True):
                if tinted != slot.material:
                    slot.link, slot.material = "OBJECT", tinted
        for obj in (rig, *parts):
            obj.color = (*random.Random(colors).choice(COLORS[Paint.SHIRT]), 1)
        return [rig, *parts]

    def materials(self, colors: int) -> dict[Paint, bpy.types.Material]:
        """A mannequin's, by its slots. Successive numbers have different shirts."""
        chance = random.Random(colors)
        picks = {paint: chance.randrange(len(options)) for paint, options in COLORS.items()}
        picks |= {Paint.LIPS: picks[Paint.SKIN], Paint.SHIRT: colors % len(COLORS[Paint.SHIRT])}
        for paint, pick in picks.items():
            if (key := f"{paint.name.title()} {pick + 1}") not in self._materials:
                self._keep(key, plain_material(key, COLORS[paint][pick], 0.6 if paint is Paint.SKIN else 0.8))
        return {paint: self._materials[f"{paint.name.title()} {pick + 1}"] for paint, pick in picks.items()}

    def close(self) -> None:
        remove(self._made)
        bpy.data.batch_remove([each for each in self.tints.made.values() if not each.users])

    def _share_materials(self, mesh: bpy.types.Mesh) -> None:
        for paint in (paint for paint in Paint if paint not in SHARED_PAINTS):
            own, key = mesh.materials[paint], paint.name.title()
            if key in self._materials:
                mesh.materials[paint] = self._materials[key]
                bpy.data.materials.remove(own)
            else:
                self._keep(key, own)

    def _keep(self, key: str, material: bpy.types.Material) -> None:
        material.name, material[MATERIAL_MARK], self._materials[key] = f"Crowd {key}", key, material


def sources_in(collection: Collection | None) -> list[Object]:
    if collection is None:
        return []
    sources = sorted((obj for obj in collection.all_objects if is_character(obj)), key=lambda obj: obj.name_full)
    if not sources:
        raise Refusal(f'The collection "{collection.name}" has no character. Select each armature in it and press '
                      "Make Character, or clear the field to get mannequins")
    return sources


def copied(rig: Object, parts: list[Object], collection: Collection, name: str) -> list[Object]:
    """The rig first. The parts hang from the copy, and are moved by it."""
    copies = {obj: obj.copy() for obj in (rig, *parts)}
    for obj, copy in copies.items():
        copy.name = name if obj == rig else f"{name} {obj.name.split('.')[0].split(' ')[-1]}"
        if obj.parent in copies:
            copy.parent, copy.matrix_parent_inverse = copies[obj.parent], obj.matrix_parent_inverse
        elif obj != rig:
            copy.parent, copy.matrix_parent_inverse = copies[rig], _world(rig).inverted_safe()
            copy.matrix_basis = _world(obj)
        pointers = [*copy.modifiers, *copy.constraints, *(
            constraint for bone in (copy.pose.bones if copy.pose else ()) for constraint in bone.constraints)]
        for holder in pointers:
            for field in ("object", "target", "pole_target"):
                if getattr(holder, field, None) in copies:
                    setattr(holder, field, copies[getattr(holder, field)])
        collection.objects.link(copy)
    return list(copies.values())


def remove(blocks: Iterable[bpy.types.ID]) -> None:
    """And the meshes, armatures, node groups and bakes that nothing else uses."""
    blocks = set(blocks)
    objects = [each for each in blocks if isinstance(each, Object)]
    used = {obj.data for obj in objects} | {obj.personae.bake.action for obj in objects}
    used |= {modifier.node_group for obj in objects for modifier in obj.modifiers if modifier.type == "NODES"}
    bpy.data.batch_remove(blocks)
    bpy.data.batch_remove([each for each in used - blocks if each is not None and not each.users])


def _parts_of(rig: Object) -> list[Object]:
    skins = [obj for obj in bpy.data.objects if obj.type == "MESH" and obj.users_collection and any(
        modifier.type == "ARMATURE" and modifier.object == rig for modifier in obj.modifiers)]
    shapes = {bone.custom_shape for bone in rig.pose.bones} if rig.pose else set()
    return [obj for obj in dict.fromkeys([*rig.children_recursive, *skins]) if obj not in shapes]


def _world(obj: Object) -> Matrix:
    """Also of what is in no scene, and so was never evaluated."""
    if obj.parent is None:
        return obj.matrix_basis.copy()
    return _world(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def _freeze_shapes(part: Object) -> None:
    """A mesh with shape keys is not shared with its original, whose face would stiffen or move all the others."""
    if part.type == "MESH" and part.data.shape_keys:
        part.data = part.data.copy()
        points = np.empty(3 * len(part.data.vertices), np.float32)
        part.shape_key_add(from_mix=True).points.foreach_get("co", points)
        compat.clear_shape_keys(part)
        part.data.vertices.foreach_set("co", points)


def _strip(rig: Object) -> None:
    """Of its original's animation and bake."""
    if animation := rig.animation_data:
        animation.use_tweak_mode, animation.action = False, None
        for track in list(animation.nla_tracks):
            animation.nla_tracks.remove(track)
    record = rig.personae.bake
    record.action, record.displaced, record.overwritten = None, None, "[]"
    rig.personae.locked = rig.personae.enter_moving = rig.hide_viewport = rig.hide_render = False
    rig.personae.member.crowd = None
