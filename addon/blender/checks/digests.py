"""A digest of each thing that a bake follows from. None of them changes with the frame."""

import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import bpy
from bpy.types import ID, Action, Collection, NodeTree, Object, Scene, Text

from ...errors import Refusal
from .. import compat, motions
from ..cast import armature_of, is_character
from ..objects import SOLIDS, may_move
from ..output import bakes, keys, stack
from ..output.label import LABEL
from ..places.hierarchy import Hierarchy
from ..places.tags import marks_of
from ..properties.crowds import PEOPLE_LABEL
from ..units import metres_per_unit
from .geometry import geometry_digest

SHOT = "the frame range, the seed or another setting"
DIRECTION = "\n"  # after a name: the digest of what a character or crowd is told to do, which its Lock sets aside
# Settings that are results, or concern only a panel or another button: of any group, and by group.
IDLE = {"choice", "placed_at", "unfolded", "version", "is_active", "show_expanded", "show_in_editmode", "show_on_cage",
        "use_pin_to_last"}
IDLE_IN = {
    "CharacterSettings": {"bake", "capture", "locked"},
    "CrowdSettings": {"collection", "locked", "looks", "people", "tracks"},
    "MuscleSettings": {"active", "belly", "show_anatomy", "summary"},
    "SceneSettings": {"checks", "feelings", "learning", "notes", "recording"},
    "ScenePlaces": {"colours", "fastest", "goal", "mover", "show_links", "start", "via"},
    "SceneEvents": {"chosen"}, "StoredEvent": {"step"},
}
PLACEMENT = sorted(stack.TRANSFORMS)
SWITCHES = {"MuscleSettings": "with_bake", "StoredEvent": "use"}  # while that is off, nothing in the group counts


