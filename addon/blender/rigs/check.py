"""After a bake: are the joints where they were meant to be, and if not, what moved them?"""

import math

import bpy
import numpy as np

from ...body.body import Poses
from ...body.rig import rigify
from ...body.rig.fit import Fit
from ...body.rotation import length, rotate
from .read import read_bones

MISPLACED = 0.015  # of the leg's length; thinned keys and Blender's IK stay well within it
MISTURNED = 8  # degrees
# Their turn may move no other joint.
TIPS = {"head", "hand.L", "hand.R", "foot.L", "foot.R", "toe.L", "toe.R", "paw.L", "paw.R"}
MOST_WARNINGS = 4


def joint_heads(rig: bpy.types.Object, fit: Fit) -> dict[str, str]:
    figure = fit.figure
    heads = {joint: figure.mapping[joint] for joint in fit.body.skeleton.index if joint in figure.mapping}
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
    astray = _astray(evaluated, fit, poses.hips[sample], poses.rotations[sample])
    if not astray:
        return []
    if not np.allclose(evaluated.matrix_world, fit.matrix, atol=1e-3 * abs(fit.scale), rtol=1e-4):
        return [f'"{rig.name}" is moved off its path by {_object_mover(rig)}. Remove or mute that, and bake again']
    bones = read_bones(rig)
    generated = rigify.is_rigify(bones, fit.figure.mapping)
    lineage = fit.body.skeleton.lineage
    warnings: dict[str, str] = {}
    for joint, error in astray.items():
        if any(above in astray for above in lineage[joint][1:]):
            continue
        # An IK constraint, or its control, sits at the end of the chain that it moves.
        chain = [below for below in astray if joint in lineage[below]]
        ends = [fit.figure.mapping[below] for below in chain]
        keyed = [drive.bone for drive in fit.drives if drive.joint in chain]
        suspects = dict.fromkeys(name for end in (*ends, *keyed) for name in (end, *bones.ancestors(end)))
        cause = _bone_mover(rig, evaluated, list(suspects), generated)
        warnings.setdefault(cause or "", f'"{rig.name}": {joint} is {error} from where it was baked' + (
            f", because {cause} overrides the keys. Mute it, or map the control that it follows" if cause else
            ". Look for NLA layers, constraints or IK/FK switches that act on its bones"))
    return list(warnings.values())[:MOST_WARNINGS]


def _astray(rig: bpy.types.Object, fit: Fit, hips: np.ndarray, rotations: np.ndarray) -> dict[str, str]:
    """The joints that are off, parents first, and by how much."""
    index = fit.body.skeleton.index
    # For a single pose, matrices are ten times as quick as `forward_kinematics`.
    meant = np.tile(np.eye(4), (len(index), 1, 1))
    meant[:, :3, :3] = rotate(rotations[:, None], np.eye(3)).transpose(0, 2, 1)
    meant[:, :3, 3] = hips, *fit.body.offsets[1:]
    for child, parent in enumerate(fit.body.skeleton.parents[1:], start=1):
        meant[child] = meant[parent] @ meant[child]
    heads, posed, world = joint_heads(rig, fit), rig.pose.bones, np.array(rig.matrix_world)
    found = np.array([posed[bone].head[:] for bone in heads.values()]) @ world[:3, :3].T + world[:3, 3]
    misses = length(found - meant[[index[joint] for joint in heads], :3, 3])
    astray = {joint: f"{miss:.2g} units" for joint, miss in zip(heads, misses.tolist(), strict=True)
              if not miss <= MISPLACED * fit.body.leg_length}
    for joint in TIPS & heads.keys():
        turn = np.array(posed[heads[joint]].matrix_channel.to_quaternion().to_matrix())  # from its rest
        frame = fit.matrix[:3, :3] / fit.scale @ turn @ fit.figure.frames[index[joint]]
        cosine = (float((frame * meant[index[joint], :3, :3]).sum()) - 1) / 2
        angle = math.degrees(math.acos(min(max(cosine, -1), 1)))
        if angle > MISTURNED:
            astray.setdefault(joint, f"turned {angle:.0f}°")
    return {joint: astray[joint] for joint in index if joint in astray}


def _acts(constraint: bpy.types.Constraint) -> bool:
    return constraint.enabled and constraint.is_valid and constraint.influence > 0


def _object_mover(rig: bpy.types.Object) -> str:
    if constraint := next(filter(_acts, rig.constraints), None):
        return f'its constraint "{constraint.name}"'
    return f'its parent "{rig.parent.name}" or its own animation' if rig.parent else "its object's keys or drivers"


def _bone_mover(rig: bpy.types.Object, evaluated: bpy.types.Object, suspects: list[str], generated: bool) -> str | None:
    drivers = [curve.data_path for curve in rig.animation_data.drivers if not curve.mute] if rig.animation_data else []
    for name in suspects:
        bone = evaluated.pose.bones[name]
        constraints = list(filter(_acts, bone.constraints))
        owner = bone.path_from_id()
        if generated and name.startswith(("MCH-", "ORG-", "DEF-")):  # Rigify's own machinery looks only at the rig
            constraints = [each for each in constraints if getattr(each, "target", None) not in (None, evaluated, rig)]
        elif any(path.startswith((f"{owner}.location", f"{owner}.rotation", f"{owner}.scale")) for path in drivers):
            return f'a driver on "{name}"'
        if constraints and _is_overridden(evaluated, bone):
            culprit = min(constraints, key=lambda each: each.type.startswith("LIMIT"))
            return f'the constraint "{culprit.name}" on "{name}"'
    return None


def _is_overridden(rig: bpy.types.Object, bone: bpy.types.PoseBone) -> bool:
    """Its constraints have an effect at this frame: a limit that isn't reached is not to blame."""
    local = rig.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
    change = np.abs(np.array(local) - np.array(bone.matrix_basis))
    return bool(change[:3, :3].max() > 0.01 or change[:3, 3].max() > 0.01 * bone.length) or any(
        constraint.type in ("IK", "SPLINE_IK") and _acts(constraint) for constraint in bone.constraints)
