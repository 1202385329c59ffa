import bpy

from .base import SidebarPanel, paragraph

MOST_SHOWN = 12


class PERSONAE_PT_checks(SidebarPanel):
    bl_label = "Check"
    bl_parent_id = "PERSONAE_PT_bake"
    bl_options = {"HIDE_HEADER"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.checks.inputs import changed_lately

        layout, checks = self.layout, context.scene.personae.checks
        if changed := changed_lately(context.scene, may_look=not context.screen.is_animation_playing):
            paragraph(layout.box(), context, f"The bake is out of date: {changed} changed", "FILE_REFRESH")
        layout.operator("personae.check_scene", icon="CHECKMARK")
        if checks.has_run and not checks.problems:
            layout.label(text="The last check found nothing")
        for index, problem in enumerate(checks.problems[:MOST_SHOWN]):
            box = layout.box()
            paragraph(box, context, problem.text, "ERROR" if problem.stops else "INFO")
            if problem.object:
                box.operator("personae.select_culprit", text=f"Select {problem.object}", translate=False).index = index
        if len(checks.problems) > MOST_SHOWN:
            layout.label(text=f"And {len(checks.problems) - MOST_SHOWN} more")


CLASSES = (PERSONAE_PT_checks,)