class Digests:
    """Of the characters, the scenery, and all that their settings point at, by their names in quotes."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._found: set[ID] = set()
        self._waiting: list[ID] = []
        self._fields: dict[str, list[tuple[str, str, object]]] = {}
        self._shapes: dict[ID, object] = {}
        actors = [obj for obj in scene.objects if is_character(obj) or obj.personae.crowd.version]
        self._actors = set(actors)
        self._set = set(self._parts_of_set())
        self.roots = sorted(f'"{self._name(block)}"' for block in self._actors | self._set)
        self.by_name = {SHOT: _crc(scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base,
                                   metres_per_unit(scene), self._settings(scene.personae))}
        self._follow([obj for obj in actors if not _is_locked(obj)])
        heeded = set(self.by_name)
        self._follow(list(filter(_is_locked, actors)))
        self.locked = self.by_name.keys() - heeded  # what only the locked follow from

    def _follow(self, actors: list[Object]) -> None:
        for obj in actors:
            curves, keyed = self._animation(obj)
            self.by_name[f'"{obj.name_full}"{DIRECTION}'] = _crc(curves, self._settings(obj.personae, keyed))
        while self._waiting:
            block = self._waiting.pop()
            name = f'"{block.name_full}"'
            self.by_name[name] = self.by_name.get(name, 0) + _crc(self._contents(block))

    def _parts_of_set(self) -> Iterator[Object | Collection]:
        scene = self._scene
        others = [obj for obj in scene.objects if obj not in self._actors and PEOPLE_LABEL not in obj
                  and not (obj.parent and obj.parent.personae.crowd.version)]
        unseen = []
        for obj in others:
            if _is_marked(obj) or _is_in_the_way(obj, scene):
                yield obj
            elif obj.type == "MESH":
                unseen.append(obj)
        with suppress(Refusal):  # the place types are faulty, and their text has a digest
            places = Hierarchy(scene)
            yield from filter(places.is_place, unseen)
            yield from (each for each in scene.collection.children_recursive if places.by_name(each)[0])

    @cached_property
    def _motions(self) -> dict[str, Text]:
        return motions.texts()

    def _name(self, block: ID | None) -> str:
        if block is not None and block not in self._found:
            self._found.add(block)
            self._waiting.append(block)
        return block.name_full if block else ""

    def _contents(self, block: ID) -> object:
        if isinstance(block, Object):
            return self._object(block)
        if isinstance(block, NodeTree):
            return self._tree(block)
        if isinstance(block, Collection):
            return sorted(map(self._name, block.all_objects))
        if isinstance(block, Action):
            return keys.fingerprint(block), block.frame_range[:]
        if isinstance(block, Text):
            text = block.as_string()
            return text, [self._name(nested) for name, nested in self._motions.items() if f'"{name}"' in text]
        return None

    def _tree(self, tree: NodeTree) -> object:
        """Of a behavior tree, only what the Root reaches."""
        below: dict[bpy.types.Node, list[bpy.types.NodeLink]] = {}
        for link in tree.links:
            below.setdefault(link.from_node, []).append(link)
        nodes = [node for node in tree.nodes if tree.type != "CUSTOM" or not getattr(node, "has_parent", True)]
        rows, seen = [], set(nodes)
        for node in nodes:  # grows on the way
            links = [] if node.mute else [link for link in below.get(node, ()) if not link.is_muted]
            values = [_plain(socket.default_value, self._name) for socket in node.inputs
                      if hasattr(socket, "default_value")]
            values += [getattr(node, field.identifier) for field in node.bl_rna.properties  # a Geometry Node's modes
                       if tree.type != "CUSTOM" and field.type == "ENUM" and not field.is_enum_flag]
            wires = sorted((link.from_socket.name, link.to_node.name, link.to_socket.name) for link in links)
            rows.append(repr((node.name, node.mute or self._settings(node), values, wires)))
            nodes += (fresh := {link.to_node for link in links} - seen)
            seen |= fresh
        return sorted(rows)

    def _object(self, obj: Object) -> object:
        curves, keyed = self._animation(obj)
        placement = [[value for index, value in enumerate(getattr(obj, path)) if f"{path}[{index}]" not in keyed]
                     if path in keyed else getattr(obj, path)[:] for path in PLACEMENT]
        parent = obj.parent and (self._name(obj.parent), obj.parent_bone, _plain(obj.matrix_parent_inverse, str))
        movers = [self._settings(each, keyed, is_ours=False) for each in obj.constraints]
        own = None if obj in self._actors else (curves, self._settings(obj.personae, keyed))
        return (parent, placement, obj.rotation_mode, movers, obj.rigid_body and obj.rigid_body.type, own,
                obj in self._set, self._name(obj.instance_collection), self._shape(obj, keyed))

    def _animation(self, obj: Object) -> tuple[object, set[str]]:
        """What the animator has keyed or driven, and the paths that change with the frame. Fixes over a bake aside."""
        animation = obj.animation_data
        if animation is None:
            return [], set()
        is_acted = obj.type == "ARMATURE" and bakes.has_bake(obj)
        players = [(stack.active_action(obj), None), *((each.action, each) for each in stack.heard_strips(animation))]
        if not is_acted and bakes.has_bake(obj):
            players.append((obj.personae.bake.displaced, None))
        total, keyed, timing = 0, set(), []
        for action, strip in players:
            if action is None:
                continue
            curves = compat.curves(action)
            of_object = [curve for curve in curves if not curve.data_path.startswith("pose.")]
            keyed |= _paths(of_object)
            own = list(filter(keys.is_setting, of_object) if is_acted or LABEL in action else curves)
            total += sum(map(keys.digest, own))
            if own and strip and LABEL not in action:
                timing.append((strip.frame_start, strip.frame_end, strip.action_frame_start, strip.scale, strip.repeat))
        drivers = [curve for curve in animation.drivers if not (is_acted and curve.data_path.startswith("pose."))]
        keyed |= _paths(drivers)
        rules = [(curve.data_path, curve.array_index, curve.driver.expression,
                  [(self._name(target.id), target.data_path, target.transform_type)
                   for variable in curve.driver.variables for target in variable.targets]) for curve in drivers]
        return [each for each in (total, timing, rules) if each], keyed

    def _shape(self, obj: Object, keyed: Container[str]) -> object:
        if obj.type == "ARMATURE":
            return geometry_digest(obj)
        if obj.type not in (*SOLIDS, "CURVE") or armature_of(obj):
            return None
        if obj.data not in self._shapes:
            self._shapes[obj.data] = geometry_digest(obj)
        modifiers = [(each.type, self._settings(each, keyed, is_ours=False),
                      [_plain(value, self._name) for path, value in compat.modifier_inputs(each)
                       if path not in keyed]) for each in obj.modifiers]
        return self._shapes[obj.data], modifiers, zlib.crc32(marks_of(obj.data).data) if obj.personae.place.faces else 0

    def _settings(self, owner: bpy.types.bpy_struct, keyed: Container[str] = (), is_ours: bool = True) -> list[object]:
        """Those that differ from their defaults. A keyed one changes with the frame, so its curve stands for it."""
        if isinstance(owner, bpy.types.PropertyGroup) and not owner.keys():  # as most of a set's objects have them
            return []
        kind = owner.bl_rna.identifier
        if kind in SWITCHES and not getattr(owner, SWITCHES[kind]):
            return []
        if kind not in self._fields:
            idle = IDLE | IDLE_IN.get(kind, set()) | (set() if is_ours else {"active", "name"})
            self._fields[kind] = [(field.identifier, field.type, _default(field)) for field in owner.bl_rna.properties
                                  if (field.is_runtime if is_ours else not field.is_readonly)
                                  and field.identifier not in idle]
        values: list[object] = []
        for name, form, default in self._fields[kind]:
            if not owner.is_property_set(name):
                continue
            value = getattr(owner, name)
            if form == "COLLECTION":
                value = [self._settings(each) for each in value if getattr(each, "use", True)]
            elif form == "POINTER" and not (value is None or isinstance(value, ID)):
                value = self._settings(value, keyed)
            elif keyed and owner.path_from_id(name) in keyed:
                continue
            elif name == "marker":
                value = [marker.frame for marker in self._scene.timeline_markers if marker.name == value]
            else:
                value = _plain(value, self._name)
                if name == "motion" and value in self._motions:
                    self._name(self._motions[value])
            if value not in ([], "", None, default):
                values.append((name, value))
        return values


def _paths(curves: Iterable[bpy.types.FCurve]) -> set[str]:
    """Each with its index and without."""
    return {path for curve in curves for path in (curve.data_path, f"{curve.data_path}[{curve.array_index}]")}


def _is_locked(actor: Object) -> bool:
    return actor.personae.locked or actor.personae.crowd.locked


def _is_marked(obj: Object) -> bool:
    own = obj.personae
    return bool(own.prop.is_marked or own.smart.kind != "NONE" or own.place.lure.kind != "NONE" or own.place.whole.kind
                or own.place.faces)


def _is_in_the_way(obj: Object, scene: Scene) -> bool:
    """Whether it is walked on or round, leaving aside the Ground collection, which is followed as a setting."""
    is_thick = obj.type == "CURVE" and (obj.data.bevel_depth or obj.data.extrude or obj.data.bevel_object)
    if not (obj.type in SOLIDS or is_thick or obj.instance_collection) or armature_of(obj):
        return False
    return may_move(obj) or (
        not (scene.personae.ground or obj.hide_render or obj.personae.place.is_dressing) and obj.visible_get())


def _default(field: bpy.types.Property) -> object:
    if field.type in ("POINTER", "COLLECTION"):
        return None
    if getattr(field, "is_enum_flag", False):
        return sorted(field.default_flag)
    return list(field.default_array) if getattr(field, "is_array", False) else field.default


def _plain(value: Any, name_of: Any) -> object:
    if isinstance(value, ID):
        return name_of(value)
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value
    return sorted(value) if isinstance(value, set) else [_plain(each, name_of) for each in value]


def _crc(*values: object) -> int:
    return zlib.crc32(repr(values).encode(errors="replace"))
