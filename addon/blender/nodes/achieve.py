"""The node that gives a character a goal."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty

from ..events.vocabulary import known_words, tidy
from .base import BehaviorNode
from .fields import MOST_SECONDS, AboutObjects
from .lookup import Lookup

if TYPE_CHECKING:
    from ...mind.tree import Node


class AchieveNode(AboutObjects, BehaviorNode, bpy.types.Node):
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
    patience: FloatProperty(
        name="Patience", description="How long to wait for the world to change while there is no plan, in seconds",
        unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.plans.event import Achieve

        if not tidy(self.words):
            lookup.faults.append("It has no fact. Choose the effect of an event")
        if not math.isfinite(self.patience):
            lookup.faults.append("Its patience is not a number. Type it again")
        lookup.faults += self.losses()
        return Achieve(
            tree=tree, name=name, words=tidy(self.words), is_own=self.is_own, true=not self.invert,
            target=None if self.is_own else lookup.named(self.subject, "subject"),
            partner=lookup.named(self.object, "object"), patience=self.patience)

    def roles(self) -> tuple[str, ...]:
        return ("object",) if self.is_own else ("subject", "object")

    def summary(self) -> str:
        subject = "self" if self.is_own else self.subject and self.subject.name
        words = "not" * self.invert, subject, tidy(self.words) or "…", self.object and self.object.name
        return f"Achieve: {' '.join(filter(None, words))}"

    def field_rows(self) -> int:
        return 4 + len(self.losses())

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.split(factor=0.3, align=True)
        row.prop(self, "invert", toggle=True)
        row.prop(self, "words", text="", placeholder="Fact")
        row = layout.split(factor=0.3, align=True)
        row.prop(self, "is_own", toggle=True)
        if self.is_own:
            row.label(text=" The character itself")
        else:
            row.prop(self, "subject", text="", placeholder="Subject")
        layout.prop(self, "object", text="", placeholder="Object")
        self.draw_losses(layout)
        layout.prop(self, "patience")


CLASSES = (AchieveNode,)
