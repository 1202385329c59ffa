"""The run designer's sliders, and its chart in the viewport."""

import bpy

from ..addon.blender.nodes.fields import labelled
from ..addon.blender.properties.run_designer import label_of
from ..addon.motion.round_angle.design import FORMAT_VERSION, PARTS
from .base import SidebarPanel, paragraph
from .overlays.chart import draw_chart


class PERSONAE_PT_run_designer(SidebarPanel):
    bl_label = "Run Designer"
    bl_description = "Make a run cycle from its joint angles"
    bl_parent_id = "PERSONAE_PT_library"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, design = self.layout, context.scene.personae_run
        row = layout.row(align=True)
        row.prop(design, "show_chart", text="Poses and Tracks", icon="GRAPH")
        row.operator("personae.reset_run", text="", icon="LOOP_BACK")
        table = layout.column(align=True)
        headings = labelled(table, "", 0.44)
        headings.label(text="Start")
        headings.label(text="End")
        for part in PARTS:
            row = labelled(table, label_of(part).replace("Left", "L").replace("Right", "R"), 0.44)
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
    bl_description = "The proportions of the figure in the chart"
    bl_parent_id = "PERSONAE_PT_run_designer"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, context, "Of the figure in the chart. A character keeps its own")
        column = self.layout.column(align=True)
        for part in PARTS:
            column.prop(context.scene.personae_run, f"{part}_length")


def _draw_chart() -> None:
    context = bpy.context
    design = context.scene.personae_run
    if not design.show_chart or design.version > FORMAT_VERSION or not context.space_data.show_region_ui:
        return
    from ..addon.motion.round_angle.chart import HEIGHT, WIDTH, chart

    draw_chart(context, chart(design.design()), WIDTH, HEIGHT)


CLASSES = (PERSONAE_PT_run_designer, PERSONAE_PT_run_lengths)
OVERLAY = (bpy.types.SpaceView3D, "POST_PIXEL", _draw_chart)
