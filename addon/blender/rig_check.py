"""After a bake: are the joints where they were meant to be, and if not, what moved them?"""

import bpy
import numpy as np

from ..body.body import Poses, forward_kinematics
from ..body.rig import rigify
from ..body.rig.fit import Fit
from ..body.rig.mapping import LINEAGE
from ..body.rig.turns import from_matrix
from ..body.rotation import dot, inverse, length, multiply
from ..body.skeleton import INDEX
from .rig_read import read_bones

MISPLACED = 0.015  # of the leg's length; thinned keys and Blender's IK stay well within it
MISTURNED = np.radians(8)
TIPS = ("head", "hand.L", "hand.R", "foot.L", "foot.R", "toe.L", "toe.R")  # their turn may move no other joint
MOST_WARNINGS = 4


def joint_heads(rig: bpy.types.Object, fit: Fit) -> dict[str, str]:
    figure = fit.figure
    heads = {joint: figure.mapping[joint] for joint in INDEX if joint in figure.mapping}
    hips = np.sign(fit.scale) * np.array(rig.data.bones[heads["hips"]].head_local)
    if length(hips - figure.points[0]) > 1e-5 * figure.body.leg_length:
        del heads["hips"]
    return heads


def check_bake(rig: bpy.types.Object, fit: Fit, poses: Poses, sample: int) -> list[str]:
    """Warnings. The scene must be evaluated at the frame of `poses[sample]`."""
    if rig.data.pose_position == "REST":
        return [f'"{rig.name}" is shown in Rest Position, which hides its keys. Choose Pose Position in its '
                "armature's properties"]
    evaluated = rig.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if not evaluated.is_evaluated:  # disabled in viewports: there is no pose to compare
        return []
    astray = _astray(evaluated, fit, poses[np.array([sample])])
    if not astray:
        return []
    if not np.allclose(evaluated.matrix_world, fit.matrix, atol=1e-3 * abs(fit.scale), rtol=1e-4):
        return [f'"{rig.name}" is moved off its path by {_object_mover(rig)}. Remove or mute that, and bake again']
    bones = read_bones(rig)
    generated = rigify.is_rigify(bones, fit.figure.mapping)
    warnings: dict[str, str] = {}
    for joint, error in astray.items():
        if any(above in astray for above in LINEAGE[joint][1:]):
            continue
        own = [drive.bone for drive in fit.drives if drive.joint in LINEAGE[joint]][::-1]
        bone = fit.figure.mapping[joint]
        # An IK constraint sits at the end of the chain that it moves.
        ends = [fit.figure.mapping[below] for below in astray if joint in LINEAGE[below]]
        suspects = [bone, *own, *(name for end in ends for name in (end, *bones.ancestors(end)))]
        if generated:
            suspects = [name for name in suspects if not name.startswith(("MCH-", "ORG-", "DEF-"))]
        cause = _bone_mover(rig, evaluated, list(dict.fromkeys(suspects)))
        warnings.setdefault(cause or "", f'"{rig.name}": {joint} is {error} from where it was baked' + (
            f", because {cause} overrides the keys. Mute it, or map the control that it follows" if cause else
            ". Look for NLA layers, constraints or IK/FK switches that act on its bones"))
    return list(warnings.values())[:MOST_WARNINGS]


def _astray(rig: bpy.types.Object, fit: Fit, pose: Poses) -> dict[str, str]:
    """The joints that are off, parents first, and by how much."""
    heads = joint_heads(rig, fit)
    positions, turns = (values[0] for values in forward_kinematics(fit.body, pose))
    posed, world = rig.pose.bones, np.array(rig.matrix_world)
    found = np.array([posed[bone].head[:] for bone in heads.values()]) @ world[:3, :3].T + world[:3, 3]
    misses = length(found - positions[[INDEX[joint] for joint in heads]])
    astray = {joint: f"{miss:.2g} units" for joint, miss in zip(heads, misses.tolist(), strict=True)
              if not miss <= MISPLACED * fit.body.leg_length}
    tips = [joint for joint in TIPS if joint in heads]
    rows = [INDEX[joint] for joint in tips]
    now = np.array([posed[heads[joint]].matrix.to_quaternion()[:] for joint in tips])
    rest = np.array([posed[heads[joint]].bone.matrix_local.to_quaternion()[:] for joint in tips])
    meant = multiply(inverse(from_matrix(fit.matrix[:3, :3] / fit.scale)), turns[rows],
                     inverse(from_matrix(fit.figure.frames[rows])), rest)
    for joint, angle in zip(tips, 2 * np.arccos(np.minimum(np.abs(dot(now, meant)), 1)), strict=True):
        if angle > MISTURNED:
            astray.setdefault(joint, f"turned {np.degrees(angle):.0f}°")
    return {joint: astray[joint] for joint in INDEX if joint in astray}


def _acts(constraint: bpy.types.Constraint) -> bool:
    return constraint.enabled and constraint.is_valid and constraint.influence > 0


def _object_mover(rig: bpy.types.Object) -> str:
    if constraint := next(filter(_acts, rig.constraints), None):
        return f'its constraint "{constraint.name}"'
    return f'its parent "{rig.parent.name}" or its own animation' if rig.parent else "its object's keys or drivers"


def _bone_mover(rig: bpy.types.Object, evaluated: bpy.types.Object, suspects: list[str]) -> str | None:
    drivers = [curve.data_path for curve in rig.animation_data.drivers if not curve.mute] if rig.animation_data else []
    causes = []
    for name in suspects:
        bone = evaluated.pose.bones[name]
        owner = f"{bone.path_from_id()}."
        mover = next((f'the constraint "{constraint.name}" on "{name}"' for constraint in bone.constraints
                      if _acts(constraint)), None)
        if any(path.startswith((f"{owner}location", f"{owner}rotation", f"{owner}scale")) for path in drivers):
            causes.append(f'a driver on "{name}"')
        elif mover and _is_overridden(evaluated, bone):
            causes.append(mover)
    return causes[0] if causes else None


def _is_overridden(rig: bpy.types.Object, bone: bpy.types.PoseBone) -> bool:
    """Its constraints have an effect at this frame: a limit that isn't reached is not to blame."""
    local = rig.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
    change = np.abs(np.array(local) - np.array(bone.matrix_basis))
    return bool(change[:3, :3].max() > 0.01 or change[:3, 3].max() > 0.01 * bone.length) or any(
        constraint.type in ("IK", "SPLINE_IK") and _acts(constraint) for constraint in bone.constraints)
