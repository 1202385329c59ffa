"""A tree as the list of the Steps panel. The chosen step is its active node."""

import bpy

from ..cast import active_character
from ..nodes.branches import SequenceNode
from ..nodes.tree import is_behavior_tree
from ..nodes.wiring import Row, Wiring
from . import outline


def listed(tree: bpy.types.NodeTree) -> list[Row]:
    """The outline without the Sequence at its top, which says nothing that a list doesn't."""
    rows = Wiring(tree).outline()
    if rows and isinstance(rows[0].wire.child, SequenceNode) and not rows[0].wire.child.mute:
        return [Row(row.wire, row.depth - 1) for row in rows[1:]]
    return rows


def choose(node: bpy.types.Node) -> None:
    for other in node.id_data.nodes:
        if other.select != (other == node):
            other.select = other == node
    node.id_data.nodes.active = node


def chosen_step(context: bpy.types.Context) -> bpy.types.Node | None:
    rig = active_character(context)
    if rig is None or not is_behavior_tree(tree := rig.personae.tree):
        return None
    return next((row.wire.child for row in outline.listed(tree) if row.wire.child == tree.nodes.active), None)
