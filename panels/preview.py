"""Draws the preview's paths and footprints in the viewport."""


import bpy
import numpy as np

from ..addon.blender import overlays

COLOURS = {
    "walks": (1.0, 1.0, 1.0, 0.9), "runs": (1.0, 0.8, 0.1, 0.9),
    "left_feet": (0.15, 0.6, 1.0, 1.0), "right_feet": (1.0, 0.3, 0.25, 1.0),
}


def draw_lines(lines: np.ndarray, colour: tuple[float, ...], depth_test: str = "LESS_EQUAL") -> None:
    """`lines` is (n, 3), with two rows to a segment."""
    context = bpy.context
    if not len(lines) or not context.space_data.overlay.show_overlays:
        return
    import gpu  # fails without a window
    from gpu_extras.batch import batch_for_shader

    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 2 * context.preferences.system.ui_scale)
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set(depth_test)
    batch_for_shader(shader, "LINES", {"pos": np.ascontiguousarray(lines, np.float32)}).draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _draw() -> None:
    if sketch := overlays.paths.get(bpy.context.scene.name_full):
        for kind, colour in COLOURS.items():
            draw_lines(getattr(sketch, kind), colour)


OVERLAY = (bpy.types.SpaceView3D, "POST_VIEW", _draw)
HANDLERS = {"load_pre": overlays.forget}
unregister = overlays.forget
