import bpy

from ..addon.blender import overlays
from ..addon.blender.cast import cast
from .base import SidebarPanel, paragraph

MOST_NOTES = 4


class PERSONAE_PT_bake(SidebarPanel):
    bl_label = "Bake"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.crowds import members
        from ..addon.blender.output import output
        from ..addon.blender.read.stage import has_extras, why_nothing_to_bake

        layout, scene = self.layout, context.scene
        reason = "" if has_extras(scene) else why_nothing_to_bake(scene)
        baked = any(map(output.has_bake, cast(scene))) or any(map(members.has_tracks, members.crowds(scene)))
        if reason:
            paragraph(layout, context, reason, "INFO")

        column = layout.column()
        column.active = not reason  # still clickable, and the click says what is missing
        row = column.row(align=True)
        row.operator("personae.preview", icon="ANIM_DATA")
        if scene.name_full in overlays.paths:
            row.operator("personae.hide_preview", text="", icon="X")
        row = column.row()
        row.scale_y = 1.6
        row.operator("personae.bake", icon="ACTION")
        if baked and scene.frame_start < scene.frame_current <= scene.frame_end:
            resume = column.operator(
                "personae.bake", text=f"Bake From Frame {scene.frame_current}", icon="NEXT_KEYFRAME"
            )
            resume.from_frame = scene.frame_current

        row = layout.row(align=True)
        row.operator("personae.clear_bake", icon="TRASH")
        row.operator("personae.export", text="Export", icon="EXPORT")
        notes = scene.personae.notes.splitlines() if baked else []
        for note in notes[:MOST_NOTES]:
            paragraph(layout.box(), context, note, "INFO")
        if len(notes) > MOST_NOTES:
            layout.label(text=f"{len(notes) - MOST_NOTES} more in the Info editor")

        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        column.prop(scene.personae, "seed")
        column.prop(scene.personae, "ground")


CLASSES = (PERSONAE_PT_bake,)
