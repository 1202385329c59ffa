"""The scene's triangles that can be walked on."""

from collections.abc import Container, Iterator

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...errors import Refusal
from ..cast import armature_of
from ..geometry import NO_TRIANGLES, placed, triangle_count, triangles, world_of
from ..objects import may_move
from ..properties.crowds import PEOPLE_LABEL

MOST_TRIANGLES = 3_000_000


def read_ground(scene: Scene, depsgraph: Depsgraph, loose: Container[Object] = ()) -> np.ndarray:
    """World triangles (n, 3, 3) of the Ground collection, or else of all scenery that renders and keeps still.

    What is `loose` is left out.
    """
    shapes: dict[int, np.ndarray] = {}
    instances, count = [], 0
    for obj, matrix in scenery(scene, depsgraph, loose):
        mesh = obj.data
        count += triangle_count(mesh)
        if count > MOST_TRIANGLES:
            raise Refusal(f'With "{obj.name}", the ground has over {MOST_TRIANGLES:,} triangles. Put what is walked '
                          "on, or a simple stand-in for it, in a collection and choose that as Ground")
        if mesh.as_pointer() not in shapes:
            shapes[mesh.as_pointer()] = triangles(mesh)
        instances.append((shapes[mesh.as_pointer()], matrix))
    return np.concatenate([NO_TRIANGLES, *(placed(shape, matrix) for shape, matrix in instances)])


def scenery(scene: Scene, depsgraph: Depsgraph, loose: Container[Object]) -> Iterator[tuple[Object, np.ndarray]]:
    chosen = set(scene.personae.ground.all_objects) if scene.personae.ground else None
    seen = set()
    for instance in depsgraph.object_instances:
        owner = (instance.parent if instance.is_instance else instance.object).original
        seen.add(owner)
        wanted = owner in chosen if chosen is not None else _is_scenery(owner)
        if instance.is_instance and chosen is None and instance.object.original.personae.place.is_dressing:
            continue
        if wanted and owner not in loose and instance.object.type == "MESH":
            yield instance.object, np.array(instance.matrix_world)
    # A stand-in is usually hidden.
    for obj in sorted((chosen or set()) - seen, key=lambda obj: obj.name_full):
        if obj.type == "MESH" and obj not in loose:
            yield obj.evaluated_get(depsgraph), world_of(obj)


def _is_scenery(obj: Object) -> bool:
    is_for_show = obj.personae.place.is_dressing or PEOPLE_LABEL in obj
    return not (obj.hide_render or is_for_show) and armature_of(obj) is None and not may_move(obj)
