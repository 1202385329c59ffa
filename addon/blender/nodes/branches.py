"""The nodes that decide how their children run."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

from ..wording import counted
from .base import BehaviorNode
from .lookup import Lookup
from .tree import is_behavior_tree

if TYPE_CHECKING:
    from ...mind.tree import Node


class RootNode(BehaviorNode, bpy.types.Node):
    """Where the tree starts. A tree has one"""

    bl_idname = "PersonaeRoot"
    bl_label = "Root"
    bl_width_default = 150
    icon = "PLAY"
    menu = "branches"
    has_parent = False
    takes = "one"

    directs: BoolProperty(
        name="Direct the Cast", options=set(),
        description="Run the tree once, however many characters have it, and let each node's Who say who acts. "
                    "Otherwise each of them runs it for itself")

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Cast, Sequence

        return (Cast if self.directs else Sequence)(tree=tree, name=name)

    def field_rows(self) -> int:
        return 1

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "directs")


class SequenceNode(BehaviorNode, bpy.types.Node):
    """Run the children one after another, and stop if one fails"""

    bl_idname = "PersonaeSequence"
    bl_label = "Sequence"
    icon = "LINENUMBERS_ON"
    menu = "branches"
    takes = "many"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Sequence

        return Sequence(tree=tree, name=name)


class SelectorNode(BehaviorNode, bpy.types.Node):
    """Run at most one child: the first whose leading Condition holds, or that has none. Fail if none can run"""

    bl_idname = "PersonaeSelector"
    bl_label = "Selector"
    icon = "OUTLINER"
    menu = "branches"
    takes = "many"

    fall_back: BoolProperty(name="Fall Back", description="Try the next child if the chosen one fails", options=set())
    mode: EnumProperty(
        name="Choose", description="The order in which the children are tried", options=set(),
        items=(("priority", "By Priority", "From the top down", 0),
               ("chance", "By Chance", "In proportion to their Scores. A child that is no Score counts 1", 1),
               ("utility", "By Utility", "The highest Score first. A child that is no Score counts 0", 2)))
    reactive: BoolProperty(
        name="Reactive", options=set(),
        description="Keep watching: a better child takes over as soon as its leading Conditions come to hold")
    whim: FloatProperty(
        name="Whim", description="How much chance adds to each score or takes from it: the standard deviation",
        default=0.1, min=0, soft_max=1, max=1e6, step=1, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Selector

        return Selector(tree=tree, name=name, fall_back=self.fall_back, mode=self.mode, whim=self.whim,
                        reactive=self.reactive and self.mode != "chance")

    def summary(self) -> str:
        return "Selector" if self.mode == "priority" else f"Select by {self.mode}"

    def field_rows(self) -> int:
        return {"chance": 2, "priority": 3, "utility": 4}[self.mode]

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "mode", text="")
        if self.mode == "utility":
            layout.prop(self, "whim")
        if self.mode != "chance":
            layout.prop(self, "reactive")
        layout.prop(self, "fall_back")


class InterruptNode(BehaviorNode, bpy.types.Node):
    """Run the last child. Each other one interrupts it when its leading Conditions come to hold, and then it resumes"""

    bl_idname = "PersonaeInterrupt"
    bl_label = "Interrupt"
    icon = "PAUSE"
    menu = "branches"
    takes = "many"

    keeps_watch: BoolProperty(
        name="Keep Watching", options=set(),
        description="Go on watching after the last child has ended, until the scene ends or a later step is pinned")

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Selector

        return Selector(tree=tree, name=name, reactive=True, resumes=True, keeps_watch=self.keeps_watch)

    def field_rows(self) -> int:
        return 1

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "keeps_watch")


class RepeatNode(BehaviorNode, bpy.types.Node):
    """Run all the children in turn, again and again, and stop if one fails"""

    bl_idname = "PersonaeRepeat"
    bl_label = "Repeat"
    icon = "FILE_REFRESH"
    menu = "branches"
    takes = "many"

    times: IntProperty(
        name="Times", description="How many rounds to run, unless it runs for ever", default=2, min=1, soft_max=100,
        options=set())
    forever: BoolProperty(
        name="For Ever", description="Go on until the scene ends, or a later step is pinned to start", options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Repeat

        return Repeat(tree=tree, name=name, times=None if self.forever else self.times)

    def summary(self) -> str:
        return "Repeat for ever" if self.forever else f"Repeat {counted(self.times, 'time')}"

    def field_rows(self) -> int:
        return 2

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.row()
        row.active = not self.forever
        row.prop(self, "times")
        layout.prop(self, "forever")


class ParallelNode(BehaviorNode, bpy.types.Node):
    """Start all the children together. Only one of them can use the legs"""

    bl_idname = "PersonaeParallel"
    bl_label = "Parallel"
    icon = "ALIGN_JUSTIFY"
    menu = "branches"
    takes = "many"

    until: EnumProperty(
        name="Until", description="When it ends", options=set(),
        items=(("all", "Until All End", "Go on until every child has ended", 0),
               ("first", "Until One Ends", "Stop the others when the first child ends", 1)))

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Parallel

        return Parallel(tree=tree, name=name, until=self.until)

    def field_rows(self) -> int:
        return 1

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "until", text="")


class SubtreeNode(BehaviorNode, bpy.types.Node):
    """Run another tree, so that a routine is built once and used in many places"""

    bl_idname = "PersonaeSubtree"
    bl_label = "Subtree"
    bl_width_default = 200
    icon = "NODETREE"
    menu = "branches"

    def _fits(self, tree: bpy.types.NodeTree) -> bool:
        return is_behavior_tree(tree) and tree != self.id_data

    tree: PointerProperty(name="Tree", description="The tree to run", type=bpy.types.NodeTree, poll=_fits)

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Sequence

        if not is_behavior_tree(self.tree):
            lookup.faults.append("It has no tree. Choose one")
        return Sequence(tree=tree, name=name)

    def summary(self) -> str:
        return f"Subtree: {self.tree.name}" if self.tree else "Subtree"

    def field_rows(self) -> int:
        return 1

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        row = layout.row(align=True)
        row.prop(self, "tree", text="")
        if self.tree:
            row.operator("personae.open_tree", text="", icon="NODETREE").tree = self.tree.name_full


CLASSES = (RootNode, SequenceNode, SelectorNode, InterruptNode, RepeatNode, ParallelNode, SubtreeNode)
