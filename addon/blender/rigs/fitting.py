"""Makes an armature a character, and fits the standard body to it."""

import bpy
import numpy as np

from ...body.dog import measure as dog_measure
from ...body.dog.recognise import recognise_dog, stands_on_four
from ...body.dog.skeleton import DOG
from ...body.keys.channel import Channel
from ...body.rig import rigify
from ...body.rig.bones import Bones
from ...body.rig.drives import Drive, bones_to_rest, plan_drives
from ...body.rig.fit import Fit
from ...body.rig.mapping import Mapping, fault
from ...body.rig.measure import Figure, measure, up_axis
from ...body.rig.recognise import recognise, stands_upright
from ...body.rig.turns import rotation_path
from ...body.skeleton import HUMAN, Skeleton
from ...errors import Refusal
from ..guards import check_known
from ..properties import FORMAT_VERSION
from .cache import Cache
from .check import joint_heads
from .presets import built_in_tables, saved_tables
from .read import read_bones, rest_channels, store_mapping, stored_mapping, stored_skeleton
from .skin import read_parts, skin_of

UNEVEN_SCALE = 0.002  # the most by which an object's scale may differ between axes

_plans: Cache[tuple[Figure, list[Drive], list[str]]] = Cache(256)


def guess_mapping(bones: Bones, skeleton: Skeleton | None = None) -> tuple[Mapping, str, Skeleton]:
    """The mapping, where it came from, and its skeleton: the one given, or else the one that the rig stands like."""
    saved = saved_tables()
    if skeleton is DOG:
        return *recognise_dog(bones, built_in_tables(DOG.kind), saved), DOG
    mapping, source = recognise(bones, built_in_tables(), saved)
    if skeleton is None and (fault(bones, mapping) or not stands_upright(bones, mapping)):
        dog = guess_mapping(bones, DOG)
        if not fault(bones, dog[0], DOG) and stands_on_four(bones, dog[0]):
            return dog
    return mapping, source, HUMAN


def make_character(rig: bpy.types.Object) -> None:
    """Bones that are mapped already stay so. A refusal changes nothing."""
    _check_version(rig)
    bones = read_bones(rig)
    mapping, source = stored_mapping(rig), rig.personae.rig.source
    skeleton = stored_skeleton(rig)
    if fault(bones, mapping, skeleton):
        kept = {slot: bone for slot, bone in mapping.items() if bone in bones}
        guess, source, skeleton = guess_mapping(bones, skeleton if kept or skeleton is DOG else None)
        mapping = {slot: bone for slot, bone in guess.items() if bone not in kept.values()} | kept
        cause = fault(bones, mapping, skeleton)
        if not cause and not kept and skeleton is HUMAN and not stands_upright(bones, mapping):
            cause = "its trunk does not stand upright on its legs"
        if cause:
            raise Refusal(f'"{rig.name}" can\'t be a character: {cause}. It takes two legs and two arms, '
                          "or four legs. If it has them, choose its bones by hand under Personae > Character > Bones")
    bpy.context.view_layer.update()
    fit = _fit(rig, bones, mapping, skeleton)
    store_mapping(rig, mapping, source, skeleton)
    if not rig.personae.is_character:
        rig.personae.rig.floor = "ORIGIN" if _is_posed_onto_origin(rig, fit) else "SOLES"
    rig.personae.version = FORMAT_VERSION


def read_fit(rig: bpy.types.Object) -> Fit:
    """For the object's transform as last evaluated."""
    _check_version(rig)
    bones, mapping = read_bones(rig), stored_mapping(rig)
    if cause := fault(bones, mapping, stored_skeleton(rig)):
        raise Refusal(f'"{rig.name}" can\'t be posed: {cause}. Correct that under Personae > Character > Bones, '
                      "or press Recognise Bones there")
    return _fit(rig, bones, mapping, stored_skeleton(rig))


def source_fit(rig: bpy.types.Object) -> Fit:
    """Of a rig that is only read from, and so need not be a character. Nothing is stored on it."""
    if rig.personae.is_character:
        return read_fit(rig)
    bones, mapping, skeleton = read_bones(rig), stored_mapping(rig), stored_skeleton(rig)
    if fault(bones, mapping, skeleton):
        mapping, _, skeleton = guess_mapping(bones)
    if cause := fault(bones, mapping, skeleton):
        raise Refusal(f'"{rig.name}" is not recognised: {cause}. Select it, and choose its bones under '
                      "Personae > Character > Bones")
    return _fit(rig, bones, mapping, skeleton)


