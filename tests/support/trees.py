"""Short ways to build node trees by hand."""

import itertools

import bpy

from personae.addon.blender.nodes import layout
from personae.addon.blender.nodes.wiring import Wiring


def new_object(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def bare_character(name="Ada"):
    """Enough of a character to have a tree. It has no bones."""
    rig = new_object(name, bpy.data.armatures.new(name))
    rig.personae.version = 1
    bpy.context.view_layer.objects.active = rig
    return rig


def new_tree(name="Tree"):
    """Its Root. The tree is the Root's `id_data`."""
    return bpy.data.node_groups.new(name, "PersonaeTree").nodes.new("PersonaeRoot")


def link(parent, child):
    return parent.id_data.links.new(parent.outputs[-1], child.inputs[0])


def add(parent, kind, **fields):
    """`kind` is a kind of node, such as "Sequence", or a motion, such as "walk"."""
    if kind.islower():
        kind, fields = "Motion", {"motion": kind, **fields}
    node = parent.id_data.nodes.new("NodeReroute" if kind == "Reroute" else f"Personae{kind}")
    for name, value in fields.items():
        setattr(node, name, value)
    link(parent, node)
    return node


def overlapping(tree):
    boxes = {node.name: (*layout.location(node), node.width, layout.height(node)) for node in Wiring(tree).nodes}
    return [(one, other) for (one, a), (other, b) in itertools.combinations(boxes.items(), 2)
            if a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] - a[3] < b[1] and b[1] - b[3] < a[1]]


def shape(node):
    """A plain tree as nested lists of names, without the Root."""
    def walk(node):
        return [node.name, *map(walk, node.children)] if hasattr(node, "children") else node.name

    return walk(node.children[0]) if node.children else None
