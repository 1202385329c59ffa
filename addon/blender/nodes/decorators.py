"""The nodes that run their children in turn, and change when they run or what comes of it."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty

from .base import BehaviorNode
from .fields import MOST_SECONDS
from .lookup import Lookup
from .tag import FEELINGS, Among

if TYPE_CHECKING:
    from ...mind.tree import Node


class DecoratorNode(BehaviorNode):
    bl_width_default = 180
    menu = "decorators"
    tint = (0.22, 0.18, 0.26)
    takes = "many"
    shown: tuple[str, ...] = ()  # its fields

    def field_rows(self) -> int:
        return len(self.shown)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        for name in self.shown:
            layout.prop(self, name, **({"text": ""} if self.bl_rna.properties[name].type == "ENUM" else {}))


def _seconds(description: str) -> FloatProperty:
    return FloatProperty(name="Duration", description=description, unit="TIME_ABSOLUTE", default=5, min=0, soft_max=60,
                         max=MOST_SECONDS, step=10, options=set())


class TimeoutNode(DecoratorNode, bpy.types.Node):
    """Run the children in turn, and stop them when the time is up"""

    bl_idname = "PersonaeTimeout"
    bl_label = "Timeout"
    icon = "PREVIEW_RANGE"
    shown = ("seconds", "succeeds")

    seconds: _seconds("How long they may take, in seconds. Time spent interrupted does not count")
    succeeds: BoolProperty(name="Then Succeed", description="Succeed, not fail, when the time is up", options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.decorators import Timeout

        return Timeout(tree=tree, name=name, seconds=self.seconds, succeeds=self.succeeds)

    def summary(self) -> str:
        return f"For {self.seconds:.3g} s at most"


class CooldownNode(DecoratorNode, bpy.types.Node):
    """Run the children in turn, and for a while after that fail at once, as a Condition does"""

    bl_idname = "PersonaeCooldown"
    bl_label = "Cooldown"
    icon = "FREEZE"
    shown = ("seconds",)

    seconds: _seconds("Seconds from the children's end until they may run again")

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.decorators import Cooldown

        return Cooldown(tree=tree, name=name, seconds=self.seconds)

    def summary(self) -> str:
        return f"Cooldown {self.seconds:.3g} s"


class InvertNode(DecoratorNode, bpy.types.Node):
    """Run the children in turn, and swap success and failure, or end the same way whatever happens"""

    bl_idname = "PersonaeInvert"
    bl_label = "Invert"
    icon = "ARROW_LEFTRIGHT"
    shown = ("result",)

    result: EnumProperty(
        name="Result", description="How it ends", options=set(),
        items=(("invert", "Invert", "Succeed if a child fails, and fail if none does", 0),
               ("succeed", "Always Succeed", "Go on even if a child fails", 1),
               ("fail", "Always Fail", "Fail even if all succeed", 2)))

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.decorators import Invert

        return Invert(tree=tree, name=name, result=self.result)

    def summary(self) -> str:
        return "Invert" if self.result == "invert" else f"Always {self.result}"


class ForEachNode(Among, DecoratorNode, bpy.types.Node):
    """Run the children once for each of several, which is then the tag Current Item. Fail if they fail for all"""

    bl_idname = "PersonaeForEach"
    bl_label = "For Each"
    icon = "OUTLINER_COLLECTION"
    shown = ("order",)

    order: EnumProperty(
        name="Order", description="Which comes next", options=set(),
        items=(("name", "By Name", "In the order of their names", 0),
               ("nearest", "Nearest First", "The nearest of those that are left", 1),
               ("random", "By Chance", "Any of those that are left", 2)))

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.decorators import ForEach
        from ...mind.tags import Tag

        return ForEach(tree=tree, name=name, items=Tag("random", self.among, lookup.members(self)), order=self.order)

    def summary(self) -> str:
        if self.among == "collection":
            return f"For each of {self.collection.name if self.collection else '…'}"
        return f"For each {'person' if self.among == 'people' else self.among}"

    def field_rows(self) -> int:
        return 1 + self.among_rows()

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_among(layout.column(align=True))
        super().draw_fields(context, layout)


class TermSettings(bpy.types.PropertyGroup):
    source: EnumProperty(
        name="Source", description="What adds to the score", options=set(),
        items=(*FEELINGS, ("memory", "Memory", "A number that the character remembers", 30),
               ("shared", "Shared Memory", "A number that all remember", 31)))
    key: StringProperty(name="Name", description="The remembered number")
    weight: FloatProperty(
        name="Weight", description="What it is multiplied by. Below zero it speaks against this choice", default=1,
        soft_min=-3, soft_max=3, min=-1e6, max=1e6, step=10, options=set())

    @property
    def is_remembered(self) -> bool:
        return self.source in ("memory", "shared")


class ScoreNode(DecoratorNode, bpy.types.Node):
    """One choice of a Selector, with its weight or utility: the base, plus each feeling times its weight"""

    bl_idname = "PersonaeScore"
    bl_label = "Score"
    bl_width_default = 230
    icon = "SORTSIZE"
    shown = ("base",)

    base: FloatProperty(
        name="Base", description="The score before the terms are added", default=1, soft_min=-2, soft_max=10, min=-1e6,
        max=1e6, step=10, options=set())
    terms: CollectionProperty(name="Terms", description="What adds to the score", type=TermSettings)

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.selector import Score, Term

        return Score(tree=tree, name=name, base=self.base, terms=tuple(
            Term(term.source, term.weight, lookup.word(term.key, "name for a term") if term.is_remembered else "")
            for term in self.terms))

    def summary(self) -> str:
        terms = (f"{'-' if term.weight < 0 else '+'} {term.key if term.is_remembered else term.source}"
                 for term in self.terms)
        return " ".join((f"Score {self.base:.3g}", *terms))

    def field_rows(self) -> int:
        return 1 + sum(1 + term.is_remembered for term in self.terms)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.row(align=True)
        row.prop(self, "base")
        self._button(row, "ADD", -1)
        for index, term in enumerate(self.terms):
            row = layout.row(align=True)
            split = row.split(factor=0.68, align=True)
            split.prop(term, "source", text="")
            split.prop(term, "weight", text="")
            self._button(row, "X", index)
            if term.is_remembered:
                layout.prop(term, "key", text="", placeholder="Name")

    def _button(self, row: bpy.types.UILayout, icon: str, remove: int) -> None:
        button = row.operator("personae.edit_terms", text="", icon=icon)
        button.tree, button.node, button.remove = self.id_data.name_full, self.name, remove


CLASSES = (TermSettings, ScoreNode, TimeoutNode, CooldownNode, InvertNode, ForEachNode)
