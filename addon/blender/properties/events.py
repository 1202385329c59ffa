"""A scene's events. Their rows name roles and events, and follow when one is renamed."""

import math
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..events.vocabulary import TREE, deed_items, known_words
from ..motion_editor.fields import choice
from ..nodes.fields import LAST_FRAME, MOST_LENGTH, MOST_SECONDS, SOFT_LENGTH, AboutObjects
from ..nodes.tree import is_behavior_tree

EVENTS_VERSION = 1


def _role(name: str, description: str) -> Any:
    return StringProperty(name=name, description=description, options=set())


def _object(name: str, description: str) -> Any:
    return PointerProperty(name=name, description=description, type=bpy.types.Object,
                           poll=lambda row, obj: row.id_data in obj.users_scene)


def _tree(description: str) -> Any:
    return PointerProperty(name="Tree", description=description, type=bpy.types.NodeTree,
                           poll=lambda _row, tree: is_behavior_tree(tree))


def _rename(row: Any, siblings: Any, fallback: str, mentions: Iterator[tuple[Any, str]]) -> None:
    """Keeps the name unique, and changes the fields that have the old one."""
    taken = {other.name for other in siblings if other != row}
    stem = row.name.strip() or fallback
    name = next(each for each in (stem, *(f"{stem} {n}" for n in range(2, len(taken) + 3))) if each not in taken)
    if name != row.name:
        row.name = name  # which comes here again
        return
    for owner, field in mentions:
        if row.known_as and getattr(owner, field) == row.known_as:
            setattr(owner, field, name)
    row.known_as = name


class Worded:
    words: StringProperty(
        name="Fact", description='A few words, such as "table laid", or "has" between two names',
        search=lambda _row, context, _text: known_words(context.scene), search_options={"SORT", "SUGGESTION"})


class StartingFact(AboutObjects, Worded, bpy.types.PropertyGroup):
    """It holds on the first frame."""


class AboutRoles(Worded):
    invert: BoolProperty(name="Not", description="The opposite", options=set())
    subject: _role("Subject", "The role that this is about. A fact without one is about the world")
    object: _role("Object", "The second role that this is about, if any")


class EventFact(AboutRoles, bpy.types.PropertyGroup):
    early: BoolProperty(name="At Start", description="Make it so as the event starts, and not as it ends",
                        options=set())


class EventRule(AboutRoles, bpy.types.PropertyGroup):
    test: EnumProperty(
        name="Test", description="What must coincide", options=set(),
        items=(("near", "Is Near", "One role is within a distance of another", 0),
               ("sees", "Sees", "One role has another in front of it, within a distance and not hidden", 1),
               ("incoming", "Is About to Be Hit By", "Another role flies at this one, and would hit it at once", 2),
               ("during", "Takes Part In", "The role takes part in another event", 3),
               ("fact", "Fact", "A fact holds", 4),
               ("after_frame", "After Frame", "The frame has been reached", 5),
               ("after_marker", "After Marker", "The timeline marker has been reached", 6),
               ("tree", "Passes Tree", "A tree of conditions, on feelings or memory say, succeeds for the role", 7)))
    distance: FloatProperty(name="Within", description="How far apart the two may be", unit="LENGTH", default=3,
                            min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())
    event: StringProperty(name="Event", description="The other event", options=set())
    frame: IntProperty(name="Frame", description="The frame to compare with", default=100, min=-LAST_FRAME,
                       max=LAST_FRAME, options=set())
    marker: StringProperty(name="Marker", description="The timeline marker to compare with")
    tree: _tree("A tree that has only conditions")


