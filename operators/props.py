from typing import TYPE_CHECKING

import bpy
import numpy as np
from bpy.props import EnumProperty

from ..addon.blender.guards import check_unlinked
from ..addon.blender.properties.prop import KINDS
from ..addon.errors import Refusal
from .base import GuardedOperator

if TYPE_CHECKING:
    from ..addon.blender.props import marks as prop_marks

POINTS = [(name, name.title(), f"The prop's {name}") for name in ("grip", "hinge", "handle", "surface")]


def _chosen(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selection, less children of what is selected: they are parts of that prop."""
    from ..addon.blender.props import marks as prop_marks

    selected = [obj for obj in context.view_layer.objects.selected if prop_marks.can_be_prop(obj)]
    parts = {child for obj in selected if obj.children for child in obj.children_recursive}
    return [obj for obj in selected if obj not in parts]


def _measured(context: bpy.types.Context, obj: bpy.types.Object) -> "prop_marks.Measured":
    from ..addon.blender.props import marks as prop_marks

    check_unlinked(obj)
    prop_marks.check_version(obj)
    measured = prop_marks.measure(obj, context.scene, context.evaluated_depsgraph_get())
    if measured is None:
        raise Refusal(f'"{obj.name}" has no faces to hold, or a scale of zero. Select a mesh, or the parent of some')
    return measured


class PERSONAE_OT_mark_prop(GuardedOperator):
    """Mark the selected objects as props, and find their grips from their shapes"""

    bl_idname = "personae.mark_prop"
    bl_label = "Mark Prop"

    kind: EnumProperty(name="Kind", description="What characters do with them", items=KINDS)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        meaning = next(text for kind, _, text, *_ in KINDS if kind == properties.kind)
        return f"{meaning}. Marks the selected objects, and finds their grips from their shapes"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.props import marks as prop_marks

        if not any(map(prop_marks.can_be_prop, context.view_layer.objects.selected)):
            raise Refusal("Select an object that is no part of a character")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.props import marks as prop_marks

        shapes = {obj: _measured(context, obj) for obj in _chosen(context)}
        for obj, measured in shapes.items():
            prop_marks.mark(obj, measured, self.kind)
            obj.update_tag()


class PERSONAE_OT_unmark_prop(GuardedOperator):
    """Forget the selected objects' marks. Steps can still use them, with grips found from their shapes"""

    bl_idname = "personae.unmark_prop"
    bl_label = "Unmark"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if not any(obj.personae.prop.is_marked for obj in context.view_layer.objects.selected):
            raise Refusal("Select an object that is marked as a prop")

    def run(self, context: bpy.types.Context) -> None:
        marked = [obj for obj in context.view_layer.objects.selected if obj.personae.prop.is_marked]
        for obj in marked:
            check_unlinked(obj)
        for obj in marked:
            obj.personae.prop.version = 0
            obj.update_tag()


class _ActivePropOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if context.object is None or not context.object.personae.prop.is_marked:
            raise Refusal("The active object is not marked as a prop. Press Portable, Door or Seat")


class PERSONAE_OT_prop_point_to_cursor(_ActivePropOperator):
    """Move this point to the 3D cursor. Shift and right-click puts the cursor on the object"""

    bl_idname = "personae.prop_point_to_cursor"
    bl_label = "Move to Cursor"

    point: EnumProperty(name="Point", description="Which of the active prop's points to move", items=POINTS)

    def run(self, context: bpy.types.Context) -> None:
        measured = _measured(context, context.object)
        own = measured.placement.inverse.point(np.array(context.scene.cursor.location))
        setattr(context.object.personae.prop, self.point, measured.local(own))
        context.object.update_tag()


class PERSONAE_OT_flip_hinge(_ActivePropOperator):
    """Hang the door on its other edge, and move the handle across"""

    bl_idname = "personae.flip_hinge"
    bl_label = "Flip Hinge"

    def run(self, context: bpy.types.Context) -> None:
        measured, settings = _measured(context, context.object), context.object.personae.prop
        for point in ("hinge", "handle"):
            setattr(settings, point, measured.local(measured.shape.across_door(measured.own(getattr(settings, point)))))
        settings.clockwise, settings.anticlockwise = settings.anticlockwise, settings.clockwise
        context.object.update_tag()


CLASSES = (PERSONAE_OT_mark_prop, PERSONAE_OT_unmark_prop, PERSONAE_OT_prop_point_to_cursor, PERSONAE_OT_flip_hinge)
