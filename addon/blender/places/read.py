"""Reads the scene's places and lures."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Mesh, Object, Scene

from ...errors import Refusal
from ...world.places.lures import RISE, ClipLure, solid_stairs
from ...world.places.place import MOST_STEPS
from ...world.surface.floors import OBSTACLE, UNTAGGED
from ...world.walkable import Walkable
from ..clips.sources import source_fault
from ..geometry import NO_TRIANGLES, is_among, placed, triangle_count, triangles, world_of
from ..read.ground import MOST_TRIANGLES, read_ground
from ..units import metre_in
from .hierarchy import Hierarchy
from .tags import check_version, marks_of


@dataclass
class Survey:
    walkable: Walkable
    ground: np.ndarray  # for the feet: what was given, with the steps of lures
    clips: list[ClipLure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_walkable(scene: Scene, depsgraph: Depsgraph) -> Walkable:
    """Outside a bake. What is marked as a door or as portable is in nobody's way."""
    return read_survey(scene, depsgraph).walkable


def read_survey(scene: Scene, depsgraph: Depsgraph) -> Survey:
    marked = [obj for obj in scene.objects if obj.personae.prop.is_marked and obj.personae.prop.kind != "SEAT"]
    ground = read_ground(scene, depsgraph, {part for obj in marked for part in (obj, *obj.children_recursive)})
    return read_places(scene, depsgraph, ground) or Survey(Walkable(ground, metre_in(scene)), ground)


def read_places(scene: Scene, depsgraph: Depsgraph, ground: np.ndarray, is_asked_for: bool = True) -> Survey | None:
    """None if the scene has no place and no lure. Those count even if they are hidden, or no part of the `ground`."""
    reader = _Reader(Hierarchy(scene, is_asked_for))
    for source, mesh, matrix, instancer in _shapes(reader.hierarchy, depsgraph):
        reader.take(source, mesh, matrix, instancer)
    if not reader.parts and not reader.clips:
        return None
    own = np.concatenate([NO_TRIANGLES, *(part for part, _ in reader.parts)])
    rest = _without(ground, [own, *reader.replaced, *reader.stood_in_for])
    tags = np.concatenate([np.full(len(rest), UNTAGGED), *(tags for _, tags in reader.parts)])
    walkable = Walkable(np.r_[rest, own], metre_in(scene), tags=tags, places=reader.hierarchy.places)
    feet = np.concatenate([_without(ground, reader.replaced), *reader.steps]) if reader.steps else ground
    return Survey(walkable, feet, reader.clips, reader.hierarchy.misfits())


def _is_lure(obj: Object) -> bool:
    return obj.personae.place.lure.kind != "NONE"


def _shapes(hierarchy: Hierarchy, depsgraph: Depsgraph) -> Iterator[tuple[Object, Mesh, np.ndarray, Object | None]]:
    """Every mesh that is a place, a lure or a lure's parent, with the empty that instances it, if one does."""
    objects = hierarchy.objects
    lures = set(filter(_is_lure, objects))
    wanted = lures | {lure.parent for lure in lures if lure.parent} | set(filter(hierarchy.is_place, objects))
    seen = set()
    for instance in depsgraph.object_instances if wanted else ():
        source = instance.object.original
        owner = instance.parent.original if instance.is_instance else source
        is_part = owner in wanted and owner.type == "EMPTY" and not source.personae.place.is_dressing
        if instance.object.type == "MESH" and (source in wanted or is_part):
            seen.add(owner)
            yield source, instance.object.data, np.array(instance.matrix_world), None if owner == source else owner
    for obj in sorted((wanted - seen) & set(depsgraph.view_layer.objects), key=lambda obj: obj.name_full):
        if obj.type == "MESH":
            yield obj, obj.evaluated_get(depsgraph).data, world_of(obj), None


