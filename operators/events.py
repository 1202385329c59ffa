import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..addon.blender.cast import active_character, armature_of, is_character
from ..addon.blender.events import editing
from ..addon.errors import Refusal
from .base import GuardedOperator

PARTS = (("roles", "Role", "Add a role for each selected character or thing, or else an empty one"),
         ("rules", "Rule", "Add something that must coincide for the event to start"),
         ("needs", "Need", "Add a fact that must hold before the event, and while it lasts"),
         ("steps", "Step", "Add a step for a role. A selected thing is its target"),
         ("effects", "Effect", "Add a fact that the event brings about"),
         ("facts", "Starting Fact", "Add a fact that holds on the first frame"))


class EventsOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        editing.check_editable(context.scene)


class AddEvent(EventsOperator):
    """Add an event, which any character's plan can use"""

    bl_idname = "personae.add_event"
    bl_label = "Add Event"

    name: StringProperty(name="Name", description="What plans and the story call it", default="Event")

    def run(self, context: bpy.types.Context) -> None:
        editing.add_roles(editing.add_event(context.scene, self.name), Actor="planner")


class RemoveEvent(EventsOperator):
    """Delete the chosen event"""

    bl_idname = "personae.remove_event"
    bl_label = "Remove Event"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        _chosen(context)

    def run(self, context: bpy.types.Context) -> None:
        stored = context.scene.personae.events
        stored.all.remove(stored.chosen)
        stored.chosen = min(stored.chosen, len(stored.all) - 1)


class AddEventRow(EventsOperator):
    """Add to the chosen event"""

    bl_idname = "personae.add_event_row"
    bl_label = "Add to Event"

    part: EnumProperty(name="Part", description="What to add", items=PARTS)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for name, _, text in PARTS if name == properties.part)

    def run(self, context: bpy.types.Context) -> None:
        if self.part == "facts":
            editing.add_starting_fact(context.scene)
            return
        event, selected = _chosen(context), _selected(context)
        first = editing.first_character(event)
        if self.part == "roles":
            fresh = [obj for obj in selected if all(role.object != obj for role in event.roles)]
            if len(event.roles) + len(fresh) > editing.MOST_ROWS:
                raise Refusal(f"An event can have {editing.MOST_ROWS} roles. Select fewer objects")
            editing.add_roles(event, **({obj.name: obj for obj in fresh} or {"Role": "anyone"}))
        elif self.part == "steps":
            things = [obj for obj in selected if obj != active_character(context)]
            editing.add_row(event, "steps", role=event.steps[-1].role if event.steps else first)
            event.steps[-1].target = editing.role_of(event, things[0]) if len(things) == 1 else ""
        else:
            editing.add_row(event, self.part, subject=first if self.part == "rules" else "")


class RemoveEventRow(EventsOperator):
    """Delete this row"""

    bl_idname = "personae.remove_event_row"
    bl_label = "Remove from Event"

    part: EnumProperty(name="Part", description="What to delete", items=PARTS)
    index: IntProperty(name="Row", description="Which of them, from 0", min=0)

    def run(self, context: bpy.types.Context) -> None:
        owner = context.scene.personae.events if self.part == "facts" else _chosen(context)
        rows = getattr(owner, self.part)
        if self.index >= len(rows):
            raise Refusal(f"There are only {len(rows)} {self.part}. Choose one of them")
        rows.remove(self.index)
        if self.part == "steps":
            owner.step = min(owner.step, len(rows) - 1)


class MoveEventStep(EventsOperator):
    """Make the event's chosen step happen earlier or later"""

    bl_idname = "personae.move_event_step"
    bl_label = "Move Event Step"

    direction: EnumProperty(name="Direction", description="Which way to move it",
                            items=(("up", "Up", "Earlier"), ("down", "Down", "Later")))

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if len(_chosen(context).steps) < 2:
            raise Refusal("The event has fewer than two steps. Add another")

    def run(self, context: bpy.types.Context) -> None:
        event = _chosen(context)
        to = min(max(event.step + (-1 if self.direction == "up" else 1), 0), len(event.steps) - 1)
        event.steps.move(event.step, to)
        event.step = to


def _chosen(context: bpy.types.Context) -> bpy.types.PropertyGroup:
    if (event := editing.chosen_event(context.scene)) is None:
        raise Refusal("No event is chosen. Press Add Event, or click one in the list")
    return event


def _selected(context: bpy.types.Context) -> list[bpy.types.Object]:
    """A character's mesh stands for the character."""
    found = {rig if is_character(rig := armature_of(obj)) else obj for obj in context.selected_objects}
    return sorted(found, key=lambda obj: obj.name_full)


CLASSES = (AddEvent, RemoveEvent, AddEventRow, RemoveEventRow, MoveEventStep)
