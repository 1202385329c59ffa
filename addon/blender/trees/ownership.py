"""Giving a character a tree, and whether a tree may be edited."""

import bpy

from ...errors import Refusal
from ..guards import check_known
from ..nodes.branches import RootNode
from ..nodes.tree import TREE_TYPE, TREE_VERSION, is_behavior_tree
from .copies import aim_at_copies


def new_tree(rig: bpy.types.Object) -> bpy.types.NodeTree:
    _check_assignable(rig)
    tree = rig.personae.tree = bpy.data.node_groups.new(f"{rig.name} Behavior", TREE_TYPE)
    tree.nodes.new(RootNode.bl_idname)
    return tree


def copy_tree(rig: bpy.types.Object) -> bpy.types.NodeTree:
    """Give the character an editable copy of its tree, for itself alone."""
    _check_assignable(rig)
    tree = rig.personae.tree.copy()
    tree = rig.personae.tree = tree.make_local() if tree.override_library else tree
    tree.name, tree.use_fake_user = f"{rig.name} Behavior", True
    for scene in rig.users_scene[:1]:
        aim_at_copies(tree, scene)
    return tree


def is_linked(tree: bpy.types.NodeTree) -> bool:
    return bool(tree.library or tree.override_library)  # an override can't have its nodes changed either


def check_editable(tree: bpy.types.NodeTree) -> None:
    if not is_behavior_tree(tree):
        raise Refusal(f'"{tree.name}" is not a behavior tree. Choose another in the Steps panel')
    if is_linked(tree):
        raise Refusal(f'Tree "{tree.name}" is linked from another file. Press Make Own Copy, or edit it there')
    check_known(tree.version, TREE_VERSION, f'Tree "{tree.name}" was saved')


def _check_assignable(rig: bpy.types.Object) -> None:
    if rig.library or (rig.override_library and rig.override_library.is_system_override):
        raise Refusal(f'"{rig.name}" is linked from another file. Use Object > Library Override > Make on it first')