class _Reader:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy, self._metre = hierarchy, metre_in(hierarchy.scene)
        self.parts: list[tuple[np.ndarray, np.ndarray]] = []  # triangles and their tags
        self.stood_in_for: list[np.ndarray] = []  # by obstacle lures: not in the way, but still seen and stood on
        self.replaced: list[np.ndarray] = []  # by `steps`
        self.steps: list[np.ndarray] = []
        self.clips: list[ClipLure] = []
        self._count = 0
        self._refined: dict[Object, set[str]] = {}
        for lure in filter(_is_lure, hierarchy.objects):
            self._refined.setdefault(lure.parent, set()).add(lure.personae.place.lure.kind)

    def take(self, obj: Object, mesh: Mesh, matrix: np.ndarray, instancer: Object | None) -> None:
        check_version(obj)
        self._count += triangle_count(mesh)
        if self._count > MOST_TRIANGLES:
            raise Refusal(f'With "{obj.name}", the places have over {MOST_TRIANGLES:,} triangles. Tag simple '
                          "stand-ins for them")
        local = triangles(mesh)
        shape, refined = placed(local, matrix), self._refined.get(obj, ())
        if not len(local):
            return
        if _is_lure(obj):
            self.replaced.append(shape)  # in case it was left to render
            self._take_lure(obj, local, matrix)
        elif "STAIRS" in refined:
            self.replaced.append(shape)
        elif "OBSTACLE" in refined and not self.hierarchy.is_place(obj):
            self.stood_in_for.append(shape)
        elif self.hierarchy.is_place(obj) or (instancer and self.hierarchy.is_place(instancer)):
            self.parts.append((shape, self._tags(obj, mesh, matrix, instancer)))

    def _tags(self, obj: Object, mesh: Mesh, matrix: np.ndarray, instancer: Object | None) -> np.ndarray:
        hierarchy = self.hierarchy
        if instancer is None:
            whole, outer = hierarchy.of_object(obj), hierarchy.around(obj)
        else:
            own = hierarchy.of_object(instancer)
            outer = hierarchy.around(instancer) if own is None else own
            whole = hierarchy.add(obj, matrix, outer)
            whole = own if whole is None else whole
        face = np.empty(len(mesh.loop_triangles), np.int32)
        mesh.loop_triangles.foreach_get("polygon_index", face)
        marks, mark = np.unique(marks_of(mesh)[face], return_inverse=True)
        used = set(marks.tolist())
        places = {tag.mark: hierarchy.add_tag(obj, tag, matrix, outer if whole is None else whole)
                  for tag in obj.personae.place.faces if tag.mark in used}
        return np.array([places.get(each, UNTAGGED if whole is None else whole) for each in marks.tolist()])[mark]

    def _take_lure(self, obj: Object, local: np.ndarray, matrix: np.ndarray) -> None:
        lure, hierarchy = obj.personae.place.lure, self.hierarchy
        low, high = local.min(axis=(0, 1)), local.max(axis=(0, 1))
        half = (high - low) / 2 * np.linalg.norm(matrix[:3, :3], axis=0)
        if lure.kind == "OBSTACLE":
            self.parts.append((placed(local, matrix), np.full(len(local), OBSTACLE)))
        elif lure.kind == "STAIRS":
            count = lure.steps or int(np.clip(round(2 * half[2] / (RISE * self._metre)), 1, MOST_STEPS))
            self.steps.append(steps := placed(solid_stairs(low, high, count), matrix))
            place = hierarchy.add_kind(obj.name, "stairs", (), hierarchy.around(obj))
            self.parts.append((steps, np.full(len(steps), place)))
        elif fault := source_fault(lure.action, lure.source):
            raise Refusal(f'The lure "{obj.name}": {fault}')
        else:
            self.clips.append(ClipLure(
                obj.name, (lure.action.name_full, lure.source.name_full), matrix[:3] @ np.r_[(low + high) / 2, 1],
                float(np.arctan2(matrix[1, 0], matrix[0, 0])), half, lure.on_passing))


def _without(ground: np.ndarray, shapes: list[np.ndarray]) -> np.ndarray:
    return ground[~is_among(ground, np.concatenate([NO_TRIANGLES, *shapes]))]
