"""Menus of several columns. Blender needs each column filled before the next is begun."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import bpy

if TYPE_CHECKING:
    from ..addon.motion.catalog import Motion


def headed_column(row: bpy.types.UILayout, heading: str) -> bpy.types.UILayout:
    column = row.column()
    column.label(text=heading)
    column.separator()
    return column


def draw_columns(row: bpy.types.UILayout, motions: "Iterable[Motion]") -> "Iterator[tuple[bpy.types.UILayout, Motion]]":
    """Each motion, with the column of its category to draw it in."""
    from ..addon.motion.catalog import by_category

    for category, each in by_category(motions).items():
        column = headed_column(row, category)
        for motion in each:
            yield column, motion
