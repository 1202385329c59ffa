"""The places, their links and the test route in the viewport."""

import bpy
import numpy as np

from ...addon.blender import overlays
from . import pen
from .pen import draw_lines

OPACITY = 0.55
LINK, ROUTE, BREAK = (1, 1, 1, 0.7), (0.1, 1, 1, 1), (1, 0.1, 0.1, 1)


def _draw() -> None:
    context = bpy.context
    overlay = overlays.places.get(context.scene.name_full)
    if overlay is None or not context.space_data.overlay.show_overlays:
        return

    sketch = overlay.sketch(context.scene)
    if len(sketch.triangles):
        with pen.blended("LESS_EQUAL"):
            pen.shade(sketch.triangles, np.c_[sketch.colors, np.full(len(sketch.colors), OPACITY)])
    if context.scene.personae.places.show_links:
        draw_lines(sketch.links, LINK)
    draw_lines(sketch.route, ROUTE)
    draw_lines(sketch.cross, BREAK)


OVERLAY = (bpy.types.SpaceView3D, "POST_VIEW", _draw)
