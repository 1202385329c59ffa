"""The nodes that go to places, ask about them, and do what belongs there."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ...errors import Refusal
from .base import BehaviorNode
from .fields import MOST_LENGTH, MOST_SECONDS, SOFT_LENGTH, Targeted, labelled, when_field
from .leaves import StepNode
from .lookup import Lookup

if TYPE_CHECKING:
    from ...mind.tree import Node


def place_words(_node: bpy.types.Node, context: bpy.types.Context, _text: str) -> list[str]:
    from ..places.hierarchy import Hierarchy

    try:
        hierarchy = Hierarchy(context.scene)
        for obj in filter(hierarchy.is_place, context.scene.objects):
            hierarchy.of_object(obj)
    except Refusal:
        return []
    return list({word for place in hierarchy.places for word in (place.name, place.kind, *place.labels)})


def places_field(name: str, description: str) -> StringProperty:
    return StringProperty(name=name, description=description, search=place_words, search_options={"SORT", "SUGGESTION"})


class GoToNode(StepNode, bpy.types.Node):
    """Go to the nearest place with a name, type or label, by the ways that pedestrians may use"""

    bl_idname = "PersonaeGoTo"
    bl_label = "Go To"
    icon = "WORLD"
    menu = "Places"

    place: places_field("Place", "The name, type or label of where to go, such as park")
    via: places_field("Via", "A place to go through first")
    runs: BoolProperty(name="Run", description="Run there. Off, walk", options=set())
    fastest: BoolProperty(name="Fastest", description="Take the fastest way. Off, the shortest", options=set())
    speed: FloatProperty(
        name="Speed", description="How fast to go. At zero it follows from the length of the legs", unit="VELOCITY",
        min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...stage.places.steps import GoTo

        if not self.place.strip():
            lookup.faults.append("It has no place. Type a name, type or label, such as park")
        return GoTo(tree=tree, name=name, motion="run" if self.runs else "walk", word=self.place.strip(),
                    via=self.via.strip(), fastest=self.fastest, speed=self.speed, ending="stop",
                    start=lookup.pin(self.start), end=lookup.pin(self.end))

    def summary(self) -> str:
        return f"Go to {self.place or '…'}"

    def folded_settings(self) -> tuple[str, ...]:
        return "via", "runs", "fastest", "speed"

    def draw_setting(self, layout: bpy.types.UILayout, setting: str) -> None:
        if setting == "speed":
            super().draw_setting(layout, setting)
        elif setting == "via":
            labelled(layout, "Via").prop(self, setting, text="", placeholder="Any way")
        else:
            layout.prop(self, setting)

    def draw_main_field(self, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "place", text="", placeholder="Place")


class AskPlaceNode(Targeted, BehaviorNode, bpy.types.Node):
    """A condition on where the character is, what is there, or what can be done there"""

    bl_idname = "PersonaeAskPlace"
    bl_label = "Ask Place"
    bl_width_default = 200
    icon = "QUESTION"
    menu = "Places"
    tint = (0.25, 0.22, 0.15)

    test: EnumProperty(
        name="Test", description="What must hold", options=set(),
        items=(("in", "I Am In", "The character is in a place with this name, type or label", 0),
               ("here", "Is Here", "Something is in the character's place. It becomes what the character noticed", 1),
               ("can", "I Can Do", "The activity belongs to this place, and what it needs is here", 2)))
    mode: when_field()
    invert: BoolProperty(name="Not", description="Go on only if the test does not hold", options=set())
    place: places_field("Place", "A name, type or label. Without one, any place")
    activity: StringProperty(name="Activity", description="A motion, or a lure's name. Without one, anything")
    among: EnumProperty(
        name="Any", description="What is looked for without a target", options=set(),
        items=(("people", "Anyone", "Another person", 0), ("seat", "A Free Seat", "A marked seat with room", 1),
               ("portable", "A Portable Thing", "One that nobody holds", 2), ("door", "A Door", "A marked door", 3)))

    def target_need(self) -> str:
        return "optional"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Condition
        from ...stage.places.questions import CanDo, InPlace, IsHere

        target = lookup.target(self, "optional") if self.test == "here" else None
        question = {"in": InPlace(word=self.place.strip()), "here": IsHere(target=target, among=self.among),
                    "can": CanDo(activity=self.activity.strip())}[self.test]
        return Condition(tree=tree, name=name, test=question, target=target, invert=self.invert, mode=self.mode)

    def summary(self) -> str:
        words = {"in": f"in {self.place or 'a place'}", "can": f"able to {self.activity or 'do something'} here",
                 "here": f"{self.target.name if self.target else self.among} here"}[self.test]
        return f"{'If' if self.mode == 'once' else self.mode.title()} {'not ' * self.invert}{words}"

    def field_rows(self) -> int:
        return 3 + (self.test == "here")

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.row(align=True)
        row.prop(self, "mode", text="")
        row.prop(self, "invert", toggle=True)
        layout.prop(self, "test", text="")
        if self.test == "here":
            layout.prop(self, "target", text="", placeholder="No target: any of these")
            if self.target:
                layout.label(text="Only this one counts")
            else:
                layout.prop(self, "needs_target" if self.needs_target else "among")
        else:
            layout.prop(self, "place" if self.test == "in" else "activity", text="", placeholder="Any")


class DoHereNode(BehaviorNode, bpy.types.Node):
    """Act one of the activities that belong to the place, or the clip of a lure that the character stands in"""

    bl_idname = "PersonaeDoHere"
    bl_label = "Do Here"
    bl_width_default = 200
    icon = "PLAY"
    menu = "Places"
    tint = StepNode.tint

    activity: StringProperty(name="Activity", description="A motion, or a lure's name. Without one, any that fits")
    seconds: FloatProperty(
        name="Duration", description="How long to go on with an activity that has no end of its own, in seconds",
        unit="TIME_ABSOLUTE", default=4, min=0.1, soft_max=60, max=MOST_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...stage.places.steps import DoHere

        return DoHere(tree=tree, name=name, activity=self.activity.strip(), seconds=self.seconds)

    def summary(self) -> str:
        return f"Do here: {self.activity or 'what fits'}"

    def field_rows(self) -> int:
        return 2

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "activity", text="", placeholder="Any activity")
        layout.prop(self, "seconds")


CLASSES = (GoToNode, AskPlaceNode, DoHereNode)
