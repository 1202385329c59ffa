"""Builds nodes from plain data, for ready trees and examples.

A spec is `{"node": kind, field: value, ..., "children": [spec, ...]}`. The kind is a motion, or a node's bl_idname
without "Personae". A field that points at an object also takes a tag's fields, as a dict. Lengths are metres.
"""

from collections.abc import Mapping
from typing import Any

import bpy

from ..nodes import KINDS, layout
from ..nodes.branches import RootNode
from ..nodes.motion import MotionNode
from ..nodes.tree import TREE_TYPE
from ..units import LENGTHS, metre_in

Spec = Mapping[str, Any]


def grow(name: str, spec: Spec, directs: bool = False) -> bpy.types.NodeTree:
    """A new tree, laid out. One that `directs` is run once, however many characters have it."""
    tree = bpy.data.node_groups.new(name, TREE_TYPE)
    root = tree.nodes.new(RootNode.bl_idname)
    root.directs = directs
    graft(root, spec)
    layout.tidy(tree)
    return tree


def graft(parent: bpy.types.Node, spec: Spec) -> bpy.types.Node:
    """Adds it as the last child."""
    tree, fields = parent.id_data, dict(spec)
    kind, children = fields.pop("node"), fields.pop("children", ())
    if f"Personae{kind}" in KINDS:
        node = tree.nodes.new(f"Personae{kind}")
    else:
        node, fields = tree.nodes.new(MotionNode.bl_idname), {"motion": kind, **fields}
    _fill(node, {"select": False, **fields})
    tree.links.new(parent.outputs[-1], node.inputs[0])
    for child in children:
        graft(node, child)
    return node


def _fill(owner: bpy.types.bpy_struct, fields: Spec) -> None:
    for name, value in fields.items():
        field = owner.bl_rna.properties[name]
        if isinstance(value, Mapping):
            _fill(getattr(owner, f"{name}_tag", None) or getattr(owner, name), value)
        elif field.type == "COLLECTION":
            for each in value:
                _fill(getattr(owner, name).add(), each)
        else:
            setattr(owner, name, value * metre_in(bpy.context.scene) if field.unit in LENGTHS else value)
