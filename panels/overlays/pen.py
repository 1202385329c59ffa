"""Lines and faces, from a draw handler. Points are (n, 3)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

Color = Sequence[float]  # red, green, blue and opacity


@contextmanager
def blended(depth_test: str = "NONE") -> Iterator[None]:
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set(depth_test)
    try:
        yield
    finally:
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")


def stroke(points: ArrayLike, color: Color, pixels: float, kind: str = "LINES") -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", pixels)
    shader.uniform_float("color", color)
    batch_for_shader(shader, kind, {"pos": _floats(points)}).draw(shader)


def fill(points: ArrayLike, color: Color, kind: str = "TRIS") -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", color)
    batch_for_shader(shader, kind, {"pos": _floats(points)}).draw(shader)


def shade(points: ArrayLike, colors: ArrayLike, triangles: np.ndarray | None = None) -> None:
    """With a color for each point. Without `triangles`, three points in a row are one."""
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    indices = None if triangles is None else triangles.astype(np.int32)
    batch_for_shader(shader, "TRIS", {"pos": _floats(points), "color": _floats(colors)}, indices=indices).draw(shader)


def draw_lines(lines: np.ndarray, color: Color, depth_test: str = "NONE") -> None:
    """In the viewport, with two rows to a segment."""
    if len(lines) and bpy.context.space_data.overlay.show_overlays:
        with blended(depth_test):
            stroke(lines, color, 2 * bpy.context.preferences.system.ui_scale)


def _floats(values: ArrayLike) -> np.ndarray:
    return np.ascontiguousarray(values, np.float32)
