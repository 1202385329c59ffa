"""The Places panel."""

import bpy

from ..addon.blender import overlays
from ..addon.blender.properties.places import LURES
from ..addon.errors import Refusal
from .base import SidebarPanel, fault, fields, paragraph


class PERSONAE_MT_place_types(bpy.types.Menu):
    """Make a place of each selected object, or of the selected faces in Edit Mode"""

    bl_label = "Tag As"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places import tags

        flow = self.layout.column_flow(columns=2)
        for kind in tags.types_of(context.scene).types:
            flow.operator("personae.tag_place", text=kind.replace("_", " ").title(), translate=False).kind = kind


class PERSONAE_PT_places(SidebarPanel):
    bl_label = "Places"
    bl_description = "Say what is a sidewalk, a road or a shop, or import a map"
    bl_parent_id = "PERSONAE_PT_set"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places import tags

        layout, obj = self.layout, context.object
        layout.operator("personae.import_map", text="Import Map…", icon="IMPORT")
        try:
            tags.types_of(context.scene)
            if obj:
                tags.check_version(obj)
        except Refusal as refusal:
            fault(layout, context, str(refusal))
        else:
            row = layout.row(align=True)
            row.menu("PERSONAE_MT_place_types", icon="WORLD")
            row.operator("personae.untag_place", text="", icon="X")
            if obj and obj.personae.place.lure.kind != "NONE":
                _lure(layout.box(), obj.personae.place.lure)
            elif obj and (tag := tags.active_tag(obj)):
                _tag(layout.box(), obj, tag)
            else:
                paragraph(layout, context, "Select objects or faces and tag them, or name them like Sidewalk.001")
                if obj:
                    layout.prop(obj.personae.place, "is_dressing")
        row, is_shown = layout.row(align=True), context.scene.name_full in overlays.places
        row.operator("personae.show_places", text="Refresh" if is_shown else "Show Places", icon="OVERLAY")
        if is_shown:
            row.operator("personae.show_places", text="", icon="X").show = False
            _overlay(layout, context)


class PlacesPart(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_places"
    bl_options = {"DEFAULT_CLOSED"}


class PERSONAE_PT_route(PlacesPart):
    bl_label = "Test Route"
    bl_description = "See whether there is a way from one object to another, and where it breaks"

    def draw(self, context: bpy.types.Context) -> None:
        layout, overlay = self.layout, overlays.places.get(context.scene.name_full)
        if overlay is None:
            paragraph(layout, context, "Press Show Places first")
            return
        column, sketch = fields(layout, align=True), overlay.sketch(context.scene)
        for field in ("start", "via", "goal", "fastest"):
            column.prop(context.scene.personae.places, field)
        paragraph(layout, context, sketch.verdict or "Pick two objects to test a route",
                  "ERROR" if len(sketch.cross) else "NONE")


class PERSONAE_PT_lures(PlacesPart):
    bl_label = "Add Lure"
    bl_description = "Unrendered boxes that stand for an obstacle or stairs, or that know a clip"

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        for kind, label, *_ in LURES:
            row.operator("personae.add_lure", text=label).kind = kind
        paragraph(self.layout, context, "An unrendered box that tells characters how to treat the selected mesh")


class PERSONAE_PT_place_types(PlacesPart):
    bl_label = "Names and Types"
    bl_description = "Whether objects' names count as tags, and which types of place there are"

    def draw(self, context: bpy.types.Context) -> None:
        column, settings = fields(self.layout), context.scene.personae.places
        column.prop(settings, "names")
        column.prop(settings, "types", placeholder="City types")
        self.layout.operator("personae.edit_place_types", text="Edit Types", icon="TEXT")


def _tag(layout: bpy.types.UILayout, obj: bpy.types.Object, tag: bpy.types.PropertyGroup) -> None:
    layout.label(text=f"{tag.kind.replace('_', ' ').title()}{' (faces)' * bool(tag.mark)}", translate=False)
    column = fields(layout)
    column.prop(tag, "name", placeholder=obj.name)
    column.prop(tag, "labels")
    column.prop(tag, "activities")
    column.prop(tag, "speed", text="Speed" if tag.speed else "Speed: Auto")
    for switch, field in (("own_users", "users"), ("one_way", "heading")):
        column.prop(tag, switch)
        if getattr(tag, switch):
            column.column(align=True).prop(tag, field)


def _lure(layout: bpy.types.UILayout, lure: bpy.types.PropertyGroup) -> None:
    column = fields(layout)
    for field in ("kind", *{"STAIRS": ("steps",), "CLIP": ("action", "source", "on_passing")}.get(lure.kind, ())):
        column.prop(lure, field)


def _overlay(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    column, overlay = fields(layout), overlays.places[context.scene.name_full]
    for field in ("colours", "mover", "show_links"):
        column.prop(context.scene.personae.places, field)
    paragraph(layout, context, overlay.sketch(context.scene).summary)
    for note in overlay.notes[:3]:
        paragraph(layout, context, note, "ERROR")


CLASSES = (PERSONAE_MT_place_types, PERSONAE_PT_places, PERSONAE_PT_route, PERSONAE_PT_lures,
           PERSONAE_PT_place_types)
