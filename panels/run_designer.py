"""The run designer's sliders, and its chart in the viewport."""

import bpy
import numpy as np

from ..addon.blender.properties.run_designer import label_of
from ..addon.motion.round_angle import FORMAT_VERSION, PARTS
from ..addon.motion.round_angle_chart import HEIGHT, WIDTH, chart
from .base import SidebarPanel

MARGIN = 12  # pixels
BACKDROP = (0.07, 0.07, 0.07, 0.92)

_handles: list[object] = []


class PERSONAE_PT_run_designer(SidebarPanel):
    bl_label = "Run Designer"
    bl_order = 50
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, design = self.layout, context.scene.personae_run
        row = layout.row(align=True)
        row.prop(design, "show_chart", text="Poses and Tracks", icon="GRAPH")
        row.operator("personae.reset_run", text="", icon="LOOP_BACK")
        table = layout.column(align=True)
        headings = _row(table, "")
        headings.label(text="Start")
        headings.label(text="End")
        for part in PARTS:
            row = _row(table, label_of(part).replace("Left", "L").replace("Right", "R"))
            for when in ("start", "end"):
                row.prop(design, f"{part}_{when}", text="", slider=True)
        column = layout.column(align=True)
        for setting in ("seconds", "knee_lift", "flight"):
            column.prop(design, setting, slider=True)
        row = layout.row(align=True)
        row.operator("personae.bake_run_cycle")
        row.operator("personae.use_run_style")


class PERSONAE_PT_run_lengths(SidebarPanel):
    bl_label = "Lengths"
    bl_parent_id = "PERSONAE_PT_run_designer"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for part in PARTS:
            column.prop(context.scene.personae_run, f"{part}_length")


def _row(table: bpy.types.UILayout, label: str) -> bpy.types.UILayout:
    split = table.split(factor=0.44, align=True)
    split.label(text=label)
    return split.row(align=True)


def _draw_chart() -> None:
    context = bpy.context
    design = context.scene.personae_run
    if not design.show_chart or design.version > FORMAT_VERSION or not context.space_data.show_region_ui:
        return
    import blf
    import gpu  # fails without a window
    from gpu_extras.batch import batch_for_shader

    covered = {region.type: region.width for region in context.area.regions}
    overlap = context.preferences.system.use_region_overlap
    left = MARGIN + overlap * covered["TOOLS"]
    room = context.region.width - overlap * covered["UI"] - left - MARGIN
    scale = max(
        min(room / WIDTH, 0.48 * context.region.height / HEIGHT, 1.2 * context.preferences.system.ui_scale), 0.3
    )

    def pixels(points: np.ndarray) -> list[tuple[float, float, float]]:
        return [(left + scale * point.real, MARGIN + scale * point.imag, 0.0) for point in points.tolist()]

    gpu.state.blend_set("ALPHA")
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", BACKDROP)
    corners = np.array([0, WIDTH, HEIGHT * 1j, WIDTH + HEIGHT * 1j])
    batch_for_shader(shader, "TRI_STRIP", {"pos": pixels(corners)}).draw(shader)
    shader, drawn = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"), chart(design.design())
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 1.8 * scale)
    for points, colour in drawn.lines:
        shader.uniform_float("color", (*colour, 1.0))
        batch_for_shader(shader, "LINE_STRIP", {"pos": pixels(points)}).draw(shader)
    gpu.state.blend_set("NONE")
    blf.size(0, 10.5 * scale)
    for point, text, colour in drawn.words:
        blf.position(0, *pixels(np.array([point]))[0])
        blf.color(0, *colour, 1.0)
        blf.draw(0, text)


CLASSES = (PERSONAE_PT_run_designer, PERSONAE_PT_run_lengths)


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_chart, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
