"""Blender does not hear of what Python keeps beside the file, and a viewport does not hear of nodes."""

import bpy


def redraw(area_type: str = "") -> None:
    """The editors of that type in every window, or else all."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area_type in ("", area.type):
                area.tag_redraw()
