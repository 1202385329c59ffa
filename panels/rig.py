"""The mapping, in sub-panels of Character."""

import bpy

from ..addon.blender.cast import armature_of
from ..addon.body.dog.skeleton import FORE, HIND, TAIL
from ..addon.body.rig.mapping import CONTROLS, field_of
from ..addon.body.skeleton import FINGERS, HUMAN, INDEX
from .base import SidebarPanel, fault, paragraph


def _both(*joints: str) -> list[str]:
    return [f"{joint}.{side}" for side in "LR" for joint in joints]


TRUNK = [joint for joint in INDEX if "." not in joint]
IK = sorted(CONTROLS, key=lambda slot: slot[-1])
SECTIONS = {
    "human": {
        "Trunk": TRUNK, "Legs": _both(*HUMAN.legs), "Arms": _both("shoulder", "upper_arm", "forearm", "hand"),
        "Fingers": [joint for joint in INDEX if joint.startswith(FINGERS)], "IK Controls": IK},
    "dog": {
        "Trunk": TRUNK, "Hind Legs": _both(*HIND), "Front Legs": _both("shoulder", *FORE),
        "Jaw, Ears and Tail": ["jaw", *_both("ear"), *TAIL], "IK Controls": IK},
}
CLOSED = ("Fingers", "IK Controls")


class PERSONAE_PT_bones(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_character"
    bl_label = "Bones"
    bl_description = "Which of the rig's bones is which joint"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return armature_of(context.view_layer.objects.active) is not None

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.read import faulty_slots

        rig = armature_of(context.view_layer.objects.active)
        if rig and rig.personae.is_character and faulty_slots(rig):
            self.layout.label(icon="ERROR")

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.read import faulty_slots, stored_mapping

        layout, rig = self.layout, armature_of(context.view_layer.objects.active)
        assert rig  # poll has seen to it
        settings, mapping, faulty = rig.personae.rig, stored_mapping(rig), faulty_slots(rig)
        row = layout.row(align=True)
        row.operator("personae.recognise_bones", icon="VIEWZOOM")
        row.operator("personae.load_mapping", text="", icon="FILE_FOLDER")
        row.operator("personae.save_mapping", text="", icon="FILE_TICK")
        if mapping and faulty:
            fault(layout, context, f"Choose a bone for {', '.join(faulty)}")
        elif mapping:
            paragraph(layout, context, f"{len(mapping)} mapped" + (f" ({settings.source})" if settings.source else ""))
        else:
            paragraph(layout, context, "Press Recognise Bones, or choose them here")
        layout.prop(settings, "kind")
        for title, slots in SECTIONS[settings.kind].items():
            header, body = layout.panel(f"personae_bones_{title}", default_closed=title in CLOSED)
            header.alert = bool(mapping) and any(slot in faulty for slot in slots)
            header.label(text=title)
            if body:
                column = body.column(align=True)
                for slot in slots:
                    _draw_slot(column, rig, slot, mapping.get(slot, ""), bool(mapping) and slot in faulty)
        layout.prop(settings, "floor")


def _draw_slot(layout: bpy.types.UILayout, rig: bpy.types.Object, slot: str, bone: str, alert: bool) -> None:
    split = layout.split(factor=0.36, align=True)
    split.alert = alert
    split.label(text=slot, translate=False)
    row = split.row(align=True)
    search = "edit_bones" if rig.mode == "EDIT" else "bones"
    row.prop_search(rig.personae.rig.bones, field_of(slot), rig.data, search, text="", icon="BONE_DATA")
    if bone != getattr(rig.personae.rig.bones, field_of(slot)):  # renamed: the field catches up at the next bake
        row.label(text=f"now {bone}", translate=False)
    if rig.mode != "OBJECT":
        row.operator("personae.pick_bone", text="", icon="RESTRICT_SELECT_OFF").joint = slot


CLASSES = (PERSONAE_PT_bones,)
