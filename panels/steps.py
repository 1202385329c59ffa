"""The Steps panel: the active character's tree as a list."""

from typing import TYPE_CHECKING

import bpy

from ..addon.blender.cast import active_character, cast, require_character
from ..addon.blender.nodes.base import BehaviorNode
from ..addon.blender.nodes.leaves import StepNode
from ..addon.blender.nodes.tree import is_behavior_tree
from ..addon.blender.trees import outline, ownership
from ..addon.blender.trees.outline import chosen_step
from .base import SidebarPanel, fault, paragraph

if TYPE_CHECKING:
    from ..addon.blender.read.tree import TreeSurvey

# A list's filter can hand each row 16 bits.
DEEPEST, FAULTY, SKIPPED = 0b111, 1 << 3, 1 << 4


class PERSONAE_PT_steps(SidebarPanel):
    bl_label = "Steps"
    bl_description = "What the active character does, in order"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        if active_character(context) is None:
            paragraph(self.layout, context, "Select a character to say what it does")
            return
        from ..addon.blender.read.tree import TreeSurvey

        layout, settings = self.layout, require_character(context).personae
        tree = settings.tree if is_behavior_tree(settings.tree) else None
        row = layout.row(align=True)
        row.prop(settings, "tree", text="", placeholder="No tree yet")
        if tree:
            row.operator("personae.open_tree", text="", icon="NODETREE")
            _draw_ownership(layout, tree)
        row = layout.row(align=True)
        row.menu("PERSONAE_MT_add_step", icon="ADD")
        row.menu("PERSONAE_MT_ready_tree")
        if tree and outline.listed(tree):
            _draw_list(context, layout, tree)
        else:
            paragraph(layout, context, "Press Add Step. For a target, select that, then Shift-click the character")
        if tree:
            _draw_chosen(context, layout, TreeSurvey(tree, context.scene))


class PERSONAE_PT_step_settings(SidebarPanel):
    """Closed at first, so that Bake stays in sight."""

    bl_parent_id = "PERSONAE_PT_steps"
    bl_label = "Settings and Pins"
    bl_description = "The chosen step's speed and other settings, and when it starts and ends"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return isinstance(chosen_step(context), StepNode)

    def draw(self, context: bpy.types.Context) -> None:
        if node := chosen_step(context):
            node.draw_folded(context, _editable(self.layout, node, context))


class PERSONAE_PT_step_factors(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_steps"
    bl_label = "Who, Trigger and Aim"
    bl_description = "Who acts the chosen step, the messages that it waits for, and those that its success releases"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return isinstance(chosen_step(context), BehaviorNode)

    def draw(self, context: bpy.types.Context) -> None:
        if node := chosen_step(context):
            node.draw_factors(_editable(self.layout, node, context))


def _editable(layout: bpy.types.UILayout, node: bpy.types.Node, context: bpy.types.Context) -> bpy.types.UILayout:
    if is_linked := ownership.is_linked(node.id_data):
        paragraph(layout, context, "The tree is linked. Press Make Own Copy to edit it", "LINKED")
    column = layout.column()
    column.enabled = not is_linked
    return column


def _draw_ownership(layout: bpy.types.UILayout, tree: bpy.types.NodeTree) -> None:
    sharers = len({rig for scene in bpy.data.scenes for rig in cast(scene) if rig.personae.tree == tree})
    if ownership.is_linked(tree):
        layout.label(text="Linked, so read-only", icon="LINKED")
    elif sharers > 1:
        layout.label(text=f"Shared by {sharers} characters", icon="COMMUNITY")
    else:
        return
    layout.operator("personae.copy_tree", icon="DUPLICATE")


def _draw_list(context: bpy.types.Context, layout: bpy.types.UILayout, tree: bpy.types.NodeTree) -> None:
    row = layout.row()
    row.template_list("PERSONAE_UL_steps", "", tree, "nodes", context.window_manager, "personae_step",
                      rows=3, maxrows=8)
    buttons = row.column(align=True)
    buttons.operator("personae.remove_step", text="", icon="REMOVE")
    buttons.separator()
    buttons.operator("personae.move_step", text="", icon="TRIA_UP").direction = "up"
    buttons.operator("personae.move_step", text="", icon="TRIA_DOWN").direction = "down"


def _draw_chosen(context: bpy.types.Context, layout: bpy.types.UILayout, survey: "TreeSurvey") -> None:
    node = chosen_step(context)
    faults = survey.marks().get(node.name, []) if node else []
    for text in faults or filter(None, [survey.refusal]):
        fault(layout, context, text)
    if isinstance(node, BehaviorNode):
        column = layout.column()
        column.enabled = not ownership.is_linked(node.id_data)
        node.draw_fields(context, column)


class PERSONAE_UL_steps(bpy.types.UIList):

    def filter_items(self, context: bpy.types.Context, tree: bpy.types.NodeTree, _name: str) -> tuple[list, list]:
        from ..addon.blender.read.tree import TreeSurvey

        marks = TreeSurvey(tree, context.scene).marks()
        flags: dict[bpy.types.Node, int] = {}
        for row in outline.listed(tree):
            wire = row.wire
            is_skipped = wire.muted or wire.child.mute or wire.parent.mute or flags.get(wire.parent, 0) & SKIPPED
            state = SKIPPED if is_skipped else FAULTY if wire.child.name in marks else 0
            flags[wire.child] = self.bitflag_filter_item | min(row.depth, DEEPEST) | state
        places = {node: place for place, node in enumerate(dict.fromkeys([*flags, *tree.nodes]))}
        return [flags.get(node, 0) for node in tree.nodes], [places[node] for node in tree.nodes]

    def draw_item(
        self, _context: bpy.types.Context, layout: bpy.types.UILayout, _tree: bpy.types.NodeTree, node: bpy.types.Node,
        _icon: int, _owner: bpy.types.WindowManager, _name: str, _index: int, flags: int,
    ) -> None:
        row = layout.row(align=True)
        for _level in range(flags & DEEPEST):
            row.separator(factor=1.5)
        words = row.row()
        words.active, words.alert = not flags & SKIPPED, bool(flags & FAULTY)
        summary, icon = (node.title(), node.icon) if isinstance(node, BehaviorNode) else (node.name, "ERROR")
        words.label(text=node.label or summary, icon="ERROR" if flags & FAULTY else icon, translate=False)
        if isinstance(node, StepNode) and node.pins_in_words():
            row.label(icon="PINNED")
        row.prop(node, "mute", text="", icon="CHECKBOX_DEHLT" if node.mute else "CHECKBOX_HLT", emboss=False)

    def draw_filter(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.label(text="In running order")  # instead of sorting buttons, which would hide it


CLASSES = (PERSONAE_PT_steps, PERSONAE_PT_step_settings, PERSONAE_PT_step_factors, PERSONAE_UL_steps)
