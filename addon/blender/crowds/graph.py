"""Writes Geometry Nodes as formulas."""

from typing import Any

import bpy
from bpy.types import Node, NodeSocket

COLUMN, ROW = 220, 200


class Graph:
    """A group with one geometry in and one out. Inputs are sockets or plain values."""

    def __init__(self, name: str) -> None:
        self.tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        self.tree.is_modifier = True
        for way in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        self.geometry = self.node("NodeGroupInput").outputs[0]

    def node(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Node:
        node = self.tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            self.feed(node.inputs[key], value)
        return node

    def out(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> NodeSocket:
        return self.node(kind, inputs, **settings).outputs[0]

    def feed(self, socket: NodeSocket, value: Any) -> None:
        if isinstance(value, NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *values: Any) -> NodeSocket:
        return self.out("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def vectors(self, operation: str, *values: Any) -> NodeSocket:
        return self.out("ShaderNodeVectorMath", dict(enumerate(values)), operation=operation)

    def attribute(self, name: str, kind: str = "FLOAT") -> NodeSocket:
        return self.out("InputNamedAttribute", {"Name": name}, data_type=kind)

    def geometry_of(self, obj: bpy.types.Object) -> NodeSocket:
        return self.node("ObjectInfo", {"Object": obj}, transform_space="ORIGINAL").outputs["Geometry"]

    def sample(self, geometry: NodeSocket, field: NodeSocket, index: NodeSocket, kind: str) -> NodeSocket:
        return self.out("SampleIndex", {"Geometry": geometry, "Value": field, "Index": index}, data_type=kind)

    def join(self, *geometries: NodeSocket) -> NodeSocket:
        node = self.node("JoinGeometry")
        for geometry in geometries:
            self.feed(node.inputs[0], geometry)
        return node.outputs[0]

    def finish(self, geometry: NodeSocket) -> bpy.types.NodeTree:
        """Lays the nodes out in columns, each after all that feed it."""
        self.node("NodeGroupOutput", {0: geometry})
        links = [(link.from_node.name, link.to_node.name) for link in self.tree.links]
        columns = dict.fromkeys(self.tree.nodes.keys(), 0)
        for _ in columns:
            for before, after in links:
                columns[after] = max(columns[after], columns[before] + 1)
        filled = dict.fromkeys(columns.values(), 0)
        for node in self.tree.nodes:
            column = columns[node.name]
            node.location, node.select = (COLUMN * column, -ROW * filled[column]), False
            filled[column] += 1
        return self.tree
