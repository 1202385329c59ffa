"""Who is whose child, seen through reroutes."""

from collections import defaultdict
from dataclasses import dataclass

import bpy

from .branches import RootNode


@dataclass(frozen=True)
class Wire:
    parent: bpy.types.Node
    index: int  # of the parent's socket
    child: bpy.types.Node
    muted: bool  # a link on the way is


@dataclass(frozen=True)
class Row:
    wire: Wire
    depth: int  # 0 for the Root's child


class Wiring:
    """A tree's links, read once: `socket.links` searches the whole tree each time. Stale after any change."""

    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self._links = defaultdict(list)
        for link in tree.links:  # invalid ones too: that is what Blender calls the links of a loop
            self._links[link.from_socket].append(link)
        self.nodes = [node for node in tree.nodes if node.bl_idname not in ("NodeFrame", "NodeReroute")]
        roots = [node for node in self.nodes if isinstance(node, RootNode)]
        self.roots = [root for root in roots if not root.mute] or roots[:1]

    def wires(self, parent: bpy.types.Node) -> list[Wire]:
        """To its children, in their order."""
        wires = []
        for index, output in enumerate(parent.outputs):
            ahead, reroutes = [(output, False)], set()
            while ahead:
                socket, muted = ahead.pop()
                for link in self._links.get(socket, ()):
                    node = link.to_node
                    if node.bl_idname != "NodeReroute":
                        wires.append(Wire(parent, index, node, muted or link.is_muted))
                    elif node not in reroutes:
                        reroutes.add(node)
                        ahead.append((node.outputs[0], muted or link.is_muted or node.mute))
        return wires

    def outline(self, top: bpy.types.Node | None = None) -> list[Row]:
        """What `top` or else the Root reaches, in running order. A shared node is listed where it is first used."""
        tops = [top] if top else self.roots[:1]
        ahead = [Row(wire, 0) for node in tops for wire in reversed(self.wires(node))]
        rows, seen = [], set(tops)
        while ahead:
            row = ahead.pop()
            if row.wire.child not in seen:
                seen.add(row.wire.child)
                rows.append(row)
                ahead += [Row(wire, row.depth + 1) for wire in reversed(self.wires(row.wire.child))]
        return rows
