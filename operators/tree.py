from functools import partial

import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.blender.cast import require_character
from ..addon.blender.nodes import KINDS, editor, layout
from ..addon.blender.nodes.decorators import ScoreNode
from ..addon.blender.nodes.tree import TREE_TYPE, is_behavior_tree
from ..addon.blender.objects import by_full_name
from ..addon.blender.trees import outline, ownership
from ..addon.errors import Refusal
from .base import GuardedOperator, Operator


class CopyTree(GuardedOperator):
    """Give the active character a copy of its tree, to edit without changing the original"""

    bl_idname = "personae.copy_tree"
    bl_label = "Make Own Copy"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        _character_tree(context)

    def run(self, context: bpy.types.Context) -> None:
        ownership.copy_tree(require_character(context))


class OpenTree(GuardedOperator):
    """Show the tree in a node editor, beside the viewport unless one is open"""

    bl_idname = "personae.open_tree"
    bl_label = "Open in Editor"
    bl_options = {"INTERNAL"}

    tree: StringProperty(name="Tree", description="Without a name, the active character's", options={"SKIP_SAVE"})

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if context.area is None:
            raise Refusal("There is no window to open an editor in. Press it in the sidebar")

    def run(self, context: bpy.types.Context) -> None:
        tree = by_full_name(bpy.data.node_groups, self.tree) or _character_tree(context)
        if context.area.ui_type == TREE_TYPE:
            context.space_data.path.append(tree)  # the header's arrow leads back
            area = context.area
        else:
            area = next(editor.editors(context.window), None) or _split_off_editor(context)
            editor.show(area, tree)
        bpy.app.timers.register(partial(_view_all, area.as_pointer()), first_interval=0.1)


class EditorOperator(GuardedOperator):
    """Changes the tree that the node editor shows."""

    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        tree = getattr(context.space_data, "edit_tree", None)
        if not is_behavior_tree(tree):
            raise Refusal("No behavior tree is open. Choose one in the header, or press New")
        ownership.check_editable(tree)


class AddNode(EditorOperator):
    """Add a node to the tree"""

    bl_idname = "personae.add_node"
    bl_label = "Add Node"

    kind: StringProperty(name="Kind", description="The node's type")
    motion: StringProperty(name="Motion", description="For a motion node, its motion", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender.motions import motions

        if motion := motions.entries().get(properties.motion):
            return motion.description
        return KINDS.get(properties.kind, cls).__doc__ or ""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.region.type == "WINDOW":
            context.space_data.cursor_location_from_region(event.mouse_region_x, event.mouse_region_y)
        result = self.execute(context)
        if "FINISHED" in result:
            bpy.ops.node.translate_attach_remove_on_cancel("INVOKE_DEFAULT")
        return result

    def run(self, context: bpy.types.Context) -> None:
        if self.kind not in KINDS:
            raise Refusal(f'There is no kind of node "{self.kind}". Choose one of: {", ".join(KINDS)}')
        node = context.space_data.edit_tree.nodes.new(self.kind)
        node.location = context.space_data.cursor_location
        if self.motion:
            node.motion = self.motion
        outline.choose(node)


class RaiseChild(EditorOperator):
    """Swap this child with the one above, so that it comes earlier"""

    bl_idname = "personae.raise_child"
    bl_label = "Move Earlier"

    node: StringProperty(name="Node", description="The parent's name")
    index: IntProperty(name="Index", description="Which of its sockets, from zero", min=1, default=1)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        parent = context.space_data.edit_tree.nodes.get(self.node)
        if parent is None or self.index >= len(parent.outputs):
            raise Refusal(f'"{self.node}" has no such child. Use the arrow beside its socket')
        steps.move_child(parent, self.index, self.index - 1)


class TidyTree(EditorOperator):
    """Lay the nodes out from left to right, with children from top to bottom in their order"""

    bl_idname = "personae.tidy_tree"
    bl_label = "Tidy"

    def run(self, context: bpy.types.Context) -> None:
        layout.tidy(context.space_data.edit_tree)


class EditTerms(Operator):
    """Add a term to the score, or remove this one"""

    bl_idname = "personae.edit_terms"
    bl_label = "Add or Remove a Term"
    bl_options = {"UNDO", "INTERNAL"}

    tree: StringProperty(name="Tree", description="The tree's name")
    node: StringProperty(name="Node", description="The Score's name")
    remove: IntProperty(name="Remove", description="Which term, from zero. Below zero one is added", default=-1)

    def run(self, context: bpy.types.Context) -> None:
        tree = by_full_name(bpy.data.node_groups, self.tree)
        node = tree.nodes.get(self.node) if tree else None
        if not isinstance(node, ScoreNode) or self.remove >= len(node.terms):
            raise Refusal(f'"{self.node}" in tree "{self.tree}" is no Score with such a term. Use the buttons on one')
        ownership.check_editable(node.id_data)
        if self.remove < 0:
            node.terms.add()
        else:
            node.terms.remove(self.remove)
        node.id_data.make_room()


def _character_tree(context: bpy.types.Context) -> bpy.types.NodeTree:
    rig = require_character(context)
    if rig.personae.tree is None:
        raise Refusal(f'"{rig.name}" has no tree. Press Add Step, or choose one')
    return rig.personae.tree


def _split_off_editor(context: bpy.types.Context) -> bpy.types.Area:
    before = set(context.screen.areas)
    bpy.ops.screen.area_split(direction="VERTICAL", factor=0.45)
    area = next((area for area in context.screen.areas if area not in before), None)
    if area is None:
        raise Refusal("The viewport can't be split here. Turn another editor into a Behavior Tree editor")
    area.ui_type = TREE_TYPE
    area.spaces.active.show_region_ui = False
    return area


def _view_all(pointer: int) -> None:
    """From a timer, because nodes have no size until they have been drawn."""
    for window in bpy.context.window_manager.windows:
        for area in editor.editors(window):
            if area.as_pointer() == pointer and area.spaces.active.edit_tree:
                region = next(region for region in area.regions if region.type == "WINDOW")
                with bpy.context.temp_override(window=window, area=area, region=region):
                    bpy.ops.node.view_all()
                    for _notch in range(4):  # it leaves a third of the editor empty
                        bpy.ops.view2d.zoom_in()


CLASSES = (CopyTree, OpenTree, AddNode, RaiseChild, TidyTree, EditTerms)
