"""A rig's evaluated pose as poses of the standard body: the inverse of `Fit.channels`."""

from collections.abc import Iterable

import bpy
import numpy as np

from ...body import rotation
from ...body.body import Poses
from ...body.rig.fit import Fit
from ...body.rig.turns import from_matrix
from ...body.skeleton import INDEX, PARENTS
from ..frames import frame_kept, go_to
from ..objects import view_layer


def read_poses(
    rig: bpy.types.Object, fit: Fit, frames: Iterable[float] | None = None, scene: bpy.types.Scene | None = None
) -> Poses:
    """At `frames` of `scene` (the current one), or else as it stands now. A joint without a bone is not bent."""
    joints = [index for joint, index in INDEX.items() if joint in fit.figure.mapping]
    bones = [fit.figure.mapping[joint] for joint in INDEX if joint in fit.figure.mapping]
    if frames is None:
        samples = [_matrices(rig, bones, bpy.context.evaluated_depsgraph_get())]
    else:
        samples = _at_frames(rig, bones, frames, scene or bpy.context.scene)
    posed = np.array(samples)
    rest = np.array([rig.data.bones[bone].matrix_local for bone in bones])[:, :3, :3]
    # The nearest rotation, since a bone may be scaled or stretched.
    left, _, right = np.linalg.svd(posed[..., :3, :3] / fit.scale)
    known = from_matrix(left @ right @ np.linalg.inv(rest) @ fit.figure.frames[joints])

    turns = dict(zip(joints, known.transpose(1, 0, 2), strict=True))
    local = [turns[0]]
    for joint, parent in enumerate(PARENTS[1:], start=1):
        local.append(rotation.multiply(rotation.inverse(turns[parent]), turns.setdefault(joint, turns[parent])))
    thighs = [joints.index(INDEX[thigh]) for thigh in ("thigh.L", "thigh.R")]
    rotations = np.stack(local, axis=1)
    return Poses(posed[:, thighs][..., :3, 3].mean(axis=1), np.where(rotations[..., :1] < 0, -rotations, rotations))


def _at_frames(
    rig: bpy.types.Object, bones: list[str], frames: Iterable[float], scene: bpy.types.Scene
) -> list[np.ndarray]:
    layer, samples = view_layer(scene), []
    with frame_kept(scene):
        for frame in frames:
            go_to(scene, frame)
            samples.append(_matrices(rig, bones, layer.depsgraph))
    return samples


def _matrices(rig: bpy.types.Object, bones: list[str], depsgraph: bpy.types.Depsgraph) -> np.ndarray:
    """(bones, 4, 4) in the world."""
    evaluated = rig.evaluated_get(depsgraph)
    posed = evaluated.pose.bones
    matrices = np.empty((len(posed), 4, 4), np.float32)
    posed.foreach_get("matrix", matrices.ravel())
    return np.array(evaluated.matrix_world) @ matrices[[posed.find(bone) for bone in bones]].transpose(0, 2, 1)
