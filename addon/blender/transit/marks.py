"""Which objects are smart."""

import numpy as np
from bpy.types import Object, Scene

from ...errors import Refusal
from ..guards import check_known
from ..properties.transit import SMART_VERSION, VEHICLES

MOST_VEHICLES = 500


def check_version(obj: Object) -> None:
    check_known(obj.personae.smart.version, SMART_VERSION, f'"{obj.name}" was marked')


def check_editable(obj: Object) -> None:
    check_version(obj)
    if obj.library:
        raise Refusal(f'"{obj.name}" is linked from another file. Mark it there, or make it local')


def mark(obj: Object, kind: str) -> Object:
    """A vehicle is taken to face along its length."""
    check_editable(obj)
    smart = obj.personae.smart
    if kind in VEHICLES and smart.kind not in VEHICLES:
        sizes = [np.ptp(np.array(each.bound_box) @ np.array(obj.matrix_world.inverted_safe() @ each.matrix_world)[
            :3, :3].T, axis=0) * np.abs(obj.scale) for each in (obj, *obj.children_recursive)]
        along_x, along_y, _ = np.max(sizes, axis=0)
        smart.front = "X" if along_x > along_y else "-Y"
    smart.version, smart.kind = SMART_VERSION, kind
    return obj


def mark_all(selected: list[Object], kind: str) -> None:
    """A refusal changes nothing."""
    is_part = kind in ("PART", "LAMP")
    if not is_part:  # a model is often selected with all its pieces
        pieces = {each for obj in selected for each in obj.children_recursive}
        selected = [obj for obj in selected if obj not in pieces]
    for obj in selected:
        check_editable(obj)
        if is_part and obj.parent is None:
            raise Refusal(f'"{obj.name}" has no parent. Make it a child of the smart object first')
    for obj in selected:
        mark(obj, kind)


def marked(scene: Scene) -> list[Object]:
    return sorted((obj for obj in scene.objects if obj.personae.smart.kind != "NONE"), key=lambda obj: obj.name_full)


def has_vehicles(scene: Scene) -> bool:
    return any(obj.personae.smart.kind in VEHICLES for obj in scene.objects)


def parts_of(obj: Object, kind: str = "PART") -> list[Object]:
    return [each for each in obj.children_recursive if each.personae.smart.kind == kind]
