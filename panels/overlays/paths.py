"""Draws the preview's paths and footprints in the viewport."""


import bpy

from ...addon.blender import overlays
from .pen import draw_lines

COLORS = {
    "walks": (1.0, 1.0, 1.0, 0.9), "runs": (1.0, 0.8, 0.1, 0.9),
    "left_feet": (0.15, 0.6, 1.0, 1.0), "right_feet": (1.0, 0.3, 0.25, 1.0),
}


def _draw() -> None:
    if sketch := overlays.paths.get(bpy.context.scene.name_full):
        for kind, color in COLORS.items():
            draw_lines(getattr(sketch, kind), color, depth_test="LESS_EQUAL")


OVERLAY = (bpy.types.SpaceView3D, "POST_VIEW", _draw)
HANDLERS = {"load_pre": overlays.forget}
unregister = overlays.forget