class EventStep(bpy.types.PropertyGroup):
    def _embed(self, _context: bpy.types.Context) -> None:
        from ..motions import embed

        self.source = None if self.motion == TREE else embed(self.motion)

    role: _role("Role", "Who does it")
    motion: StringProperty(name="Motion", description="The motion to act", default="walk", update=_embed)
    choice: choice(lambda _step: deed_items(), lambda step: step.motion,
                   lambda step, name: setattr(step, "motion", name), name="Motion", description="What the role does")
    source: PointerProperty(type=bpy.types.Text, options={"HIDDEN"})  # of an own motion
    tree: _tree("What the role does. Where it names a role's object, whoever fills that role is meant")
    together: BoolProperty(name="Together", description="Start it with the step before, and not after", options=set())
    target: _role("Target", "The role that the step is about")
    partner: _role("Partner", "The role to do it with")
    destination: _role("To", "The role to take the target to")
    seconds: FloatProperty(name="Duration", description="How long to go on, in seconds. At zero the motion decides",
                           unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())
    speed: FloatProperty(name="Speed", description="How fast to go. At zero it follows from the length of the legs",
                         unit="VELOCITY", min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())
    distance: FloatProperty(name="Distance", description="How far from the target to stay. Without one, how far to go",
                            unit="LENGTH", min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())
    angle: FloatProperty(name="Angle", description="How far to turn to the left", subtype="ANGLE", default=math.pi / 2,
                         min=-10 * math.tau, max=10 * math.tau, step=500, precision=0, options=set())
    pace: FloatProperty(name="Speed", description="How fast to act it: 2 takes half the time", default=1, min=0.1,
                        soft_max=2.5, max=10, step=5, options=set())
    size: FloatProperty(name="Size", description="How large to act it", default=1, min=0.1, soft_max=1.6, max=3, step=5,
                        options=set())
    times: IntProperty(name="Times", description="How often to repeat it. At zero the motion decides", min=0,
                       soft_max=20, max=1000, options=set())


class EventRole(bpy.types.PropertyGroup):
    def _renamed(self, _context: bpy.types.Context) -> None:
        event = self.id_data.path_resolve(self.path_from_id().rpartition(".")[0])
        about = *event.needs, *event.effects, *event.rules
        facts = [(row, field) for row in about for field in ("subject", "object")]
        steps = [(row, field) for row in event.steps for field in ("role", "target", "partner", "destination")]
        _rename(self, event.roles, "Role", iter(facts + steps))

    name: StringProperty(name="Role", description="What the event calls this person or thing", update=_renamed)
    known_as: StringProperty(options={"HIDDEN"})
    filled_by: EnumProperty(
        name="Filled By", description="Who or what can fill the role", options=set(),
        items=(("object", "Object", "Always the same character or thing", "OBJECT_DATA", 0),
               ("planner", "Whoever Plans", "The character that has the goal", "USER", 1),
               ("collection", "One Of", "Any member of a collection. A plan prefers the nearest", "OUTLINER_COLLECTION",
                2),
               ("anyone", "Anyone", "Any character. A plan prefers the nearest", "COMMUNITY", 3)))
    object: _object("Object", "The character or thing. For an open role, one that stands for it in the event's trees")
    collection: PointerProperty(name="Collection", description="Its members can fill the role",
                                type=bpy.types.Collection)


class StoredEvent(bpy.types.PropertyGroup):
    def _renamed(self, _context: bpy.types.Context) -> None:
        events = self.id_data.personae.events.all
        _rename(self, events, "Event", ((rule, "event") for event in events for rule in event.rules))

    name: StringProperty(name="Event", description="What plans and the story call it", update=_renamed)
    known_as: StringProperty(options={"HIDDEN"})
    use: BoolProperty(name="Use", description="Let this event happen", default=True, options=set())
    start: EnumProperty(
        name="Starts", description="What makes it happen", options=set(),
        items=(("plan", "In a Plan", "When a character's goal calls for one of its effects", "TRACKER", 0),
               ("coincidence", "By Coincidence", "When its rules come to hold. What it needs is planned for first",
                "LINKED", 1),
               ("reflex", "As a Reflex", "When its rules come to hold: at once, with no plan, and before all else",
                "LIGHT_SUN", 2)))
    priority: IntProperty(
        name="Priority", default=1, min=-100, max=100, options=set(),
        description="A higher event pauses a lower one's steps where both need a body part. A character's tree has 0")
    cost: FloatProperty(name="Cost", description="Of two plans for a goal, the cheaper is chosen", default=1, min=0.01,
                        soft_max=20, max=1e6, step=10, options=set())
    roles: CollectionProperty(type=EventRole)
    rules: CollectionProperty(type=EventRule)
    needs: CollectionProperty(type=EventFact)
    steps: CollectionProperty(type=EventStep)
    effects: CollectionProperty(type=EventFact)
    step: IntProperty(name="Step", description="Click a step to see its settings", min=0, options=set())


class SceneEvents(bpy.types.PropertyGroup):
    version: IntProperty(options={"HIDDEN"})  # 0 until it has an event or a fact
    all: CollectionProperty(type=StoredEvent)
    chosen: IntProperty(name="Event", description="Click an event to edit it", min=0, options=set())
    facts: CollectionProperty(type=StartingFact)


CLASSES = (StartingFact, EventFact, EventRule, EventStep, EventRole, StoredEvent, SceneEvents)
ON_SCENE = {"events": SceneEvents}
