"""Lays a tree out from left to right, with children from top to bottom in their order."""

from collections import defaultdict
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate

import bpy

from .base import BehaviorNode
from .wiring import Wiring

HEADER, SOCKET, FIELD = 36, 22, 24  # heights in the editor's units
GAP_X = 70
GAP_Y = 50  # leaves room for a fault's mark


def height(node: bpy.types.Node) -> float:
    if node.hide or not isinstance(node, BehaviorNode):
        return HEADER
    return HEADER + SOCKET * (len(node.inputs) + len(node.outputs)) + FIELD * node.rows()


def is_untouched(tree: bpy.types.NodeTree) -> bool:
    """Whether every node is where the layout put it, so that laying it out again spoils nothing."""
    return all(isinstance(node, BehaviorNode) and node.location[:] == node.placed_at[:] for node in tree.nodes)


def tidy(tree: bpy.types.NodeTree) -> None:
    """Nodes that the Root doesn't reach go underneath. Frames follow their nodes; reroutes stay."""
    wiring = Wiring(tree)
    children = {wire.child for node in wiring.nodes for wire in wiring.wires(node)}
    depths: dict[bpy.types.Node, int] = {}
    for top in wiring.roots + sorted(wiring.nodes, key=children.__contains__):
        if top not in depths:
            depths[top] = 0
            for row in wiring.outline(top):
                depths.setdefault(row.wire.child, row.depth + 1)
    columns = _columns(wiring) or depths
    widths: dict[int, float] = defaultdict(float)
    for node, column in columns.items():
        widths[column] = max(widths[column], node.width + GAP_X)
    lefts = [0.0, *accumulate(widths[column] for column in range(max(widths, default=0)))]
    floors: dict[int, float] = defaultdict(float)  # the top of the free room in each column
    y, previous = 0.0, -1
    for node, depth in depths.items():
        # A first child is level with its parent; any other clears the branches above it.
        column = columns[node]
        clear = [y] if depth > previous else [low for at, low in floors.items() if at >= depth]
        y = min([*clear, floors[column]])
        place(node, lefts[column], y)
        floors[column], previous = y - height(node) - GAP_Y, depth


def _columns(wiring: Wiring) -> dict[bpy.types.Node, int]:
    """Each node to the right of all its parents. Empty if there is a loop."""
    parents: dict[bpy.types.Node, list[bpy.types.Node]] = {node: [] for node in wiring.nodes}
    for node in wiring.nodes:
        for wire in wiring.wires(node):
            parents[wire.child].append(node)
    columns: dict[bpy.types.Node, int] = {}
    with suppress(CycleError):
        for node in TopologicalSorter(parents).static_order():
            columns[node] = max((columns[parent] + 1 for parent in parents[node]), default=0)
    return columns


def place_below(node: bpy.types.Node, parent: bpy.types.Node) -> None:
    """To the right of `parent` and under everything else, for a tree that was arranged by hand."""
    others = [other for other in node.id_data.nodes if other != node]
    floor = min(location(other)[1] - height(other) for other in others)
    place(node, location(parent)[0] + parent.width + GAP_X, floor - GAP_Y)


def location(node: bpy.types.Node | None) -> tuple[float, float]:
    """In the editor. A node's own `location` is measured from the frame that it lies in."""
    x = y = 0.0
    while node is not None:
        x, y, node = x + node.location.x, y + node.location.y, node.parent
    return x, y


def place(node: bpy.types.Node, x: float, y: float) -> None:
    frame_x, frame_y = location(node.parent)
    if node.location[:] != (x - frame_x, y - frame_y):  # each change has Blender go over the whole tree
        node.location = (x - frame_x, y - frame_y)
    if isinstance(node, BehaviorNode) and node.placed_at[:] != node.location[:]:
        node.placed_at = node.location
