"""The Events panel."""

from typing import Any

import bpy

from ..addon.blender.events import editing
from ..addon.blender.events.vocabulary import TREE, WAIT, role_fields
from ..addon.blender.nodes.fields import labelled
from ..addon.errors import Refusal
from .base import SidebarPanel, fault, paragraph


class PERSONAE_PT_events(SidebarPanel):
    bl_label = "Events"
    bl_description = "What can happen, for characters to plan with"
    bl_parent_id = "PERSONAE_PT_plans"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.events.read import remarks

        layout, stored = self.layout, context.scene.personae.events
        try:
            editing.check_version(context.scene)
        except Refusal as refusal:
            fault(layout, context, str(refusal))
            return
        if not stored.all:
            layout.operator("personae.add_event", icon="ADD")
            paragraph(layout, context, "An event says what it needs, what its roles do and what it brings about. "
                      "Give a character an Achieve step, and it chains events into a plan")
            return
        row = layout.row()
        row.template_list("PERSONAE_UL_events", "", stored, "all", stored, "chosen", rows=3, maxrows=8)
        buttons = row.column(align=True)
        buttons.operator("personae.add_event", text="", icon="ADD")
        buttons.operator("personae.remove_event", text="", icon="REMOVE")
        if event := editing.chosen_event(context.scene):
            layout.prop(event, "start", text="")
            row = layout.row(align=True)
            if event.start != "reflex":
                row.prop(event, "priority")
            if event.start == "plan":
                row.prop(event, "cost")
            for text, is_fault in remarks(context.scene, event):
                if is_fault:
                    fault(layout, context, text)
                else:
                    paragraph(layout.box(), context, text, "INFO")


class PartPanel(SidebarPanel):
    """The rows of one part of the chosen event."""

    bl_parent_id = "PERSONAE_PT_events"
    part = ""
    hint = ""  # while it is empty

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        is_known = context.scene.personae.events.version <= editing.EVENTS_VERSION
        return is_known and cls.owner(context) is not None

    @classmethod
    def owner(cls, context: bpy.types.Context) -> Any:
        return editing.chosen_event(context.scene)

    def draw_header_preset(self, _context: bpy.types.Context) -> None:
        self.layout.operator("personae.add_event_row", text="", icon="ADD", emboss=False).part = self.part

    def draw(self, context: bpy.types.Context) -> None:
        owner = self.owner(context)
        if not getattr(owner, self.part):
            paragraph(self.layout, context, self.hint)
        for index, each in enumerate(getattr(owner, self.part)):
            row = self.layout.row(align=True)
            self.draw_row(context, row.column(align=True), owner, each)
            button = row.operator("personae.remove_event_row", text="", icon="X", emboss=False)
            button.part, button.index = self.part, index

    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, event: Any, row: Any) -> None:
        top = _after_not(layout, row)
        top.prop(row, "words", text="", placeholder="Fact")
        if self.part == "effects":
            top.prop(row, "early", text="", icon="REW")
        _draw_roles(layout, event, row, "subject", "object")


class PERSONAE_PT_event_roles(PartPanel):
    bl_label = "Roles"
    bl_description = "Who and what takes part"
    part, hint = "roles", "Select the characters and things that take part, and press +"

    def draw_row(self, _context: bpy.types.Context, layout: bpy.types.UILayout, event: Any, role: Any) -> None:
        row = layout.split(factor=0.34, align=True)
        row.prop(role, "name", text="")
        row = row.row(align=True)
        if role.filled_by in ("object", "collection"):
            row.prop(role, role.filled_by, text="")
            row.prop_menu_enum(role, "filled_by", text="", icon="DOWNARROW_HLT")
        else:
            row.prop(role, "filled_by", text="")
        if role.filled_by != "object" and any(each.tree for each in (*event.steps, *event.rules)):
            layout.prop(role, "object", text="", placeholder="Stand-in, for trees")


class PERSONAE_PT_event_rules(PartPanel):
    bl_label = "When"
    bl_description = "What must coincide for the event to start by itself"
    part, hint = "rules", "Press + to say what must coincide"

    @classmethod
    def owner(cls, context: bpy.types.Context) -> Any:
        event = super().owner(context)
        return event if event and event.start != "plan" else None

    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, event: Any, rule: Any) -> None:
        top = _after_not(layout, rule)
        top.prop(rule, "test", text="")
        if rule.test in ("near", "sees"):
            top.prop(rule, "distance", text="")
        if rule.test == "fact":
            layout.prop(rule, "words", text="", placeholder="Fact")
        if rule.test == "after_frame":
            top.prop(rule, "frame", text="")
        elif rule.test == "after_marker":
            layout.prop_search(rule, "marker", context.scene, "timeline_markers", text="", icon="MARKER_HLT")
        elif rule.test == "during":
            row = _draw_roles(layout, event, rule, "subject")
            row.prop_search(rule, "event", context.scene.personae.events, "all", text="", icon="TRACKER")
        elif rule.test == "tree":
            _draw_roles(layout, event, rule, "subject").prop(rule, "tree", text="")
        else:
            _draw_roles(layout, event, rule, "subject", "object")


