"""Targets and marked objects as props, with the animator's own animation of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix

from ...mind.tree import Node, steps_of
from ...motion.assemblies.assembly import Library
from ...progress import Work
from ...world.props.prop import Kind, Placement, Prop
from ...world.steering import TICK
from ..frames import frame_rate, go_to
from ..objects import ancestors, may_move
from .marks import Measured, can_be_prop, describe, measure, parents_in_file

MOVING = (
    "pick_up",
    "carry",
    "give",
    "eat",
    "drink",
    "phone",
    "throw",
    "catch",
    "kick",
    "push",
    "pull",
    "carry_together",
)
USES: dict[str, Kind] = {"sit": "seat", "open": "door", **dict.fromkeys(MOVING, "portable")}
LARGEST = {"throw": 0.5, "carry": 0.9}  # metres; a larger target is where to throw or carry something


@dataclass(frozen=True, eq=False)
class Found:
    """Arrays have a row for each frame, or a single one where the object never moves."""

    obj: Object
    prop: Prop
    centre: np.ndarray  # of its box, in the object's space
    frames: Placement
    world: np.ndarray  # (4, 4) matrices
    basis: np.ndarray
    shift: np.ndarray  # the delta location
    turn: np.ndarray  # the values of `turn_path`


def turn_path(obj: Object) -> str:
    """What a prop's rotation is keyed on. Blender has no delta for an axis and angle."""
    return {"QUATERNION": "delta_rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(
        obj.rotation_mode, "delta_rotation_euler")


def read_props(
    objects: dict[str, Object], trees: Iterable[Node], library: Library, scene: Scene, depsgraph: Depsgraph
) -> Work[dict[str, Found]]:
    """Those of `objects` that have a shape. The scene must be on its first frame, and is left there."""
    parents = parents_in_file()
    shapes = {name: measured for name, obj in objects.items()
              if can_be_prop(obj) and (measured := measure(obj, scene, depsgraph, obj in parents))}
    samples = {name: [_sample(objects[name], depsgraph)] for name in shapes}
    if moving := [name for name in shapes if may_move(objects[name])]:
        for frame in range(scene.frame_start + 1, scene.frame_end + 1):
            go_to(scene, frame)
            for name in moving:
                samples[name].append(_sample(objects[name], depsgraph))
            yield (frame - scene.frame_start) / (scene.frame_end - scene.frame_start)
        go_to(scene, scene.frame_start)
    uses = _uses(trees, library, shapes)
    found = {name: _found(objects[name], shapes[name], uses[name], samples[name], frame_rate(scene)) for name in shapes}
    for name, each in found.items():
        parent = next((obj.name_full for obj in ancestors(each.obj) if obj.name_full in found), None)
        found[name] = replace(each, prop=replace(each.prop, parent=parent))
    return found


def loose(found: dict[str, Found]) -> set[Object]:
    """What is not ground, because it can be moved."""
    wholes = {each.obj for each in found.values() if each.prop.kind in ("portable", "door")}
    return wholes.union(*(obj.children_recursive for obj in wholes & parents_in_file()))


def _sample(obj: Object, depsgraph: Depsgraph) -> tuple[np.ndarray, ...]:
    now = obj.evaluated_get(depsgraph)
    return tuple(map(np.array, (now.matrix_world, now.matrix_basis, now.delta_location, getattr(now, turn_path(obj)))))


def _found(obj: Object, measured: Measured, used_as: set[Kind], samples: list[tuple], rate: float) -> Found:
    world, basis, shift, turn = (np.array(column, float) for column in zip(*samples, strict=True))
    centre = measured.local(np.zeros(3))
    turns = np.array([Matrix(matrix).decompose()[1].normalized() for matrix in world.tolist()])
    frames = Placement((world @ (*centre, 1))[:, :3], turns)
    ticks = np.arange(int((len(world) - 1) / rate / TICK) + 1 + (len(world) > 1))
    path = frames.between_ticks(ticks * TICK * rate * TICK)  # as if each frame were a tick
    return Found(obj, describe(obj, measured, used_as, path), centre, frames, world, basis, shift, turn)


def _uses(trees: Iterable[Node], library: Library, shapes: dict[str, Measured]) -> dict[str, set[Kind]]:
    """A motion of the animator's own uses its target as the shipped one with the same script does."""
    kinds = {library[motion].script: kind for motion, kind in USES.items() if motion in library}
    uses: dict[str, set[Kind]] = {name: set() for name in shapes}
    for node in (step for tree in set(trees) for step in steps_of(tree)):
        if node.target in shapes and node.motion in library:
            script, shape = library[node.motion].script, shapes[node.target].shape
            kind = USES.get(node.motion) or kinds.get(script)
            if kind and 2 * shape.half.max() <= LARGEST.get(script, math.inf) * shape.metre:
                uses[node.target].add(kind)
    return uses
