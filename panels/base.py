import textwrap

import bpy


class SidebarPanel(bpy.types.Panel):
    """A panel of the 3D viewport's Personae tab. `bl_order` follows the order of the work."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Personae"


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """Labels don't wrap, so break `text` to the region's width. What to do next has no icon; news has INFO."""
    letters = int(context.region.width / (context.preferences.system.ui_scale or 1) / 6.6) - 10
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(letters, 16))):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1")


def fault(layout: bpy.types.UILayout, context: bpy.types.Context, text: str) -> bpy.types.UILayout:
    """What would stop the work. Returns its box."""
    box = layout.box()
    words = box.column()
    words.alert = True
    paragraph(words, context, text, "ERROR")
    return box


def fields(layout: bpy.types.UILayout, align: bool = False) -> bpy.types.UILayout:
    """A column with the labels on the left."""
    column = layout.column(align=align)
    column.use_property_split, column.use_property_decorate = True, False
    return column


def main_row(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    """For the button that a panel is about."""
    row = layout.row(align=True)
    row.scale_y = 1.5
    return row
