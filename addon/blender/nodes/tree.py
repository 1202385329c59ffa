"""The node tree and its one kind of socket."""

import bpy
from bpy.props import IntProperty

TREE_TYPE = "PersonaeTree"
TREE_VERSION = 2  # 2: tags, inflictors and reactions, which 1 would overlook


class BehaviorTree(bpy.types.NodeTree):
    """What Personae's characters do, and in what order"""

    bl_idname = TREE_TYPE
    bl_label = "Behavior Tree"
    bl_icon = "ARMATURE_DATA"
    bl_use_group_interface = False

    version: IntProperty(options={"HIDDEN"})  # 0 until it has a node

    def stamp(self) -> None:
        """Blender has no hook for a new tree, so its first node calls this."""
        if self.version == 0:
            self.use_fake_user = True  # or a tree that no character has yet would not be saved
        if self.version < TREE_VERSION:
            self.version = TREE_VERSION

    def make_room(self) -> None:
        """After a node has changed its height."""
        from . import layout  # which needs the nodes, which need this module

        if layout.is_untouched(self):
            layout.tidy(self)


class BehaviorSocket(bpy.types.NodeSocket):
    """Leads from a parent to a child"""

    bl_idname = "PersonaeSocket"
    bl_label = "Behavior"

    def draw(self, _context: bpy.types.Context, layout: bpy.types.UILayout, node: bpy.types.Node, text: str) -> None:
        row = layout.row(align=True)
        row.alignment = "RIGHT" if self.is_output else "LEFT"
        if self.is_output and self.is_linked and self != node.outputs[0]:
            button = row.operator("personae.raise_child", text="", icon="TRIA_UP", emboss=False)
            button.node, button.index = node.name, node.outputs.find(self.name)
        row.label(text=text if self.is_output else self._places() or text)

    def _places(self) -> str:
        """Its number under each parent, since links that run side by side are hard to tell apart."""
        links = [link for link in self.links if link.from_socket.name.isdigit()]
        return ", ".join(f"{link.from_socket.name} of {_heading(link.from_node)}" for link in links)

    @classmethod
    def draw_color_simple(cls) -> tuple[float, float, float, float]:
        return (0.95, 0.72, 0.3, 1.0)


def _heading(node: bpy.types.Node) -> str:
    """A node from a newer version has only its name."""
    return node.label or (node.title() if hasattr(node, "title") else node.name)


def is_behavior_tree(tree: bpy.types.NodeTree | None) -> bool:
    return tree is not None and tree.bl_idname == TREE_TYPE


CLASSES = (BehaviorTree, BehaviorSocket)
