"""The node that gives a character a goal."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty

from ..events.vocabulary import known_words
from .base import BehaviorNode
from .fields import Lookup
from .leaves import MAX_SECONDS

if TYPE_CHECKING:
    from ...mind.tree import Node


class AchieveNode(BehaviorNode, bpy.types.Node):
    """Make a fact hold. The character plans which of the scene's events lead to it, and acts them"""

    bl_idname = "PersonaeAchieve"
    bl_label = "Achieve"
    bl_width_default = 200
    icon = "TRACKER"
    tint = (0.15, 0.22, 0.19)

    words: StringProperty(
        name="Fact", description="The words of an event's effect",
        search=lambda _node, context, _text: known_words(context.scene), search_options={"SORT", "SUGGESTION"})
    invert: BoolProperty(name="Not", description="Make the fact false", options=set())
    is_own: BoolProperty(name="Self", description="The fact is about the character itself", options=set())
    subject: PointerProperty(
        name="Subject", description="Who or what the fact is about. Without one, it is about the world",
        type=bpy.types.Object, poll=lambda _node, obj: bool(obj.users_scene))
    object: PointerProperty(
        name="Object", description="The second one that the fact is about, if any", type=bpy.types.Object,
        poll=lambda _node, obj: bool(obj.users_scene))
    patience: FloatProperty(
        name="Patience", description="How long to wait for the world to change while there is no plan, in seconds",
        unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MAX_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.plans.event import Achieve
        from ..events.vocabulary import tidy

        if not tidy(self.words):
            lookup.faults.append("It has no fact. Choose the effect of an event")
        if not math.isfinite(self.patience):
            lookup.faults.append("Its patience is not a number. Type it again")
        return Achieve(
            tree=tree, name=name, words=tidy(self.words), is_own=self.is_own, true=not self.invert,
            target=None if self.is_own else lookup.named(self.subject, "subject"),
            partner=lookup.named(self.object, "object"), patience=self.patience)

    def summary(self) -> str:
        from ..events.vocabulary import tidy

        subject = "self" if self.is_own else self.subject and self.subject.name
        words = "not" * self.invert, subject, tidy(self.words) or "…", self.object and self.object.name
        return f"Achieve: {' '.join(filter(None, words))}"

    def field_rows(self) -> int:
        return 4

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.split(factor=0.3, align=True)
        row.prop(self, "invert", toggle=True)
        row.prop(self, "words", text="", placeholder="Fact")
        row = layout.split(factor=0.3, align=True)
        row.prop(self, "is_own", toggle=True)
        row = row.row(align=True)
        row.enabled = not self.is_own
        row.prop(self, "subject", text="", placeholder="Subject")
        layout.prop(self, "object", text="", placeholder="Object")
        layout.prop(self, "patience")


CLASSES = (AchieveNode,)
