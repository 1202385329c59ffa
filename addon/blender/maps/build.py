"""Makes the objects of a town."""

import cmath

import bpy
import numpy as np
from bpy.types import Collection, Context, Object

from ...progress import Work
from ...world.maps.furniture import Thing
from ...world.maps.patch import Group
from ...world.maps.shapes import rectangle
from ...world.maps.solids import prism
from ...world.maps.town import Part, Town
from ..objects import add_object
from ..places.tags import tag, tag_faces
from ..props.marks import mark, measure
from ..transit.make import add_signal
from .looks import WALLS, make_mesh


def add_town(context: Context, town: Town, collection: Collection, root: Object) -> Work[dict[Group, Object]]:
    """As children of `root`, in metres. Returns the object of each street, park and building."""
    objects, count = {}, len(town.groups) + len(town.signals)
    for index, (group, parts) in enumerate(town.groups.items()):
        objects[group] = obj = add_shape(collection, root, group.name, parts, WALLS[index % len(WALLS)])
        if group.kind:
            tag(obj, group.kind, name=group.name, labels=group.labels)
            _tag_parts(obj, group, parts)
        yield index / count
    add_shape(collection, root, "Dressing", town.dressing).personae.place.is_dressing = True
    _add_benches(context, collection, root, town.benches)
    for index, signal in enumerate(town.signals):
        post = add_signal(collection, (signal.place.real, signal.place.imag, 0), cmath.phase(signal.facing))
        post.parent, post.matrix_parent_inverse = root, root.matrix_basis.inverted()
        yield (len(town.groups) + index) / count
    return objects


def add_shape(collection: Collection, parent: Object, name: str, parts: list[Part], wall: str = "chalk") -> Object:
    mesh = make_mesh(name, [(part.triangles, wall if part.look == "wall" else part.look) for part in parts])
    obj = add_object(collection, name, mesh)
    obj.parent = parent
    return obj


def _tag_parts(obj: Object, group: Group, parts: list[Part]) -> None:
    ends = np.cumsum([len(part.triangles) for part in parts])
    places = [(part.patch, np.arange(end - len(part.triangles), end))
              for part, end in zip(parts, ends, strict=True) if part.patch]
    for (patch, _), found in zip(places, tag_faces(obj, [(patch.kind, faces) for patch, faces in places]), strict=True):
        found.name = patch.name or f"{group.name} {patch.kind.replace('_', ' ')}"
        found.labels = ", ".join(label.replace(",", " ") for label in patch.labels)
        found.one_way, found.heading = bool(patch.direction), cmath.phase(patch.direction)


def _add_benches(context: Context, collection: Collection, root: Object, benches: list[Thing]) -> None:
    if not benches:
        return
    legs = [(prism(rectangle(0.02 + side * 0.7j, 1, 0.36, 0.06), 0, 0.4), "window") for side in (-1, 1)]
    mesh = make_mesh("Bench", [(prism(rectangle(0, 1, 0.46, 1.6), 0.4, 0.45), "wood"),
                               (prism(rectangle(-0.255, 1, 0.05, 1.6), 0.4, 0.88), "wood"), *legs])
    made = [bpy.data.objects.new("Bench", mesh) for _ in benches]
    for obj, bench in zip(made, benches, strict=True):
        collection.objects.link(obj)
        obj.parent, obj.location = root, (bench.place.real, bench.place.imag, 0)
        obj.rotation_euler.z = cmath.phase(bench.facing)
    depsgraph = context.evaluated_depsgraph_get()
    for obj in made:
        if measured := measure(obj, context.scene, depsgraph):
            mark(obj, measured, "SEAT")
