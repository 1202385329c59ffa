import bpy

from ..addon.blender.cast import active_character, armature_of, require_character
from ..operators.add_character import offer_dog
from .base import SidebarPanel, paragraph
from .personality import draw_presets


class PERSONAE_PT_character(SidebarPanel):
    bl_label = "Character"
    bl_description = "Who acts: a mannequin, or a rig of your own"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.layout, armature_of(context.view_layer.objects.active) or active_character(context)
        column = layout.column(align=True)
        row = column.split(factor=0.62, align=True)
        row.operator("personae.add_character", icon="OUTLINER_OB_ARMATURE")
        offer_dog(row, "Add Dog", icon="NONE")
        column.operator_menu_enum("personae.add_example", "name", icon="SCENE_DATA")
        if rig is None:
            paragraph(layout, context, "Or select a rig of your own:")
            layout.operator("personae.make_character", icon="USER")
            return
        row = layout.row(align=True)
        row.label(text=rig.name, icon="USER" if rig.personae.is_character else "ARMATURE_DATA", translate=False)
        if rig.personae.is_character:
            row.prop(rig.personae, "locked", text="", icon="LOCKED" if rig.personae.locked else "UNLOCKED")
            row.operator("personae.remove_character", text="", icon="X")
            draw_presets(layout, rig)
        else:
            layout.operator("personae.make_character", icon="USER")
        if rig.personae.is_character and not rig.library:
            _offer_to_untie(layout, context, rig)
        if rig.library:
            paragraph(layout, context, "It is linked, so it can't be changed or baked. Use Object > Library Override "
                      "> Make", "LINKED")
        elif rig.personae.locked:
            paragraph(layout, context, "Locked: Bake leaves it as it is", "LOCKED")


def _offer_to_untie(layout: bpy.types.UILayout, context: bpy.types.Context, rig: bpy.types.Object) -> None:
    from ..addon.blender.rigs.tied import why_tied

    if reason := why_tied(rig):
        paragraph(layout, context, reason, "ERROR")
        layout.operator("personae.set_action_aside")


class PERSONAE_PT_habits(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_character"
    bl_label = "Options"
    bl_description = "How it starts, and what it heeds on its way"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_character(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        own, column = require_character(context).personae, self.layout.column(align=True)
        column.prop(own, "enter_moving")
        column.prop(own.steering, "avoids")
        if own.rig.kind == "human":
            column.prop(own, "joins_in")


CLASSES = (PERSONAE_PT_character, PERSONAE_PT_habits)
