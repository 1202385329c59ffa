import textwrap

import bpy


class SidebarPanel(bpy.types.Panel):
    """A panel of the 3D viewport's Personae tab. `bl_order` follows the order of the work."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Personae"


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """Labels don't wrap, so break `text` to the region's width."""
    letters = int(context.region.width / (context.preferences.system.ui_scale or 1) / 6.6) - 10
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(letters, 16))):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1")
