"""Reads an armature's bones, its stored mapping, and the pose that it arrived in."""

import bpy
import numpy as np

from ...body.keys.channel import Channel
from ...body.kinds import SKELETONS
from ...body.rig.bones import Bones
from ...body.rig.mapping import CONTROLS, SLOTS, Mapping, field_of, missing, slots_of
from ...body.rig.turns import rotation_path
from ...body.skeleton import Skeleton
from ...errors import Refusal
from .. import compat
from ..data_paths import bone_path
from ..guards import check_unlinked
from . import renames

MOST_BONES = 5000
AT_REST = {
    "location": (0, 0, 0), "scale": (1, 1, 1),
    "rotation_quaternion": (1, 0, 0, 0), "rotation_euler": (0, 0, 0), "rotation_axis_angle": (0, 0, 1, 0),
}
_FIELDS = {slot: field_of(slot) for slot in SLOTS}


def read_bones(rig: bpy.types.Object) -> Bones:
    if rig.mode == "EDIT":
        rig.update_from_editmode()
    bones = rig.data.bones
    if len(bones) > MOST_BONES:
        raise Refusal(f'"{rig.name}" has {len(bones)} bones, and {MOST_BONES} is the most. Separate the body\'s bones')
    parents = {bone.name: parent.name if (parent := bone.parent) else None for bone in bones}
    names = list(parents)

    def having(flag: str, value: bool) -> frozenset[str]:
        flags = np.empty(len(names), bool)
        bones.foreach_get(flag, flags)
        return frozenset(names[index] for index in np.flatnonzero(flags == value).tolist())

    matrices = np.empty((len(names), 4, 4), np.float32)
    bones.foreach_get("matrix_local", matrices.ravel())
    return Bones(
        parents, matrices.transpose(0, 2, 1).astype(float), having("use_deform", True),
        frozenset(name for name in having("use_connect", True) if parents[name]),
        having("use_inherit_rotation", False), having("use_local_location", False),
        any(bone.constraints for bone in rig.pose.bones), "rig_id" in rig.data)


def stored_skeleton(rig: bpy.types.Object) -> Skeleton:
    return SKELETONS[rig.personae.rig.kind]


def stored_mapping(rig: bpy.types.Object) -> Mapping:
    names, renamed = rig.personae.rig.bones, renames.renamed(rig)
    return {slot: renamed.get(bone, bone) for slot in slots_of(stored_skeleton(rig))
            if (bone := getattr(names, _FIELDS[slot]))}


def faulty_slots(rig: bpy.types.Object) -> list[str]:
    """Missing, naming a bone that is gone, or sharing a bone with another joint."""
    mapping = stored_mapping(rig)
    joints = [bone for slot, bone in mapping.items() if slot not in CONTROLS]
    wrong = [slot for slot, bone in mapping.items() if bone not in rig.data.bones or joints.count(bone) > 1]
    return missing(mapping, stored_skeleton(rig)) + wrong


def store_mapping(rig: bpy.types.Object, mapping: Mapping, source: str, skeleton: Skeleton | None = None) -> None:
    """Without a skeleton, the rig's kind stays."""
    check_unlinked(rig)
    if rig.override_library:
        rig.override_library.is_system_override = False
    renames.catch_up(rig)
    for slot, field in _FIELDS.items():
        setattr(rig.personae.rig.bones, field, mapping.get(slot, ""))
    rig.personae.rig.source = source
    if skeleton:
        rig.personae.rig.kind = skeleton.kind


def rest_channels(rig: bpy.types.Object, bones: list[str], driven: set[tuple[str, str]]) -> list[Channel]:
    """One key at rest for each property of these bones that is posed or animated, and not in `driven`."""
    posed, names = rig.pose.bones, rig.pose.bones.keys()
    disturbed = set()
    for path, rest in AT_REST.items():
        values = np.empty((len(names), len(rest)), np.float32)
        posed.foreach_get(path, values.ravel())
        disturbed |= {(names[index], path) for index in np.flatnonzero((np.abs(values - rest) > 1e-6).any(axis=1))}
    if animated := _animated_paths(rig):
        for bone in bones:
            owner = f"{bone_path(bone)}."
            disturbed.update((bone, path) for path in AT_REST if owner + path in animated)
    wanted = set(bones)
    return [
        Channel(bone, path, np.array([AT_REST[path]], float), 1e-6) for bone, path in sorted(disturbed - driven)
        if bone in wanted and path in ("location", "scale", rotation_path(posed[bone].rotation_mode))
    ]


def _animated_paths(rig: bpy.types.Object) -> set[str]:
    data = rig.animation_data
    if data is None:
        return set()
    strips = [strip for track in data.nla_tracks if not track.mute for strip in track.strips]
    actions = {owner.action for owner in (data, *strips) if owner.action}
    return {curve.data_path for action in actions for curve in compat.curves(action)}
