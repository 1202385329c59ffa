"""What the node editor gains for behavior trees: the Add menu and header buttons."""

import bpy

from ..addon.blender.nodes import KINDS
from ..addon.blender.nodes.motion import MotionNode
from ..addon.blender.nodes.tree import TREE_TYPE
from .columns import draw_columns


class PERSONAE_MT_add_motion(bpy.types.Menu):
    """Add a node that acts a motion"""

    bl_label = "Motion"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, _context: bpy.types.Context) -> None:
        from ..addon.blender import motions

        self.layout.operator_context = "INVOKE_REGION_WIN"
        for column, motion in draw_columns(self.layout.row(), motions.entries().values()):
            button = column.operator("personae.add_node", text=motion.label, translate=False)
            button.kind, button.motion = MotionNode.bl_idname, motion.name


def draw_add_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if context.space_data.tree_type != TREE_TYPE:
        return
    column = menu.layout
    column.operator_context = "INVOKE_REGION_WIN"
    column.menu("PERSONAE_MT_add_motion", icon=MotionNode.icon)
    for group in sorted({kind.menu for kind in KINDS.values()}):
        column.separator()
        for kind in (kind for kind in KINDS.values() if kind.menu == group):
            if kind is not MotionNode:
                column.operator("personae.add_node", text=kind.bl_label, icon=kind.icon).kind = kind.bl_idname
    column.separator()
    for label in ("Frame", "Reroute"):
        button = column.operator("node.add_node", text=label)
        button.type, button.use_transform = f"Node{label}", True


def draw_header(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if context.space_data.tree_type == TREE_TYPE:
        header.layout.operator("personae.tidy_tree", icon="NODETREE")
        header.layout.operator("personae.bake", icon="ACTION")


CLASSES = (PERSONAE_MT_add_motion,)
MENU_ENTRIES = {bpy.types.NODE_MT_add: draw_add_menu, bpy.types.NODE_HT_header: draw_header}
