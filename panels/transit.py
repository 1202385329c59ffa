"""Smart objects and traffic."""

import bpy

from ..addon.blender.cast import is_character
from .base import SidebarPanel, fields, paragraph

FIELDS = {"DOOR": ("swings", "has_queue"), "GATE": ("front", "wait"), "ESCALATOR": ("speed", "reverse"),
          "LIFT": ("front", "speed"), "SIGNAL": ("green",), "CAR": ("front", "speed"), "BICYCLE": ("front", "speed"),
          "BUS": ("front", "speed", "stops"), "LAMP": ("colour",)}


class PERSONAE_PT_transit(SidebarPanel):
    bl_label = "Smart Objects and Traffic"
    bl_description = "Doors, gates, escalators and lifts that work, and vehicles"
    bl_parent_id = "PERSONAE_PT_set"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.object
        row = layout.row(align=True)
        row.operator_menu_enum("personae.mark_smart", "kind", text="Make Smart")
        row.operator("personae.mark_prop", text="Seat").kind = "SEAT"
        if is_character(obj):
            layout.prop(obj.personae.smart, "wheelchair")
        elif obj and (smart := obj.personae.smart).kind != "NONE":
            box = fields(layout.box())
            box.prop(smart, "kind")
            for field in FIELDS.get(smart.kind, ()):
                box.prop(smart, field, **({"text": "Speed: Auto"} if field == "speed" and not smart.speed else {}))
        else:
            paragraph(layout, context, "Select a door, gate, escalator, lift or vehicle, and make it smart")
        column = layout.column(align=True)
        for name in ("add_signal", "add_traffic", "add_bus_line"):
            column.operator(f"personae.{name}")
        layout.prop(context.scene.personae.transit, "keeps_left")


CLASSES = (PERSONAE_PT_transit,)
