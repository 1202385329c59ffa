from collections.abc import Iterable, Iterator

import bpy

from ..addon.motion.catalog import Motion, by_category


def draw_columns(layout: bpy.types.UILayout, motions: Iterable[Motion]) -> Iterator[tuple[bpy.types.UILayout, Motion]]:
    """Each motion, with the column of its category to draw it in."""
    row = layout.row()
    for category, each in by_category(motions).items():
        column = row.column()
        column.label(text=category)
        column.separator()
        for motion in each:
            yield column, motion
