"""A tree as the list of the Steps panel. The chosen step is its active node."""

import bpy
from bpy.types import NodeTree, Object

from ..cast import active_character
from ..nodes.branches import SequenceNode, SubtreeNode
from ..nodes.goal import GoalNode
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


def goal_node(rig: Object) -> GoalNode | None:
    """The chosen step if that is a Goal, or else the first in the character's tree and its subtrees."""
    trees: list[NodeTree] = [rig.personae.tree] if is_behavior_tree(rig.personae.tree) else []
    for tree in trees:  # grows on the way
        for node in sorted(tree.nodes, key=lambda each: (each != tree.nodes.active, each.mute)):
            if isinstance(node, GoalNode):
                return node
            if isinstance(node, SubtreeNode) and is_behavior_tree(node.tree) and node.tree not in trees:
                trees.append(node.tree)
    return None
