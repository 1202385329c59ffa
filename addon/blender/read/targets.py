"""Objects as targets: where they are, how big, and how they move."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...errors import Refusal
from ...motion.gait import LEG
from ...progress import Work
from ...world.steering import TICK
from ...world.targets import Target
from ..cast import is_character
from ..frames import frame_rate, go_to
from ..objects import SOLIDS, may_move
from ..rigs.fitting import joint_bones, read_fit
from ..units import metres_per_unit

FLAT = 0.08  # metres; a rug or a painted mark is walked onto
CURVE_RESOLUTION = 48


@dataclass(frozen=True)
class _Sighting:
    target: Target
    obj: Object
    locate: Callable[[Object], np.ndarray]  # from the evaluated object


def read_targets(
    objects: dict[str, Object], scene: Scene, depsgraph: Depsgraph
) -> Work[dict[str, Target]]:
    """The scene must be on its first frame. It is stepped through its frames if any target may move."""
    sightings = {name: _sight(obj, scene, depsgraph) for name, obj in objects.items()}
    targets = {name: sighting.target for name, sighting in sightings.items()}
    moving = {name: sighting for name, sighting in sightings.items() if may_move(sighting.obj)}
    if not moving:
        return targets
    frames = range(scene.frame_start, scene.frame_end + 1)
    seen = np.empty((len(moving), len(frames), 4))
    for index, frame in enumerate(frames):
        go_to(scene, frame)
        for row, sighting in enumerate(moving.values()):
            evaluated = sighting.obj.evaluated_get(depsgraph)
            seen[row, index] = *sighting.locate(evaluated)[:3], _yaw(evaluated)
        yield index / len(frames)
    times = np.arange(len(frames)) / frame_rate(scene)
    ticks = np.arange(int(times[-1] / TICK) + 2) * TICK
    for name, (x, y, z, yaw) in zip(moving, seen.transpose(0, 2, 1), strict=True):
        place, yaw = np.interp(ticks, times, x + 1j * y), np.interp(ticks, times, np.unwrap(yaw))
        targets[name] = replace(targets[name], place=place, yaw=yaw, height=np.interp(ticks, times, z))
    return targets


def _sight(obj: Object, scene: Scene, depsgraph: Depsgraph) -> _Sighting:
    evaluated = obj.evaluated_get(depsgraph)
    if obj.type == "ARMATURE" and obj.data.bones:
        return _sight_person(obj, evaluated)
    matrix, yaw = np.array(evaluated.matrix_world), _yaw(evaluated)
    target, centre = Target("point", np.zeros(1), np.array([yaw])), np.array([0.0, 0, 0, 1])
    if obj.type == "CURVE":
        line = centre_line(obj, matrix)
        return _placed(
            replace(target, curve=line),
            obj,
            evaluated,
            lambda _: np.array([line[0].real, line[0].imag, matrix[2, 3]]),
        )
    if obj.type in SOLIDS:
        corners = np.array(evaluated.bound_box)
        centre[:3] = corners.mean(axis=0)
        spread = (corners - centre[:3]) @ matrix[:3, :3].T
        along = spread[:, :2] @ (1, 1j) * np.exp(-1j * yaw)
        if 2 * spread[:, 2].max() * metres_per_unit(scene) > FLAT:
            target = replace(target, kind="solid", half=complex(along.real.max(), along.imag.max()),
                             half_height=float(spread[:, 2].max()))
    return _placed(target, obj, evaluated, lambda now: np.array(now.matrix_world) @ centre)


def _sight_person(rig: Object, evaluated: Object) -> _Sighting:
    names = telling_bones(rig)
    if is_character(rig):
        size = read_fit(rig).body.leg_length / LEG
    else:
        size = float(np.ptp(_heads(evaluated, names), axis=0).max()) / (2 * LEG)
    target = Target("person", np.zeros(1), size=size)
    return _placed(target, rig, evaluated, lambda now: _heads(now, names).mean(axis=0))


def _placed(target: Target, obj: Object, evaluated: Object, locate: Callable[[Object], np.ndarray]) -> _Sighting:
    x, y, z = locate(evaluated)[:3]
    return _Sighting(replace(target, place=np.array([complex(x, y)]), height=np.array([z])), obj, locate)


def _heads(rig: Object, names: list[str]) -> np.ndarray:
    return np.array([rig.matrix_world @ rig.pose.bones[name].head for name in names])


def _yaw(obj: Object) -> float:
    """Of whichever of its axes lies most level, so that a box on its side keeps its footprint."""
    axis = max(
        (column.xyz.normalized() for column in obj.matrix_world.col[:2]), key=lambda axis: round(axis.xy.length, 2)
    )
    return float(np.arctan2(axis.y, axis.x))


def centre_line(obj: Object, matrix: np.ndarray) -> np.ndarray:
    """The centre line of the curve's first spline, as seen from above."""
    curve = obj.data.copy()
    bare = bpy.data.objects.new("Route", curve)
    try:
        for spline in curve.splines[1:]:
            curve.splines.remove(spline)
        curve.dimensions, curve.bevel_object, curve.bevel_depth, curve.extrude, curve.offset = "3D", None, 0, 0, 0
        closed = any(spline.use_cyclic_u for spline in curve.splines)
        for spline in curve.splines:
            spline.resolution_u = CURVE_RESOLUTION
        mesh = bare.to_mesh()
        points = np.array([vertex.co for vertex in mesh.vertices] if mesh else []).reshape(-1, 3)
    finally:
        bpy.data.objects.remove(bare)
        bpy.data.curves.remove(curve)
    line = (points @ matrix[:2, :3].T + matrix[:2, 3]) @ (1, 1j)
    if len(line) < 2 or np.abs(np.diff(line)).sum() < 1e-6:
        raise Refusal(f'The curve "{obj.name}" has no length on the ground. Give it at least two points, side by side')
    return np.append(line, line[0]) if closed else line


def telling_bones(rig: Object) -> list[str]:
    """Those whose middle is where it is. A rig travels on its bones, so its origin says nothing of that."""
    if is_character(rig):
        return [joint_bones(rig)[joint] for joint in ("thigh.L", "thigh.R")]
    return [bone.name for bone in rig.data.bones if bone.use_deform] or rig.data.bones.keys()
