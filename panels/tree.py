"""What the node editor gains for behavior trees: the Add menu, a header button and outlines round faulty nodes."""

import bpy

from ..addon.blender import motions
from ..addon.blender.nodes import KINDS, layout, leaves
from ..addon.blender.nodes.tree import TREE_TYPE, is_behavior_tree
from .motion_menus import draw_columns

FAULT_COLOR = (1.0, 0.22, 0.18, 1.0)

_handlers: list[object] = []


class AddMotionMenu(bpy.types.Menu):
    """Add a node that acts a motion"""

    bl_idname = "PERSONAE_MT_add_motion"
    bl_label = "Motion"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for column, motion in draw_columns(self.layout.row(), motions.entries().values()):
            button = column.operator("personae.add_node", text=motion.label, translate=False)
            button.kind, button.motion = leaves.MotionNode.bl_idname, motion.name


def draw_add_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if context.space_data.tree_type != TREE_TYPE:
        return
    column = menu.layout
    column.operator_context = "INVOKE_REGION_WIN"
    column.menu(AddMotionMenu.bl_idname, icon=leaves.MotionNode.icon)
    for group in sorted({kind.menu for kind in KINDS.values()}):
        column.separator()
        for kind in (kind for kind in KINDS.values() if kind.menu == group):
            if kind is not leaves.MotionNode:
                column.operator("personae.add_node", text=kind.bl_label, icon=kind.icon).kind = kind.bl_idname
    column.separator()
    for label in ("Frame", "Reroute"):
        button = column.operator("node.add_node", text=label)
        button.type, button.use_transform = f"Node{label}", True


def draw_header(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if context.space_data.tree_type == TREE_TYPE:
        header.layout.operator("personae.tidy_tree", icon="NODETREE")


def draw_outlines() -> None:
    """They show from afar, where a mark's words don't. Colouring the node instead would change the file."""
    tree = bpy.context.space_data.edit_tree
    if not is_behavior_tree(tree):
        return
    import gpu  # only a window has it
    from gpu_extras.batch import batch_for_shader

    scale, lines = bpy.context.preferences.system.ui_scale, []
    for node in tree.nodes:
        if hasattr(node, "marked_faults") and node.marked_faults() and not node.hide:
            x, y = layout.location(node)
            left, top = (x - 4) * scale, (y + 4) * scale
            right, bottom = left + node.dimensions.x + 8 * scale, top - node.dimensions.y - 8 * scale
            corners = [(left, top, 0), (right, top, 0), (right, bottom, 0), (left, bottom, 0)]
            lines += [corners[(index + 1) // 2 % 4] for index in range(8)]
    if lines:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 2.5 * scale)
        shader.uniform_float("color", FAULT_COLOR)
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "LINES", {"pos": lines}).draw(shader)
        gpu.state.blend_set("NONE")


CLASSES = (AddMotionMenu,)


def register() -> None:
    bpy.types.NODE_MT_add.append(draw_add_menu)
    bpy.types.NODE_HT_header.append(draw_header)
    _handlers.append(bpy.types.SpaceNodeEditor.draw_handler_add(draw_outlines, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceNodeEditor.draw_handler_remove(_handlers.pop(), "WINDOW")
    bpy.types.NODE_HT_header.remove(draw_header)
    bpy.types.NODE_MT_add.remove(draw_add_menu)
