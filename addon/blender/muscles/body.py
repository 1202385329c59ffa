"""What muscles need to know of an armature, whether it is a character or not."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...body.kinds import SKELETONS
from ...body.rig.bones import Bones
from ...body.rig.mapping import CONTROLS, SPINE, fault
from ...muscle.muscle import Belly
from ..rigs.fitting import guess_mapping
from ..rigs.read import stored_mapping, stored_skeleton

LEG, STATURE = 0.85, 1.75  # metres, of an ordinary body
_TRUNK = {"hips", *SPINE, "neck"}


def joints_of(rig: Object, bones: Bones) -> dict[str, str]:
    """The bone of each standard joint; none for a creature that is not recognised."""
    mapping, skeleton = stored_mapping(rig), stored_skeleton(rig)
    if fault(bones, mapping, skeleton):
        mapping, _, skeleton = guess_mapping(bones)
    return {} if fault(bones, mapping, skeleton) else {
        joint: bone for joint, bone in mapping.items() if joint not in CONTROLS}


def metre_of(bones: Bones, joints: dict[str, str]) -> float:
    """The length in the armature that is a metre on an ordinary body."""
    if not joints:
        return float(np.ptp(bones.matrices[:, :3, 3], axis=0).max()) / STATURE or 1.0
    legs = bones.distance(joints["thigh.L"], joints["shin.L"]) + bones.distance(joints["shin.L"], joints["foot.L"])
    return legs / LEG


def segments_of(bones: Bones, joints: dict[str, str]) -> dict[str, str]:
    """For each bone the part of the body that it is in, so that twist and helper bones count with their limb."""
    if not joints:
        return {bone: bone for bone in bones.parents}
    segments = {bone: "hips" if joint in _TRUNK else joint for joint, bone in joints.items()}
    for bone, parent in bones.parents.items():
        segments.setdefault(bone, segments[parent] if parent else "hips")
    return segments


def chains_of(bones: Bones, joints: dict[str, str]) -> dict[str, list[str]]:
    """For each bone, itself and the joints above it. On a recognised rig, twist bones and mechanisms are no joints."""
    if not joints:
        return {bone: [bone, *bones.ancestors(bone)] for bone in bones.parents}
    lineage = next(each for each in SKELETONS.values() if joints.keys() <= each.index.keys()).lineage
    chains = {bone: [joints[above] for above in lineage[joint] if above in joints] for joint, bone in joints.items()}
    for bone, parent in bones.parents.items():
        chains.setdefault(bone, [bone, *(chains[parent] if parent else ())])
    return chains


def kin_of(bellies: Sequence[Belly], bones: Bones, joints: dict[str, str]) -> list[list[int]]:
    """For each belly, the bones whose skin it may move: an arm's muscles leave the ribs beside them alone."""
    segments, kin = segments_of(bones, joints), []
    for belly in bellies:
        held = {point.bone for point in (*belly.line, belly.bed)}
        if not joints:
            held |= {bone for top in held for bottom in held for bone in bones.between(top, bottom)}
            held |= {*bones.children[belly.bed.bone], bones.parents[belly.bed.bone] or belly.bed.bone}
        own = {segments[bone] for bone in held}
        if segments[belly.bed.bone] == "hips":
            own |= {"shoulder.L", "shoulder.R"}
        kin.append([index for index, bone in enumerate(bones.parents) if segments[bone] in own])
    return kin


class Moves:
    """Reads how each bone has gone from rest in the armature's space to its pose in the world."""

    def __init__(self, rig: Object, bones: Bones) -> None:
        self._rig, self._from_rest = rig, np.linalg.inv(bones.matrices)
        posed = {name: index for index, name in enumerate(rig.pose.bones.keys())}
        self._order = [posed[name] for name in bones.parents]

    def now(self, evaluated: Object | None = None) -> np.ndarray:
        rig = evaluated or self._rig
        matrices = np.empty((len(rig.pose.bones), 4, 4), np.float32)
        rig.pose.bones.foreach_get("matrix", matrices.ravel())
        return np.array(rig.matrix_world) @ matrices[self._order].transpose(0, 2, 1) @ self._from_rest
