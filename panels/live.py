import bpy

from ..addon.blender.live import running
from ..addon.blender.wording import some_of
from .base import SidebarPanel, main_row, paragraph

MOST_NAMES = 4


class PERSONAE_PT_live(SidebarPanel):
    bl_label = "Live"
    bl_description = "Watch the cast react while you drag its targets"
    bl_parent_id = "PERSONAE_PT_bake"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, now = self.layout, running.now
        if now.notice:
            paragraph(layout.box(), context, now.notice, "INFO")
        row = main_row(layout)
        if now.session is None:
            row.operator("personae.live", icon="PLAY")
            paragraph(layout, context, "The cast acts while you drag its targets. Keep makes the run a bake")
            return
        row.operator("personae.keep_live", icon="ACTION")
        row.operator("personae.discard_live", icon="X")
        row = layout.row(align=True)
        row.label(text=f"{now.session.take.seconds:.1f} s")
        row.operator("personae.pause_live", text="", icon="PLAY" if now.paused else "PAUSE")
        row.operator("personae.step_live", text="", icon="FRAME_NEXT")
        names = now.session.drags.names
        paragraph(layout, context, f"Drag {some_of(names, MOST_NAMES)}" if names else
                  "There is nothing to drag: no step has a target without keys of its own")


CLASSES = (PERSONAE_PT_live,)
