"""Reads and writes the muscles that a rig holds."""

import json
import re
from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object, PropertyGroup
from mathutils import Vector

from ...errors import Refusal
from ...muscle.muscle import MOST_MUSCLES, Belly, Muscle, Point
from ...muscle.tissue import Tissue
from .. import compat
from ..guards import check_known
from ..output.stack import action_strips
from ..properties.muscles import bone_space
from ..rigs import renames
from . import handles

VERSION = 1
_PATH = re.compile(r"(personae\.muscles\.muscles)\[(\d+)\](.*)")


def check_editable(rig: Object) -> None:
    _check_version(rig)
    if rig.library or rig.override_library:
        raise Refusal(f'"{rig.name}" is linked from another file, so its muscles can\'t be changed here. '
                      "Add them in that file, or use Object > Relations > Make Local")


def spaces(rig: Object) -> dict[str, np.ndarray]:
    return {bone.name: np.array(bone_space(bone)) for bone in rig.data.bones}


def tissue_of(rig: Object) -> Tissue:
    return Tissue(*(getattr(rig.personae.muscles, field) for field in Tissue._fields))


def tensions(rig: Object) -> np.ndarray:
    settings = rig.personae.muscles
    own = np.empty(len(settings.muscles), np.float32)
    settings.muscles.foreach_get("tension", own)
    return 1 - (1 - own) * (1 - settings.tension)


def read_muscles(rig: Object, overall: bool = True) -> list[Muscle]:
    """With the bulk and tone of all multiplied in, if `overall`."""
    _check_version(rig)
    settings = rig.personae.muscles
    bulk, tone = (settings.bulk, settings.tone) if overall else (1, 1)
    known, renamed = {bone.name: bone_space(bone) for bone in rig.data.bones}, renames.renamed(rig)

    def point(stored: PropertyGroup, muscle: str) -> Point:
        if (bone := renamed.get(stored.bone, stored.bone)) not in known:
            raise Refusal(f'The muscle "{muscle}" of "{rig.name}" holds on to a bone "{stored.bone}", which is gone. '
                          "Choose its bone under Muscles > Action Line, or press Add Muscles again")
        handle = handles.handle_of(stored)
        return Point(bone, (known[bone] @ (handle.location if handle else stored.place))[:])

    return [Muscle(each.name, tuple(
        Belly(tuple(point(stored, each.name) for stored in belly.line), point(belly.bed, each.name),
              (belly.origin_tendon, belly.insertion_tendon), belly.width, belly.thickness,
              tuple(map(tuple, json.loads(belly.shape))) if belly.shape else (), belly.relaxed)
        for belly in each.bellies),
        each.bulk * bulk, each.tone * tone) for each in settings.muscles]


def put_muscles(rig: Object, muscles: Sequence[Muscle]) -> None:
    """Each in the place of the one of its name, whose keyed tension it takes over, or else at the end."""
    settings = rig.personae.muscles
    if len({*settings.muscles.keys(), *(muscle.name for muscle in muscles)}) > MOST_MUSCLES:
        raise Refusal(f'"{rig.name}" would have more than {MOST_MUSCLES} muscles, which is the most. Remove some')
    handles.finish(rig)
    renames.catch_up(rig)
    inverses = {bone.name: bone_space(bone).inverted_safe() for bone in rig.data.bones}

    def put(stored: PropertyGroup, point: Point) -> None:
        stored.bone = point.bone
        stored.place = inverses[point.bone] @ Vector(point.at)

    for muscle in muscles:
        each = settings.muscles.get(muscle.name) or settings.muscles.add()
        each.name, each.bulk, each.tone = muscle.name, muscle.bulk, muscle.tone
        each.bellies.clear()
        for belly in muscle.bellies:
            stored = each.bellies.add()
            for point in belly.line:
                put(stored.line.add(), point)
            put(stored.bed, belly.bed)
            stored.origin_tendon, stored.insertion_tendon = belly.tendons
            stored.width, stored.thickness, stored.relaxed = belly.width, belly.thickness, belly.relaxed
            stored.shape = json.dumps(belly.shape) if belly.shape else ""
    settings.version = VERSION


def remove_muscles(rig: Object, numbers: Sequence[int]) -> None:
    settings = rig.personae.muscles
    handles.finish(rig)
    for number in sorted(numbers, reverse=True):
        settings.muscles.remove(number)
    _renumber_keys(rig, numbers)
    settings.active = min(settings.active, max(len(settings.muscles) - 1, 0))


def _renumber_keys(rig: Object, removed: Sequence[int]) -> None:
    """Blender keys a muscle's tension by its place in the list."""
    if (animation := rig.animation_data) is None:
        return
    actions = {animation.action, rig.personae.bake.displaced,
               *(strip.action for track in animation.nla_tracks for strip in action_strips(track))}
    others = {other.animation_data.action for other in bpy.data.objects if other != rig and other.animation_data}
    curves = [curve for action in actions - others if action and not action.library for curve in compat.curves(action)]
    for curve in (*curves, *animation.drivers):
        if match := _PATH.fullmatch(curve.data_path):
            number = int(match[2])
            curve.data_path = f"{match[1]}[{number - sum(each < number for each in removed)}]{match[3]}"
            if number in removed:  # kept, out of play, as Blender keeps the keys of a deleted bone
                curve.data_path, curve.mute = f"personae.muscles.removed[{number}]{match[3]}", True


def _check_version(rig: Object) -> None:
    check_known(rig.personae.muscles.version, VERSION, f'The muscles of "{rig.name}" were made')
