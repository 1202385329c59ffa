import bpy

from ..addon.blender.cast import armature_of
from ..operators.add_character import offer_dog
from .base import SidebarPanel, paragraph


class CharacterPanel(SidebarPanel):
    bl_idname = "PERSONAE_PT_character"
    bl_label = "Character"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        column = layout.column(align=True)
        column.operator("personae.add_character", icon="OUTLINER_OB_ARMATURE")
        offer_dog(column, "Add Dog")
        column.operator_menu_enum("personae.add_example", "name", icon="SCENE_DATA")
        rig = armature_of(context.view_layer.objects.active)
        if rig is None or not rig.personae.is_character:
            if rig is None:
                paragraph(layout, context, "Or select a rig of your own:")
            else:
                layout.label(text=rig.name, icon="ARMATURE_DATA", translate=False)
            layout.operator("personae.make_character", icon="USER")
            return
        row = layout.row()
        row.label(text=rig.name, icon="USER", translate=False)
        row.operator("personae.remove_character", text="", icon="X", emboss=False)
        column = layout.column(align=True)
        column.prop(rig.personae, "locked")
        column.prop(rig.personae, "enter_moving")
        column.prop(rig.personae.steering, "avoids")
        if rig.personae.rig.kind == "human":
            column.prop(rig.personae, "joins_in")


CLASSES = (CharacterPanel,)
