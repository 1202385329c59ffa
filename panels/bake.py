"""The Bake panel, and Bake in the viewport's header, where no scrolling hides it."""

import bpy

from ..addon.blender import overlays
from ..addon.blender.cast import cast
from ..addon.blender.checks import watch
from ..addon.blender.crowds import members
from ..addon.blender.frames import frame_shown
from ..addon.blender.nodes.tree import is_behavior_tree
from .base import SidebarPanel, fields, main_row, paragraph
from .checks import draw_problems

MOST_NOTES = 4


class PERSONAE_PT_bake(SidebarPanel):
    bl_label = "Bake"
    bl_description = "Turn the steps into keyframes"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.output import bakes
        from ..addon.blender.read.stage import has_extras, why_nothing_to_bake

        layout, scene = self.layout, context.scene
        reason = "" if has_extras(scene) else why_nothing_to_bake(scene)
        baked = any(map(bakes.has_bake, cast(scene))) or any(map(members.has_tracks, members.crowds(scene)))
        column = layout.column(align=True)
        column.active = not reason  # still clickable, and the click says what is missing
        main_row(column).operator("personae.bake", icon="ACTION")
        if baked and scene.frame_start < (frame := frame_shown(scene)) <= scene.frame_end:
            column.operator("personae.bake", text=f"Bake From Frame {frame}", icon="NEXT_KEYFRAME").from_frame = frame
        if reason:
            paragraph(layout, context, reason)
        elif changed := watch.out_of_date(context):
            paragraph(layout.box(), context, f"The bake is out of date: {changed} changed", "FILE_REFRESH")

        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        row = grid.row(align=True)
        row.active = not reason
        row.operator("personae.preview")
        if scene.name_full in overlays.paths:
            row.operator("personae.hide_preview", text="", icon="X")
        grid.operator("personae.check_scene")
        grid.operator("personae.clear_bake")
        grid.operator("personae.export", text="Export…")
        if baked:
            layout.operator("personae.add_fix_layer", icon="NLA_PUSHDOWN")
        if scene.personae.checks.has_run:
            draw_problems(layout, context)
        elif baked:
            notes = scene.personae.notes.splitlines()
            for note in notes[:MOST_NOTES]:
                paragraph(layout.box(), context, note, "INFO")
            if len(notes) > MOST_NOTES:
                layout.label(text=f"{len(notes) - MOST_NOTES} more in the Info editor")


class PERSONAE_PT_bake_settings(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_bake"
    bl_label = "Seed and Ground"
    bl_description = "Which take is baked, and what is walked on"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        column = fields(self.layout)
        column.prop(context.scene.personae, "seed")
        column.prop(context.scene.personae, "ground", placeholder="All meshes")


def draw_header(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if context.space_data.show_region_ui and any(map(is_behavior_tree, bpy.data.node_groups)):
        header.layout.operator("personae.bake", icon="ACTION")


CLASSES = (PERSONAE_PT_bake, PERSONAE_PT_bake_settings)
MENU_ENTRIES = {bpy.types.VIEW3D_HT_header: draw_header}
unregister = watch.stop
