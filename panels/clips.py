import bpy

from ..addon.blender.cast import active_character
from .base import SidebarPanel, fields, paragraph


class PERSONAE_PT_clips(SidebarPanel):
    bl_label = "Clips"
    bl_description = "Play your own actions as steps, or as the walk and the run"
    bl_parent_id = "PERSONAE_PT_library"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.clips.read import GAITS

        layout, rig = self.layout, active_character(context)
        if rig is None:
            paragraph(layout, context, "Select a character to give it clips")
        elif rig.personae.rig.kind == "human":
            layout.operator("personae.add_clip", text="Add Clip Step…", icon="ACTION")
            for gait in GAITS:
                chosen, column = getattr(rig.personae.gaits, gait), fields(layout, align=True)
                column.prop(chosen, "action", text=f"{gait.title()} As")
                if chosen.action:
                    column.prop(chosen, "source")
        else:
            paragraph(layout, context, "Clips are for people. Select one to give it clips")
        layout.operator("personae.export_cycle", text="Export Cycle…", icon="EXPORT")


CLASSES = (PERSONAE_PT_clips,)
