"""The Geometry Nodes that show instanced members. All are Blender's own, so they play without the add-on."""

from collections.abc import Sequence

import bpy
from bpy.types import NodeSocket, Object

from ...errors import Refusal
from ...stage.crowds.flipbook import FIRST_REST, LEVELS, PHASES, POSES, REST_STEPS
from ...stage.crowds.trails import SAMPLE
from .graph import Graph

CLOCK = ("First Frame", "Samples a Frame", "Samples", "Tracks")


def pose_maker(name: str, positions: Object) -> bpy.types.NodeTree:
    """Turns a mesh into an instance for each pose, whose vertices lie end to end in `positions`.

    Nothing in it depends on the frame, so Blender works it out once, and the poses share their faces.
    """
    graph = Graph(name)
    start, end = graph.node("RepeatInput"), graph.node("RepeatOutput")
    start.pair_with_output(end)
    graph.feed(start.inputs["Iterations"], POSES)
    made = start.outputs["Geometry"]
    number = graph.node("AttributeDomainSize", {0: made}, component="INSTANCES").outputs["Instance Count"]
    vertices = graph.node("AttributeDomainSize", {0: graph.geometry}).outputs["Point Count"]
    index = graph.math("MULTIPLY_ADD", number, vertices, graph.out("InputIndex"))
    position = graph.sample(graph.geometry_of(positions), graph.out("InputPosition"), index, "FLOAT_VECTOR")
    posed = graph.out("GeometryToInstance", {0: graph.out("SetPosition", {0: graph.geometry, "Position": position})})
    numbered = graph.out("StoreNamedAttribute", {0: posed, "Name": "pose", "Value": number}, domain="INSTANCE")
    graph.feed(end.inputs["Geometry"], graph.join(made, numbered))
    return graph.finish(graph.out("SortElements", {0: end.outputs["Geometry"], "Sort Weight": graph.attribute("pose")},
                                  domain="INSTANCE"))


def player(name: str, tracks: Object, looks: Sequence[Object]) -> bpy.types.NodeTree:
    """Puts on each vertex the pose that its track has reached, between two samples."""
    graph = Graph(name)
    math, vectors = graph.math, graph.vectors
    first, rate, samples, count = (graph.out("ShaderNodeValue", name=each, label=each) for each in CLOCK)
    for value in first, rate, samples, count:
        value.default_value = 0
    time = math("MULTIPLY", math("SUBTRACT", graph.node("InputSceneTime").outputs["Frame"], first), rate)
    last = math("SUBTRACT", samples, 1)
    time = math("MAXIMUM", math("MINIMUM", time, last), 0)
    share, stored = math("FRACT", time), graph.geometry_of(tracks)
    indices = [math("MULTIPLY_ADD", math(rounding, time), count, graph.attribute("track", "INT"))
               for rounding in ("FLOOR", "CEIL")]

    def between(field: NodeSocket) -> NodeSocket:
        before, after = (graph.sample(stored, field, index, "FLOAT_VECTOR") for index in indices)
        return vectors("MULTIPLY_ADD", vectors("SUBTRACT", after, before), share, before)

    gait = between(graph.attribute("gait", "FLOAT_VECTOR"))
    turn, phase, swing = graph.node("ShaderNodeSeparateXYZ", {0: gait}).outputs
    rest = math("MINIMUM", *(graph.sample(stored, graph.attribute("rest"), index, "FLOAT") for index in indices))
    rotation = graph.out("ShaderNodeCombineXYZ", {"Z": math("ADD", turn, graph.attribute("heading"))})
    points = graph.out("SetPosition", {0: graph.geometry, "Offset": between(graph.out("InputPosition"))})
    for field, kind, value in (("pose", "INT", _pose(graph, phase, swing, rest)), ("facing", "FLOAT_VECTOR", rotation),
                               ("shown", "INT", math("MULTIPLY_ADD", math("LESS_THAN", rest, -0.5), -len(looks),
                                                     graph.attribute("look", "INT")))):
        points = graph.out("StoreNamedAttribute", {0: points, "Name": field, "Value": value}, data_type=kind)
    shown, pose, facing = graph.attribute("shown", "INT"), graph.attribute("pose", "INT"), graph.attribute(
        "facing", "FLOAT_VECTOR")
    size = graph.attribute("size")
    return graph.finish(graph.join(*(graph.out("InstanceOnPoints", {
        "Points": points, "Selection": math("COMPARE", shown, index, 0.1), "Instance": graph.geometry_of(look),
        "Pick Instance": True, "Instance Index": pose, "Rotation": facing, "Scale": size,
    }) for index, look in enumerate(looks))))


def _pose(graph: Graph, phase: NodeSocket, swing: NodeSocket, rest: NodeSocket) -> NodeSocket:
    """Its number in the flipbook."""
    math = graph.math
    level = math("ROUND", math("MULTIPLY", math("MAXIMUM", swing, 0), LEVELS))
    phases = math("MULTIPLY", level, PHASES)
    first = math("MULTIPLY_ADD", phases, math("MULTIPLY_ADD", level, 0.5, -0.5), math("MINIMUM", level, 1))
    striding = math("ADD", first, math("FLOORED_MODULO", math("ROUND", math("MULTIPLY", phase, phases)), phases))
    depth = math("ROUND", math("MULTIPLY", math("MINIMUM", swing, 0), -REST_STEPS))
    resting = math("ADD", math("MULTIPLY_ADD", rest, REST_STEPS, FIRST_REST - 1), depth)
    return math("MULTIPLY_ADD", resting, math("MINIMUM", depth, 1), striding)


def play_other_tracks(people: Object, old: Object, new: Object) -> None:
    """With nodes of its own, since those hold the tracks and their clock."""
    for modifier in (each for each in people.modifiers if each.type == "NODES" and each.node_group):
        if all(name in modifier.node_group.nodes for name in CLOCK):
            if modifier.node_group.users > 1:
                modifier.node_group = modifier.node_group.copy()
            for node in modifier.node_group.nodes:
                if node.type == "OBJECT_INFO" and node.inputs["Object"].default_value == old:
                    node.inputs["Object"].default_value = new


def set_clock(people: Object, first_frame: int, frame_rate: float, samples: int, tracks: int) -> None:
    for socket, value in zip(_clock(people), (first_frame, 1 / (frame_rate * SAMPLE), samples, tracks), strict=True):
        socket.default_value = value


def read_clock(people: Object) -> tuple[float, float, int, int]:
    """In the order of CLOCK."""
    first, rate, samples, tracks = (socket.default_value for socket in _clock(people))
    return first, rate, round(samples), round(tracks)


def _clock(people: Object) -> list[NodeSocket]:
    for modifier in people.modifiers:
        nodes = modifier.node_group.nodes if modifier.type == "NODES" and modifier.node_group else {}
        if all(name in nodes for name in CLOCK):
            return [nodes[name].outputs[0] for name in CLOCK]
    raise Refusal(f'"{people.name}" has lost its Geometry Nodes. Press Repopulate in the Crowds panel')
