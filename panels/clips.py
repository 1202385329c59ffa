import bpy

from ..addon.blender.cast import active_character
from .base import SidebarPanel, paragraph


class PERSONAE_PT_clips(SidebarPanel):
    bl_label = "Clips"
    bl_order = 45
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.clips.read import GAITS
        from ..addon.blender.rigs.read import stored_skeleton

        layout, rig = self.layout, active_character(context)
        if rig is None:
            paragraph(layout, context, "Select a character to give it clips", "INFO")
        elif stored_skeleton(rig).kind == "human":
            layout.operator("personae.add_clip", text="Add Clip Step…", icon="ACTION")
            for gait in GAITS:
                chosen, column = getattr(rig.personae.gaits, gait), layout.column(align=True)
                column.use_property_split, column.use_property_decorate = True, False
                column.prop(chosen, "action", text=f"{gait.title()} As")
                if chosen.action:
                    column.prop(chosen, "source")
        layout.operator("personae.export_cycle", text="Export Cycle…", icon="FILE_REFRESH")


CLASSES = (PERSONAE_PT_clips,)
