"""Digests of what a bake follows from, by which it is known to be out of date. No handler watches the scene."""

import json
import time
import zlib
from collections.abc import Container, Sequence

import bpy
import numpy as np
from bpy.types import ID, Action, Collection, NodeTree, Object, Scene, Text

from .. import compat
from ..addition import Addition
from ..cast import armature_of, is_character
from ..motions import motions
from ..output import keys, output, stack

VERSION = 1
SHOT = "the frame range, the seed or another setting"
# Settings that are results, or concern only a panel or another button: of any group, and by group.
IDLE = {"choice", "placed_at", "unfolded", "version"}
IDLE_IN = {
    "CharacterSettings": {"bake", "capture", "learning", "locked", "muscles"},
    "CrowdSettings": {"collection", "locked", "looks", "people", "tracks"},
    "SceneSettings": {"checks", "feelings", "learning", "notes", "recording"},
    "ScenePlaces": {"colours", "fastest", "goal", "mover", "show_links", "start", "via"},
    "SceneEvents": {"chosen"}, "StoredEvent": {"step"},
}
PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "scale")
REST = 20  # times as long as a look took, before the next
LEAST_REST = 0.3  # seconds

_last_look: dict[str, tuple[float, str]] = {}  # by scene: until when it stands, and what it found


class InputsNote(Addition):
    def commit(self) -> list[str]:
        self.scene.personae.checks.inputs = json.dumps({"version": VERSION, "digests": _Digests(self.scene).by_name})
        _last_look.clear()
        return []

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        scene.personae.checks.inputs = ""
        _last_look.clear()
        return []


def changed_since_bake(scene: Scene) -> str:
    """In words. Empty if nothing has, or if that is not known."""
    stored = json.loads(scene.personae.checks.inputs or "{}")
    if stored.get("version") != VERSION:
        return ""
    then, now = stored["digests"], _Digests(scene).by_name
    names = sorted(name for name in then.keys() | now.keys() if then.get(name) != now.get(name))
    return "" if not names else names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"


def changed_lately(scene: Scene, may_look: bool) -> str:
    """For a panel, which is drawn often."""
    until, found = _last_look.get(scene.name_full, (0.0, ""))
    if may_look and (began := time.monotonic()) > until:
        found = changed_since_bake(scene)
        _last_look[scene.name_full] = began + max(LEAST_REST, REST * (time.monotonic() - began)), found
    return found


class _Digests:
    """Of the characters, the scenery, and all that their settings point at."""

    def __init__(self, scene: Scene) -> None:
        self._found: set[ID] = set()
        self._waiting: list[ID] = []
        for block in (*filter(_counts, scene.objects), *motions.texts().values()):
            self._name(block)
        markers = sorted((marker.name, marker.frame) for marker in scene.timeline_markers if not marker.camera)
        self.by_name = {SHOT: _crc(scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base,
                                   scene.unit_settings.scale_length, markers, self._settings(scene.personae))}
        for block in self._waiting:  # grows on the way
            name = f'"{block.name_full}"'
            self.by_name[name] = self.by_name.get(name, 0) + _crc(self._contents(block))

    def _name(self, block: ID | None) -> str:
        if block is not None and block not in self._found:
            self._found.add(block)
            self._waiting.append(block)
        return block.name_full if block else ""

    def _contents(self, block: ID) -> object:
        if isinstance(block, Object):
            return self._object(block)
        if isinstance(block, NodeTree):
            links = sorted((link.from_node.name, link.from_socket.name, link.to_node.name, link.is_muted)
                           for link in block.links)
            return links, sorted((node.name, node.mute, repr(self._settings(node))) for node in block.nodes)
        if isinstance(block, Collection):
            return sorted(map(self._name, block.all_objects))
        if isinstance(block, Action):
            return keys.fingerprint(block)
        return block.as_string() if isinstance(block, Text) else None

    def _object(self, obj: Object) -> object:
        is_baked, playing = output.has_bake(obj), stack.active_action(obj)
        own = obj.personae.bake.displaced if is_baked else playing
        curves = compat.curves(own) if own and not (is_baked and obj.type == "ARMATURE") else []
        curves += filter(keys.is_setting, compat.curves(playing) if is_baked and playing else ())
        keyed = {curve.data_path for curve in curves}
        placement = [getattr(obj, path)[:] for path in PLACEMENT if path not in keyed]
        return (self._name(obj.parent), obj.hide_render, placement, sum(map(keys.digest, curves)), _shape(obj),
                self._settings(obj.personae, keyed))

    def _settings(self, owner: bpy.types.bpy_struct, keyed: Container[str] = ()) -> list[object]:
        """A keyed setting changes with the frame, so its curve stands for it."""
        values: list[object] = []
        idle = IDLE | IDLE_IN.get(owner.bl_rna.identifier, set())
        for field in owner.bl_rna.properties:
            name = field.identifier
            if not field.is_runtime or name in idle or not owner.is_property_set(name):
                continue
            value = getattr(owner, name)
            if field.type == "COLLECTION":
                value = [self._settings(each) for each in value]
            elif field.type == "POINTER":
                value = self._name(value) if value is None or isinstance(value, ID) else self._settings(value, keyed)
            elif keyed and owner.path_from_id(name) in keyed:
                continue
            elif isinstance(value, set) or getattr(field, "is_array", False):
                value = sorted(value) if isinstance(value, set) else value[:]
            if value not in ([], ""):
                values.append((name, value))
        return values


def _counts(obj: Object) -> bool:
    is_scenery = obj.type == "MESH" and armature_of(obj) is None and not (obj.parent and _is_crowd(obj.parent))
    return is_character(obj) or _is_crowd(obj) or is_scenery


def _is_crowd(obj: Object) -> bool:
    return obj.personae.crowd.version > 0


def _shape(obj: Object) -> object:
    if obj.type == "CURVE":
        return [[point.co[:] for point in (*spline.points, *spline.bezier_points)] for spline in obj.data.splines]
    if obj.type != "MESH":
        return None
    points = obj.data.vertices
    places = np.empty(3 * len(points), np.float32)
    points.foreach_get("co", places)
    return zlib.crc32(places.data), len(obj.modifiers)


def _crc(*values: object) -> int:
    return zlib.crc32(repr(values).encode(errors="replace"))