def joint_bones(rig: bpy.types.Object) -> dict[str, str]:
    """Each standard joint that a bone's head lies on, and that bone. Few rigs have one midway between the thighs."""
    return joint_heads(rig, read_fit(rig))


def _check_version(rig: bpy.types.Object) -> None:
    check_known(rig.personae.version, FORMAT_VERSION, f'"{rig.name}" was made a character')


def _fit(rig: bpy.types.Object, bones: Bones, mapping: Mapping, skeleton: Skeleton) -> Fit:
    if skeleton is DOG and not stands_on_four(bones, mapping):
        raise Refusal(f'"{rig.name}" is mapped as a dog, but does not stand on four legs in its rest pose. '
                      "Correct its Body or its legs under Personae > Character > Bones")
    if skeleton is DOG and rigify.is_rigify(bones, mapping):
        raise Refusal(f'"{rig.name}" is a four-legged Rigify rig, whose controls Personae can\'t key. '
                      "Make its metarig the character, or an exported copy of it")
    find_up, measured = (dog_measure.up_axis, dog_measure.measure) if skeleton is DOG else (up_axis, measure)
    matrix = _even_matrix(rig)
    mirrored = bool(np.linalg.det(matrix[:3, :3]) < 0)
    up = find_up(bones, mapping, matrix[2, :3] / np.linalg.norm(matrix[2, :3]))
    parts = read_parts(rig, bones.deforming)
    generated = rigify.is_rigify(bones, mapping)

    def plan() -> tuple[Figure, list[Drive], list[str]]:
        slots = rigify.with_poles(bones, mapping) if generated else mapping
        skin = skin_of(parts)
        figure = measured(bones, slots, skin, up, mirrored)
        try:
            drives = plan_drives(bones, figure, skin, mirrored)
        except Refusal as refusal:
            raise Refusal(f'In "{rig.name}", {refusal}') from refusal
        return figure, drives, bones_to_rest(bones, figure.mapping, drives)

    key = (bones.key, skeleton, frozenset(mapping.items()), up.tobytes(), mirrored, *(part.key for part in parts))
    figure, drives, resting = _plans.get(key, plan)
    posed = rig.pose.bones
    modes = {drive.bone: posed[drive.bone].rotation_mode for drive in drives}
    driven = {(drive.bone, rotation_path(modes[drive.bone])) for drive in drives if drive.turn is not None}
    driven |= {(drive.bone, "location") for drive in drives if drive.location_axes is not None}
    knees = {knee: posed[knee.control].ik_stretch for knee in rigify.knees(bones, figure.mapping)} if generated else {}
    fixed = rest_channels(rig, resting, driven | {(knee.control, "scale") for knee in knees})
    if generated:
        fixed += [Channel(bone, name, np.array([[value]], float), 1e-6, custom=True)
                  for (bone, name), value in rigify.switches(mapping).items() if name in posed.get(bone, ())]
    return Fit(figure, drives, matrix, modes, fixed, knees, rig.personae.rig.floor == "ORIGIN")


def _even_matrix(rig: bpy.types.Object) -> np.ndarray:
    matrix = np.array(rig.matrix_world)
    scales = np.linalg.svd(matrix[:3, :3], compute_uv=False) if np.isfinite(matrix).all() else np.zeros(3)
    if scales[-1] < 1e-9:
        raise Refusal(f'"{rig.name}" has a scale of zero. Give it, and its parents, a size')
    if scales[0] > scales[-1] * (1 + UNEVEN_SCALE):
        raise Refusal(
            f'"{rig.name}" is scaled unevenly ({", ".join(f"{size:.4g}" for size in rig.matrix_world.to_scale())}), so '
            "its limbs would change length as they turn. Give it and its parents one scale on all three axes, or use "
            "Object > Apply > Scale")
    return matrix


def _is_posed_onto_origin(rig: bpy.types.Object, fit: Fit) -> bool:
    """Some rigs rest far off the floor, and arrive in a pose that stands them on their origin."""
    origin, leg = fit.matrix[2, 3], fit.body.leg_length
    ankle = min((rig.matrix_world @ rig.pose.bones[fit.figure.mapping[foot]].head).z for foot in ("foot.L", "foot.R"))
    figure = fit.figure
    at_rest = (
        (figure.points[fit.body.skeleton.index["foot.L"]] - figure.floor) @ figure.frames[0][:, 2] * abs(fit.scale)
    )
    return abs(fit.mark.position[2] - origin) > 0.4 * leg and abs(ankle - at_rest - origin) < 0.2 * leg