class PERSONAE_PT_event_needs(PartPanel):
    bl_label = "Needs"
    bl_description = "The facts that must hold before the event can start"
    part, hint = "needs", "Nothing. Press + to add a fact that must hold first"


class PERSONAE_PT_event_steps(PartPanel):
    bl_label = "Steps"
    bl_description = "What the roles do"
    part, hint = "steps", "Press + to give a role something to do"

    def draw(self, context: bpy.types.Context) -> None:
        layout, event = self.layout, self.owner(context)
        if not event.steps:
            paragraph(layout, context, self.hint)
            return
        row = layout.row()
        row.template_list("PERSONAE_UL_event_steps", "", event, "steps", event, "step", rows=3, maxrows=8)
        buttons = row.column(align=True)
        button = buttons.operator("personae.remove_event_row", text="", icon="REMOVE")
        button.part, button.index = self.part, event.step
        buttons.separator()
        buttons.operator("personae.move_event_step", text="", icon="TRIA_UP").direction = "up"
        buttons.operator("personae.move_event_step", text="", icon="TRIA_DOWN").direction = "down"
        if event.step < len(event.steps):
            _draw_step(layout.column(align=True), event, event.steps[event.step])


class PERSONAE_PT_event_effects(PartPanel):
    bl_label = "Effects"
    bl_description = "The facts that the event brings about"
    part, hint = "effects", "Press + to add a fact that the event brings about"


class PERSONAE_PT_starting_facts(PartPanel):
    bl_label = "Starting Facts"
    bl_description = "The facts that hold on the first frame"
    bl_options = {"DEFAULT_CLOSED"}
    part, hint = "facts", "Every fact is false at first. Press + to add one that holds"

    @classmethod
    def owner(cls, context: bpy.types.Context) -> Any:
        return context.scene.personae.events

    def draw_row(self, _context: bpy.types.Context, layout: bpy.types.UILayout, _stored: Any, fact: Any) -> None:
        layout.prop(fact, "words", text="", placeholder="Fact")
        row = layout.row(align=True)
        row.prop(fact, "subject", text="", placeholder="Subject")
        row.prop(fact, "object", text="", placeholder="Object")
        fact.draw_losses(layout)


def _after_not(layout: bpy.types.UILayout, row: Any) -> bpy.types.UILayout:
    split = layout.split(factor=0.2, align=True)
    split.prop(row, "invert", toggle=True)
    return split.row(align=True)


def _draw_roles(layout: bpy.types.UILayout, event: Any, owner: Any, *fields: str) -> bpy.types.UILayout:
    row = layout.row(align=True)
    for field in fields:
        row.prop_search(owner, field, event, "roles", text="", icon="DOT" if field == "object" else "USER")
    return row


def _draw_step(layout: bpy.types.UILayout, event: Any, step: Any) -> None:
    from ..addon.blender import motions
    from ..addon.blender.events.read import STEP_SETTINGS

    _draw_roles(layout, event, step, "role").prop(step, "choice", text="")
    if step.motion == TREE:
        layout.prop(step, "tree", text="")
    elif step.motion == WAIT:
        layout.prop(step, "seconds")
    elif entry := motions.entries().get(step.motion):
        for field in role_fields(entry):
            _draw_roles(labelled(layout, step.bl_rna.properties[field].name), event, step, field)
        for setting in (each for each in entry.settings if each in STEP_SETTINGS):
            name = step.bl_rna.properties[setting].name
            layout.prop(step, setting, text=name if getattr(step, setting) or setting == "angle" else f"{name}: Auto")


class PERSONAE_UL_events(bpy.types.UIList):

    def draw_item(self, _context: bpy.types.Context, layout: bpy.types.UILayout, _stored: Any, event: Any, _icon: int,
                  _owner: Any, _name: str) -> None:
        row = layout.row(align=True)
        row.prop(event, "name", text="", emboss=False, icon_value=row.enum_item_icon(event, "start", event.start))
        row.prop(event, "use", text="", icon="CHECKBOX_HLT" if event.use else "CHECKBOX_DEHLT", emboss=False)


class PERSONAE_UL_event_steps(bpy.types.UIList):

    def draw_item(self, _context: bpy.types.Context, layout: bpy.types.UILayout, _event: Any, step: Any, _icon: int,
                  _owner: Any, _name: str) -> None:
        what = step.tree.name if step.motion == TREE and step.tree else step.motion.strip(":").replace("_", " ").title()
        row = layout.row(align=True)
        target = f" → {step.target}" if step.target and step.motion not in (TREE, WAIT) else ""
        row.label(text=f"{step.role or '…'}: {what}{target}", translate=False)
        row.prop(step, "together", text="", icon="LINKED" if step.together else "UNLINKED", emboss=False)

    def draw_filter(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.label(text="In running order")


CLASSES = (PERSONAE_PT_events, PERSONAE_PT_event_roles, PERSONAE_PT_event_rules, PERSONAE_PT_event_needs,
           PERSONAE_PT_event_steps, PERSONAE_PT_event_effects, PERSONAE_PT_starting_facts, PERSONAE_UL_events,
           PERSONAE_UL_event_steps)
