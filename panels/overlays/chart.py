"""Draws a chart over the foot of the viewport."""

from typing import TYPE_CHECKING

import blf
import bpy
import numpy as np

from . import pen

if TYPE_CHECKING:
    from ...addon.chart import Chart

MARGIN = 12  # pixels
BACKDROP = (0.07, 0.07, 0.07, 0.92)


def draw_chart(context: bpy.types.Context, chart: "Chart", width: float, height: float) -> None:
    """From a POST_PIXEL handler. `width` and `height` are in the chart's own units."""
    covered = {region.type: region.width for region in context.area.regions}
    overlap = context.preferences.system.use_region_overlap
    left = MARGIN + overlap * covered["TOOLS"]
    room = context.region.width - overlap * covered["UI"] - left - MARGIN
    fitting = min(room / width, 0.48 * context.region.height / height)
    scale = max(min(fitting, 1.2 * context.preferences.system.ui_scale), 0.3)

    def pixels(points: np.ndarray) -> list[tuple[float, float, float]]:
        return [(left + scale * point.real, MARGIN + scale * point.imag, 0.0) for point in points.tolist()]

    with pen.blended():
        pen.fill(pixels(np.array([0, width, height * 1j, width + height * 1j])), BACKDROP, "TRI_STRIP")
        for points, color in chart.lines:
            pen.stroke(pixels(points), (*color, 1.0), 1.8 * scale, "LINE_STRIP")
    blf.size(0, 10.5 * scale)
    for point, text, color in chart.words:
        blf.position(0, *pixels(np.array([point]))[0])
        blf.color(0, *color, 1.0)
        blf.draw(0, text)
