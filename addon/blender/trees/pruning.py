"""Takes a node out of a tree, and tidies what that leaves."""

import bpy

from ..nodes.branches import ParallelNode, RootNode
from ..nodes.wiring import Wiring


def remove_node(node: bpy.types.Node) -> None:
    """With the nodes that only it leads to, and any branch that this leaves empty."""
    tree, wiring = node.id_data, Wiring(node.id_data)
    wires = [wire for parent in wiring.nodes for wire in wiring.wires(parent)]
    doomed = {node}
    while True:
        kept = [wire for wire in wires if wire.parent not in doomed and wire.child not in doomed]
        stranded = {wire.child for wire in wires if wire.parent in doomed} - {wire.child for wire in kept}
        emptied = {wire.parent for wire in wires if wire.child in doomed} - {wire.parent for wire in kept}
        more = {other for other in stranded | emptied if not isinstance(other, RootNode)} - doomed
        if not more:
            break
        doomed |= more
    bereaved = {wire.parent for wire in wires if wire.child in doomed} - doomed
    for other in doomed:
        tree.nodes.remove(other)
    for parent in bereaved:
        _close_gaps(parent)
    for parent in bereaved:
        if isinstance(parent, ParallelNode) and not parent.mute:
            _unwrap_if_single(parent)


def _close_gaps(parent: bpy.types.Node) -> None:
    for index in reversed(range(len(parent.outputs) - 1)):
        if index < len(parent.outputs) - 1 and not parent.outputs[index].links:
            parent.move_socket(index, len(parent.outputs) - 1)
    parent.update()


def _unwrap_if_single(branch: bpy.types.Node) -> None:
    tree = branch.id_data
    onward = [link for socket in branch.outputs for link in socket.links]
    if len(onward) == 1 and onward[0].to_node.bl_idname != "NodeReroute" and not onward[0].is_muted:
        child = onward[0].to_socket
        for socket, muted in [(link.from_socket, link.is_muted) for link in branch.inputs[0].links]:
            tree.links.new(socket, child).is_muted = muted
        tree.nodes.remove(branch)
