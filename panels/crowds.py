import bpy

from ..addon.blender.crowds import members
from ..addon.blender.frames import frame_shown
from .base import SidebarPanel, paragraph


class PERSONAE_PT_crowds(SidebarPanel):
    bl_label = "Crowds"
    bl_description = "Fill the set with people"
    bl_parent_id = "PERSONAE_PT_set"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        crowds, crowd = members.crowds(scene), members.active_crowd(context)
        layout.operator("personae.add_crowd", icon="COMMUNITY")
        if not crowds:
            paragraph(layout, context, "Add Crowd fills the floor, or the tagged places, with people")
            return
        column = layout.column(align=True)
        for each in crowds:
            row, settings = column.row(align=True), each.personae.crowd
            row.operator("personae.select_crowd", text=each.name, depress=each == crowd).name = each.name
            row.prop(settings, "locked", text="", icon="LOCKED" if settings.locked else "UNLOCKED")
        if crowd is None:
            paragraph(layout, context, "Click a crowd to see its settings")
            return
        counts = {"keyed": len(members.keyed(scene, crowd)), "instanced": members.instanced_count(scene, crowd)}
        layout.label(text=", ".join(f"{count:,} {form}" for form, count in counts.items() if count) or "Nobody is left")
        row = layout.row(align=True)
        row.operator("personae.bake_crowd", icon="ACTION")
        row.operator("personae.remove_crowd", text="", icon="TRASH")
        if counts["instanced"]:
            layout.label(text="Pick one person to:")
            row = layout.row(align=True)
            for action in ("PROMOTE", "MOVE", "REMOVE"):
                row.operator("personae.edit_member", text=action.title()).action = action


class CrowdPart(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_crowds"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return members.active_crowd(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        if crowd := members.active_crowd(context):
            self.draw_settings(context, crowd.personae.crowd)

    def draw_settings(self, context: bpy.types.Context, settings: bpy.types.PropertyGroup) -> None:
        raise NotImplementedError


class PERSONAE_PT_crowd_people(CrowdPart):
    bl_label = "People"
    bl_description = "How many there are, where they start and what they look like"

    def draw_settings(self, context: bpy.types.Context, settings: bpy.types.PropertyGroup) -> None:
        column = self.layout.column()
        column.prop(settings, "amount")
        column.prop(settings, settings.amount.lower())
        column.prop(settings, "where", placeholder="Anywhere")
        column.prop(settings, "characters", placeholder="Mannequins")
        if settings.characters:
            column.prop(settings, "own_trees")
            column.prop(settings, "vary_colours")
        for name in ("grouped", "form", "seed"):
            column.prop(settings, name)
        self.layout.operator("personae.repopulate_crowd", icon="FILE_REFRESH")


class PERSONAE_PT_crowd_behavior(CrowdPart):
    bl_label = "Errands and Orders"
    bl_description = "Where the crowd goes by itself, and what it is told to do"

    def draw_settings(self, context: bpy.types.Context, settings: bpy.types.PropertyGroup) -> None:
        column = self.layout.column()
        column.prop(settings, "speed")
        column.prop(settings, "goals", placeholder="Anywhere")
        for index, order in sorted(enumerate(settings.orders), key=lambda pair: pair[1].frame):
            box = self.layout.box().column()
            box.use_property_split = False
            row = box.row(align=True)
            row.prop(order, "frame")
            row.prop(order, "kind", text="")
            row.operator("personae.remove_crowd_order", text="", icon="X").index = index
            if order.kind in ("GO", "FLEE"):
                box.prop(order, "target", text="")
            if order.kind == "GO" and order.target is None:
                box.prop(order, "place", text="", placeholder="Or a place")
            box.prop(order, "share")
        self.layout.operator("personae.add_crowd_order", text=f"Add Order on Frame {frame_shown(context.scene)}",
                             icon="KEY_HLT")


CLASSES = (PERSONAE_PT_crowds, PERSONAE_PT_crowd_people, PERSONAE_PT_crowd_behavior)
