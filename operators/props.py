
import bpy
from bpy.props import EnumProperty

from ..addon.blender.properties.prop import KINDS
from ..addon.errors import Refusal
from .base import GuardedOperator

POINTS = [(name, name.title(), f"The prop's {name}") for name in ("grip", "hinge", "handle", "surface")]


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
        from ..addon.blender.props import editing

        editing.mark_selected(context, self.kind)


class PERSONAE_OT_unmark_prop(GuardedOperator):
    """Forget the selected objects' marks. Steps can still use them, with grips found from their shapes"""

    bl_idname = "personae.unmark_prop"
    bl_label = "Unmark"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if not any(obj.personae.prop.is_marked for obj in context.view_layer.objects.selected):
            raise Refusal("Select an object that is marked as a prop")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.props import editing

        editing.unmark(context.view_layer.objects.selected)


class ActivePropOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if context.object is None or not context.object.personae.prop.is_marked:
            raise Refusal("The active object is not marked as a prop. Press Portable, Door or Seat")


class PERSONAE_OT_prop_point_to_cursor(ActivePropOperator):
    """Move this point to the 3D cursor. Shift and right-click puts the cursor on the object"""

    bl_idname = "personae.prop_point_to_cursor"
    bl_label = "Move to Cursor"

    point: EnumProperty(name="Point", description="Which of the active prop's points to move", items=POINTS)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.props import editing

        editing.move_point(context, context.object, self.point, context.scene.cursor.location)


class PERSONAE_OT_flip_hinge(ActivePropOperator):
    """Hang the door on its other edge, and move the handle across"""

    bl_idname = "personae.flip_hinge"
    bl_label = "Flip Hinge"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.props import editing

        editing.flip_hinge(context, context.object)


CLASSES = (PERSONAE_OT_mark_prop, PERSONAE_OT_unmark_prop, PERSONAE_OT_prop_point_to_cursor, PERSONAE_OT_flip_hinge)
