import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..addon.blender.cast import active_character, armature_of, is_character
from ..addon.blender.events import editing
from ..addon.errors import Refusal
from .base import GuardedOperator, MovesRow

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


class PERSONAE_OT_add_event(EventsOperator):
    """Add an event, which any character's plan can use"""

    bl_idname = "personae.add_event"
    bl_label = "Add Event"

    name: StringProperty(name="Name", description="What plans and the story call it", default="Event")

    def run(self, context: bpy.types.Context) -> None:
        editing.add_roles(editing.add_event(context.scene, self.name), Actor="planner")


class PERSONAE_OT_remove_event(EventsOperator):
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


class PERSONAE_OT_add_event_row(EventsOperator):
    """Add to the chosen event"""

    bl_idname = "personae.add_event_row"
    bl_label = "Add to Event"
    bl_options = {"UNDO"}

    part: EnumProperty(name="Part", description="What to add", items=PARTS)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for name, _, text in PARTS if name == properties.part)

    def run(self, context: bpy.types.Context) -> None:
        if self.part == "facts":
            editing.add_starting_fact(context.scene)
        else:
            editing.add_guessed_row(_chosen(context), self.part, _selected(context), active_character(context))


class PERSONAE_OT_remove_event_row(EventsOperator):
    """Delete this row"""

    bl_idname = "personae.remove_event_row"
    bl_label = "Remove from Event"
    bl_options = {"UNDO"}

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


class PERSONAE_OT_move_event_step(MovesRow, EventsOperator):
    """Make the event's chosen step happen earlier or later"""

    bl_idname = "personae.move_event_step"
    bl_label = "Move Event Step"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if len(_chosen(context).steps) < 2:
            raise Refusal("The event has fewer than two steps. Add another")

    def run(self, context: bpy.types.Context) -> None:
        event = _chosen(context)
        to = min(max(event.step + self.offset, 0), len(event.steps) - 1)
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


CLASSES = (PERSONAE_OT_add_event, PERSONAE_OT_remove_event, PERSONAE_OT_add_event_row, PERSONAE_OT_remove_event_row,
           PERSONAE_OT_move_event_step)
