"""Marking props, and adjusting their marks."""

from collections.abc import Iterable, Sequence

import numpy as np
from bpy.types import Context, Object

from ...errors import Refusal
from ..guards import check_unlinked
from .marks import Measured, can_be_prop, check_version, mark, measure


def mark_selected(context: Context, kind: str) -> None:
    """The children of what is selected are parts of that prop. A refusal changes nothing."""
    selected = list(filter(can_be_prop, context.view_layer.objects.selected))
    parts = {child for obj in selected if obj.children for child in obj.children_recursive}
    shapes = {obj: _measured(context, obj) for obj in selected if obj not in parts}
    for obj, measured in shapes.items():
        mark(obj, measured, kind)
        obj.update_tag()


def unmark(objects: Iterable[Object]) -> None:
    marked = [obj for obj in objects if obj.personae.prop.is_marked]
    for obj in marked:
        check_unlinked(obj)
    for obj in marked:
        obj.personae.prop.version = 0
        obj.update_tag()


def move_point(context: Context, obj: Object, name: str, to: Sequence[float]) -> None:
    """`to` is in the world."""
    measured = _measured(context, obj)
    setattr(obj.personae.prop, name, measured.local(measured.placement.inverse.point(np.array(to))))
    obj.update_tag()


def flip_hinge(context: Context, door: Object) -> None:
    measured, settings = _measured(context, door), door.personae.prop
    for name in ("hinge", "handle"):
        setattr(settings, name, measured.local(measured.shape.across_door(measured.own(getattr(settings, name)))))
    settings.clockwise, settings.anticlockwise = settings.anticlockwise, settings.clockwise
    door.update_tag()


def _measured(context: Context, obj: Object) -> Measured:
    check_unlinked(obj)
    check_version(obj)
    measured = measure(obj, context.scene, context.evaluated_depsgraph_get())
    if measured is None:
        raise Refusal(f'"{obj.name}" has no faces to hold, or a scale of zero. Select a mesh, or the parent of some')
    return measured
