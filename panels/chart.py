"""Draws a chart over the foot of the viewport."""

from typing import TYPE_CHECKING

import bpy
import numpy as np

if TYPE_CHECKING:
    from ..addon.chart import Chart

MARGIN = 12  # pixels
BACKDROP = (0.07, 0.07, 0.07, 0.92)


def draw_chart(context: bpy.types.Context, chart: "Chart", width: float, height: float) -> None:
    """From a POST_PIXEL handler. `width` and `height` are in the chart's own units."""
    import blf
    import gpu  # fails without a window
    from gpu_extras.batch import batch_for_shader

    covered = {region.type: region.width for region in context.area.regions}
    overlap = context.preferences.system.use_region_overlap
    left = MARGIN + overlap * covered["TOOLS"]
    room = context.region.width - overlap * covered["UI"] - left - MARGIN
    scale = max(
        min(room / width, 0.48 * context.region.height / height, 1.2 * context.preferences.system.ui_scale), 0.3
    )

    def pixels(points: np.ndarray) -> list[tuple[float, float, float]]:
        return [(left + scale * point.real, MARGIN + scale * point.imag, 0.0) for point in points.tolist()]

    gpu.state.blend_set("ALPHA")
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", BACKDROP)
    corners = np.array([0, width, height * 1j, width + height * 1j])
    batch_for_shader(shader, "TRI_STRIP", {"pos": pixels(corners)}).draw(shader)
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 1.8 * scale)
    for points, colour in chart.lines:
        shader.uniform_float("color", (*colour, 1.0))
        batch_for_shader(shader, "LINE_STRIP", {"pos": pixels(points)}).draw(shader)
    gpu.state.blend_set("NONE")
    blf.size(0, 10.5 * scale)
    for point, text, colour in chart.words:
        blf.position(0, *pixels(np.array([point]))[0])
        blf.color(0, *colour, 1.0)
        blf.draw(0, text)
