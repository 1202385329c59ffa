"""The Props panel, and the grips of selected props in the viewport."""

import bpy

from ..addon.blender.properties.prop import KINDS, PROP_VERSION
from ..addon.blender.units import metre_in
from .base import SidebarPanel, fault, paragraph
from .overlays.pen import draw_lines

COLOR = (0.2, 1.0, 0.55, 1.0)


class PERSONAE_PT_props(SidebarPanel):
    bl_label = "Props"
    bl_description = "Things to carry, doors and seats"
    bl_parent_id = "PERSONAE_PT_set"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.props.marks import can_be_prop

        layout, obj = self.layout, context.object
        settings = obj.personae.prop if can_be_prop(obj) and obj.personae.prop.is_marked else None
        row = layout.row(align=True)
        for kind, label, *_ in KINDS:
            row.operator("personae.mark_prop", text=label, depress=bool(settings and settings.kind == kind)).kind = kind
        if settings is None:
            paragraph(layout, context, "Any mesh works as a target. Mark one to see and adjust its grips")
            return
        row = layout.row()
        row.label(text=obj.name, icon="OBJECT_DATA", translate=False)
        row.operator("personae.unmark_prop", text="", icon="X")
        if settings.version > PROP_VERSION:
            fault(layout, context, "It was marked by a newer Personae. Update the add-on")
        elif settings.kind == "PORTABLE":
            layout.prop(settings, "rolls")
            layout.prop(settings, "use_grip")
            if settings.use_grip:
                _point(layout, settings, "grip")
        elif settings.kind == "DOOR":
            layout.operator("personae.flip_hinge", icon="MOD_MIRROR")
            _point(layout, settings, "hinge")
            _point(layout, settings, "handle")
            column = layout.column(align=True)
            column.prop(settings, "clockwise")
            column.prop(settings, "anticlockwise")
        else:
            _point(layout, settings, "surface")
            layout.prop(settings, "facing")
            layout.prop(settings, "has_back")


def _point(layout: bpy.types.UILayout, settings: bpy.types.PropertyGroup, name: str) -> None:
    column = layout.column(align=True)
    row = column.row()
    row.label(text=name.title())
    row.operator("personae.prop_point_to_cursor", text="", icon="PIVOT_CURSOR").point = name
    column.prop(settings, name, text="")


def _draw() -> None:
    context = bpy.context
    for obj in context.view_layer.objects.selected:
        if obj.personae.prop.is_marked:
            from ..addon.blender.props.sketch import sketch

            draw_lines(sketch(obj, metre_in(context.scene)), COLOR)


CLASSES = (PERSONAE_PT_props,)
OVERLAY = (bpy.types.SpaceView3D, "POST_VIEW", _draw)
