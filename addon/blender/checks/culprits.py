"""Leads from a listed problem to what it is about."""

import bpy
from bpy.types import Context, NodeTree, PropertyGroup

from ...errors import Refusal
from ..modes import leave_mode
from ..objects import by_full_name


def select_culprit(context: Context, problem: PropertyGroup) -> NodeTree | None:
    """Returns the node's tree if the Steps panel does not list that, as with a subtree."""
    objects, events = context.view_layer.objects, context.scene.personae.events
    culprit = by_full_name(objects, problem.object)
    tree = by_full_name(bpy.data.node_groups, problem.tree)
    node = tree.nodes.get(problem.node) if tree else None
    if not (culprit or node or problem.event in events.all):
        raise Refusal(f'"{problem.object or problem.node or problem.event}" is no longer in this view layer, or has '
                      "another name. Press Check Scene again")
    if problem.event in events.all:
        events.chosen = events.all.find(problem.event)
    if culprit:
        leave_mode(context)
        culprit.hide_set(False)
        for obj in objects:
            obj.select_set(obj == culprit)
        objects.active = culprit
    if tree is None or node is None:
        return None
    for each in tree.nodes:
        each.select = each == node
    tree.nodes.active = node
    return None if culprit and culprit.personae.tree == tree else tree
