import textwrap
from functools import lru_cache

import blf
import bpy

MARGINS, ICON = 68, 24  # pixels of a region's width that the tabs, a panel and a box take, and that an icon does
FEWEST_LETTERS = 12


class SidebarPanel(bpy.types.Panel):
    """A panel of the 3D viewport's Personae tab. `bl_order` follows the order of the work."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Personae"


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
    """Labels don't wrap, so break `text` to the region's width. What to do next has no icon; news has INFO."""
    scale = context.preferences.system.ui_scale or 1
    room = context.region.width - scale * (MARGINS + ICON * (icon != "NONE"))
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(_lines(text, room, scale * context.preferences.ui_styles[0].widget.points)):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False)


@lru_cache(maxsize=256)
def _lines(text: str, room: float, size: float) -> list[str]:
    blf.size(0, size)
    for letters in range(int(room / size * 2.4), FEWEST_LETTERS, -1):
        lines = textwrap.wrap(text, letters)
        if all(blf.dimensions(0, line)[0] <= room for line in lines):
            return lines
    return textwrap.wrap(text, FEWEST_LETTERS)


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
