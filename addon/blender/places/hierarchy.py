"""Which objects and collections are places, by their tags or their names, and what lies in what."""

import cmath
from dataclasses import replace
from functools import cached_property

import numpy as np
from bpy.types import Collection, Object, PropertyGroup, Scene

from ...errors import Refusal
from ...world.places.names import read_name
from ...world.places.place import Place, plain
from ..cast import armature_of
from ..geometry import world_of
from ..wording import comma_list
from .tags import check_version, types_of

SHAPES = ("MESH", "CURVE", "EMPTY")  # what can be a place by its name


class Hierarchy:
    """`places` grows as objects are asked about."""

    def __init__(self, scene: Scene, is_asked_for: bool = True) -> None:
        """Where places are not asked for, one telling name may be chance, and it takes two kinds to turn on Auto."""
        self.scene, self.types, self._is_asked_for = scene, types_of(scene), is_asked_for
        self.places: list[Place] = []
        self._known: dict[object, int | None] = {}

    @cached_property
    def objects(self) -> list[Object]:
        """Of the scene, and of the collections that it instances at any depth."""
        found, seen = list(self.scene.objects), set()
        for obj in found:  # grows on the way
            if obj.instance_collection and obj.instance_collection not in seen:
                seen.add(obj.instance_collection)
                found += obj.instance_collection.all_objects
        return found

    @cached_property
    def uses_names(self) -> bool:
        if (choice := self.scene.personae.places.names) != "AUTO":
            return choice == "ALWAYS"
        kinds = {read_name(obj.name, self.types)[0] for obj in self.objects if obj.type in SHAPES}
        is_meant = self._is_asked_for or any(obj.personae.place.version for obj in self.objects)
        return sum(self.types.types[kind].telling for kind in kinds if kind) >= (1 if is_meant else 2)

    def is_place(self, obj: Object) -> bool:
        settings = obj.personae.place
        return bool(settings.whole.kind or settings.faces or self.by_name(obj)[0])

    def by_name(self, owner: Object | Collection) -> tuple[str, tuple[str, ...]]:
        is_shape = isinstance(owner, Collection) or (
            owner.type in SHAPES and armature_of(owner) is None and owner.personae.place.lure.kind == "NONE")
        return read_name(owner.name, self.types) if self.uses_names and is_shape else ("", ())

    def of_object(self, obj: Object) -> int | None:
        """Its own place, if it is one."""
        if obj not in self._known:
            # Parents first, and without recursion, since a chain of them can be long.
            chain = [obj]
            while chain[-1].parent and chain[-1].parent not in self._known:
                chain.append(chain[-1].parent)
            for each in reversed(chain):
                self._known[each] = self.add(each, world_of(each), self.around(each))
        return self._known[obj]

    def around(self, obj: Object) -> int | None:
        """The place that it lies in: that of its nearest parent that is one, or else of a collection."""
        outer = obj.parent
        while outer is not None and self.of_object(outer) is None:
            outer = outer.parent
        return self._homes.get(obj) if outer is None else self.of_object(outer)

    def add(self, obj: Object, matrix: np.ndarray, parent: int | None) -> int | None:
        """A new place for the object as a whole, if it is one, as for each of its instances."""
        check_version(obj)
        if obj.personae.place.whole.kind:
            return self.add_tag(obj, obj.personae.place.whole, matrix, parent)
        kind, labels = self.by_name(obj)
        return self.add_kind(obj.name, kind, labels, parent) if kind else None

    def add_tag(self, obj: Object, tag: PropertyGroup, matrix: np.ndarray, parent: int | None) -> int:
        name = tag.name or (f"{obj.name} {plain(tag.kind)}" if tag.mark else obj.name)
        index = self.add_kind(name, tag.kind, comma_list(tag.labels), parent)
        place, way = self.places[index], cmath.rect(tag.one_way, tag.heading)
        self.places[index] = replace(
            place, users=frozenset(tag.users) if tag.own_users else place.users, speed=tag.speed or place.speed,
            direction=complex(*(matrix[:2, :2] @ (way.real, way.imag))),
            activities=(*comma_list(tag.activities), *place.activities))
        return index

    def add_kind(self, name: str, kind: str, labels: tuple[str, ...], parent: int | None) -> int:
        if kind not in self.types.types:
            raise Refusal(f'"{name}" is tagged as "{kind}", which is not among the place types. Tag it again, or add '
                          "that type with Edit Types")
        prototype, known = self.types.types[kind], self.types.labels
        activities = [each for label in map(plain, labels) if label in known for each in known[label].activities]
        self.places.append(Place(name, kind, parent, labels, frozenset(prototype.users), prototype.speed, 0j,
                                 (*activities, *prototype.activities)))
        return len(self.places) - 1

    def misfits(self) -> list[str]:
        """Notes on places that lie in one that their type does not expect."""
        pairs = [(place, self.places[place.parent]) for place in self.places if place.parent is not None]
        return [f'The {plain(inner.kind)} "{inner.name}" lies in the {plain(outer.kind)} "{outer.name}", which its '
                "type does not expect. Check its parent" for inner, outer in pairs
                if not self.types.may_lie_in(inner.kind, outer.kind)]

    @cached_property
    def _homes(self) -> dict[Object, int]:
        """For each object, the place of the innermost collection that is one."""
        homes: dict[Object, int] = {}
        waiting: list[tuple[Collection, int | None]] = [(each, None) for each in self.scene.collection.children]
        seen = set()
        for collection, outer in waiting if self.uses_names else ():  # grows on the way
            if collection not in seen:
                seen.add(collection)
                kind, labels = self.by_name(collection)
                own = self.add_kind(collection.name, kind, labels, outer) if kind else outer
                homes |= {} if own is None else dict.fromkeys(collection.objects, own)
                waiting += [(child, own) for child in collection.children]
        return homes
