
import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.blender.cast import require_character
from ..addon.blender.nodes import KINDS, editor, layout
from ..addon.blender.nodes.decorators import ScoreNode
from ..addon.blender.nodes.tree import is_behavior_tree
from ..addon.blender.objects import by_full_name
from ..addon.blender.trees import outline, ownership
from ..addon.errors import Refusal
from .base import GuardedOperator, Operator


class PERSONAE_OT_copy_tree(GuardedOperator):
    """Give the active character a copy of its tree, to edit without changing the original"""

    bl_idname = "personae.copy_tree"
    bl_label = "Make Own Copy"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        _character_tree(context)

    def run(self, context: bpy.types.Context) -> None:
        ownership.copy_tree(require_character(context))


class PERSONAE_OT_open_tree(GuardedOperator):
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
        editor.open_tree(context, tree)


class EditorOperator(GuardedOperator):
    """Changes the tree that the node editor shows."""

    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        tree = getattr(context.space_data, "edit_tree", None)
        if not is_behavior_tree(tree):
            raise Refusal("No behavior tree is open. Choose one in the header, or press New")
        ownership.check_editable(tree)


class PERSONAE_OT_add_node(EditorOperator):
    """Add a node to the tree"""

    bl_idname = "personae.add_node"
    bl_label = "Add Node"

    kind: StringProperty(name="Kind", description="The node's type")
    motion: StringProperty(name="Motion", description="For a motion node, its motion", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender import motions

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


class PERSONAE_OT_raise_child(EditorOperator):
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


class PERSONAE_OT_tidy_tree(EditorOperator):
    """Lay the nodes out from left to right, with children from top to bottom in their order"""

    bl_idname = "personae.tidy_tree"
    bl_label = "Tidy"

    def run(self, context: bpy.types.Context) -> None:
        layout.tidy(context.space_data.edit_tree)


class PERSONAE_OT_edit_terms(Operator):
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


CLASSES = (PERSONAE_OT_copy_tree, PERSONAE_OT_open_tree, PERSONAE_OT_add_node, PERSONAE_OT_raise_child,
           PERSONAE_OT_tidy_tree, PERSONAE_OT_edit_terms)
