"""Drawn over the node editor: faults, and each node's state on this frame. Coloring nodes would change the file."""

import blf
import bpy
import gpu

from ...addon.blender.cast import active_character
from ...addon.blender.nodes import layout
from ...addon.blender.nodes.tree import is_behavior_tree
from ...addon.mind.story import NodeState
from . import pen

Color = tuple[float, float, float]

FAULT_COLOR = (1.0, 0.22, 0.18)
STATE_COLORS = {NodeState.RUNNING: (1.0, 0.78, 0.1), NodeState.WAITING: (0.3, 0.6, 1.0),
                NodeState.SUCCESS: (0.25, 0.85, 0.35), NodeState.FAILURE: (0.95, 0.3, 0.45),
                NodeState.STOPPED: (0.7, 0.7, 0.7)}
FADE = 1.5  # seconds in which an ended node's color pales
PALEST = 0.3


def colors(context: bpy.types.Context, tree: bpy.types.NodeTree) -> dict[str, tuple[NodeState, float]]:
    """By the node's name: its state for the active character, and how strongly that shows."""
    from ...addon.blender.story import node_states

    return {node: (state, 1.0 if state in (NodeState.RUNNING, NodeState.WAITING) else max(1 - age / FADE, PALEST))
            for (name, node), (state, age) in node_states(active_character(context), context.scene).items()
            if name == tree.name}


def draw() -> None:
    context = bpy.context
    tree = context.space_data.edit_tree
    if not is_behavior_tree(tree):
        return
    states = colors(context, tree) if context.space_data.overlay.show_overlays else {}
    for node in tree.nodes:
        if hasattr(node, "marked_faults") and node.marked_faults():
            _frame(node, FAULT_COLOR, 1.0, "")
        elif node.name in states:
            state, strength = states[node.name]
            _frame(node, STATE_COLORS[state], strength, state.value)


def _frame(node: bpy.types.Node, color: Color, strength: float, word: str) -> None:
    """An outline, which shows from afar. A state also tints the node and is named, for those who see few colors."""
    scale, (x, y) = bpy.context.preferences.system.ui_scale, layout.location(node)
    width, height = node.dimensions
    left, top = (x - 4) * scale, (y + 4) * scale + (height / 2 - 10 * scale if node.hide else 0)
    right, bottom = left + width + 8 * scale, top - height - 8 * scale
    corners = [(left, top, 0), (right, top, 0), (right, bottom, 0), (left, bottom, 0)]
    with pen.blended():
        pen.stroke([corners[(index + 1) // 2 % 4] for index in range(8)], (*color, strength), 2.5 * scale)
        if word:
            pen.fill([corners[index] for index in (0, 1, 2, 0, 2, 3)], (*color, 0.16 * strength))
            _write(word, left, top + 6 * scale, (*color, strength))


def _write(word: str, x: float, y: float, color: tuple[float, ...]) -> None:
    """In the screen's own pixels, since letters that are scaled with the view break up."""
    view = bpy.context.region.view2d
    pixel = view.region_to_view(1, 0)[0] - view.region_to_view(0, 0)[0]
    with gpu.matrix.push_pop():
        gpu.matrix.translate((x, y))
        gpu.matrix.scale((pixel, pixel))
        blf.size(0, max(14 / pixel, 9) * bpy.context.preferences.system.ui_scale)
        blf.color(0, *color)
        blf.position(0, 0, 0, 0)
        blf.draw(0, word)


OVERLAY = (bpy.types.SpaceNodeEditor, "POST_VIEW", draw)
