"""Which bones are keyed, and what each of them needs."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from ...errors import Refusal
from ..rotation import dot, inverse, length, multiply
from ..skeleton import SIDES
from . import rigify
from .bones import Bones
from .mapping import CONTROLS, Mapping
from .measure import Figure, palms
from .trunk import toes_beside
from .turns import from_matrix


@dataclass(frozen=True, eq=False)
class Drive:
    """A bone that is keyed to move as one piece with a joint's segment."""

    bone: str
    joint: str
    carrier: str | None  # the joint that the bone's parent moves with; None if it stays with the object
    inherits: bool  # it turns with its carrier
    # (4, 4): times the joint's rotation relative to the carrier's, gives the bone's. None if its turn doesn't matter.
    turn: np.ndarray | None
    location_axes: np.ndarray | None  # (3, 3) in armature space; None if its parent brings it to the right place
    head: np.ndarray  # in the space of the figure's points
    bears_feet: bool


def plan_drives(bones: Bones, figure: Figure, skinned: Container[str], mirrored: bool) -> list[Drive]:
    mapping, skeleton = figure.mapping, figure.body.skeleton
    if rigify.is_rigify(bones, mapping):
        keyed, passive, extras = rigify.controls(bones, mapping), rigify.followers(bones, mapping), {}
    else:
        keyed, passive = {bone: CONTROLS.get(slot, slot) for slot, bone in mapping.items()}, {}
        extras = _extras(bones, mapping)
    keyed = extras | keyed
    heads = dict(zip(bones.parents, bones.matrices[:, :3, 3] * (-1 if mirrored else 1), strict=True))
    if not bones.constrained:
        keyed |= {bone: _nearest_segment(figure, heads[bone]) for bone in _left_behind(bones, keyed, skinned)}

    def carrier(bone: str) -> str | None:
        return next((keyed.get(above) or passive[above] for above in bones.ancestors(bone)
                     if above in keyed or above in passive), None)

    def strays(bone: str) -> bool:
        """Its head is not the pivot of every joint between its carrier and its own."""
        above = carrier(bone)
        if above is None:
            return True
        between = {*skeleton.lineage[above]} ^ {*skeleton.lineage[keyed[bone]]}
        pivots = figure.points[[skeleton.index[joint] for joint in between]]
        return bool((np.abs(pivots - heads[bone]) > 1e-5 * figure.body.leg_length).any())

    for bone in [bone for bone in bones.parents if bone in keyed]:
        for above in bones.ancestors(bone):
            if above in bones.hinged and above not in keyed and not passive and (joint := carrier(above)):
                keyed[above] = joint
        if bone in bones.connected and bone not in extras and strays(bone):
            keyed[_free_ancestor(bones, bone, keyed)] = keyed[bone]

    order = [bone for bone in bones.parents if bone in keyed]
    legs = {above for bone in order if keyed[bone][:-2] in skeleton.legs for above in (bone, *bones.ancestors(bone))}
    carriers = [carrier(bone) for bone in order]
    turns = _turns(bones, figure, order, [keyed[bone] for bone in order], carriers)
    poles = {bone for slot, bone in mapping.items() if "_pole" in slot}
    return [
        Drive(bone, keyed[bone], above, bone not in bones.hinged, None if bone in poles else turn,
              _location_axes(bones, bone) if bone not in bones.connected and strays(bone) else None, heads[bone],
              (bone in legs or keyed[bone] == "hips" or above is None) and bone not in poles)
        for bone, above, turn in zip(order, carriers, turns, strict=True)
    ]


def bones_to_rest(bones: Bones, mapping: Mapping, drives: list[Drive]) -> list[str]:
    """Those whose pose would spoil the body's. Faces, tails, capes and the like stay the animator's."""
    found = {drive.bone for drive in drives}
    if rigify.is_rigify(bones, mapping):
        found.update(rigify.body_controls(bones))
    else:
        found.update(above for drive in drives for above in bones.ancestors(drive.bone))
        limbs = [bone for slot, bone in mapping.items() if slot.startswith(("thigh", "foot", "shoulder", "upper_arm"))]
        found.update(bone for limb in limbs for bone in bones.subtree(limb))
    return [bone for bone in bones.parents if bone in found]


def _extras(bones: Bones, mapping: Mapping) -> dict[str, str]:
    """Bones that share a joint: a row of toes, and the palm bones of an arm without a hand."""
    found: dict[str, str] = {}
    for side in SIDES:
        if f"toe.{side}" in mapping:
            found |= dict.fromkeys(toes_beside(bones, mapping, side), f"toe.{side}")
        if f"hand.{side}" not in mapping:
            found |= dict.fromkeys(palms(bones, mapping, side), f"hand.{side}")
    return {bone: joint for bone, joint in found.items() if bone not in mapping.values()}


def _left_behind(bones: Bones, keyed: dict[str, str], skinned: Container[str]) -> list[str]:
    """Bones that move skin but hang from no keyed bone: constraints held them before the rig was exported."""
    roots = {above for bone in keyed for above in bones.ancestors(bone)}
    found, carried = [], set(keyed)
    for bone, parent in bones.parents.items():
        if parent in carried:
            carried.add(bone)
        elif bone in skinned and bone not in carried and bone not in roots:
            carried.add(bone)
            found.append(bone)
    return found


def _nearest_segment(figure: Figure, point: np.ndarray) -> str:
    points, up = figure.points, figure.frames[0][:, 2]
    skeleton = figure.body.skeleton
    neck, head = points[skeleton.index["neck"]], points[skeleton.index["head"]]
    if (point - neck) @ up > 0.3 * (head - neck) @ up:
        return "head"
    starts = points[list(skeleton.parents[1:])]
    spans = points[1:] - starts
    shares = np.clip(dot(point - starts, spans) / np.maximum(dot(spans, spans), 1e-30), 0, 1)
    return skeleton.joints[skeleton.parents[1 + int(length(starts + shares[:, None] * spans - point).argmin())]].name


def _free_ancestor(bones: Bones, bone: str, keyed: dict[str, str]) -> str:
    """The nearest bone that can take a connected bone to its place."""
    free = next(above for above in bones.ancestors(bone) if above in keyed or above not in bones.connected)
    if free in keyed:
        raise Refusal(f'"{bone}" ({keyed[bone]}) is connected to "{free}" ({keyed[free]}), which would pull it out of '
                      "place. Turn off its Connected option, or change the mapping")
    return free


def _location_axes(bones: Bones, bone: str) -> np.ndarray:
    if bone not in bones.parent_located:
        return bones.axes(bone)
    parent = bones.parents[bone]
    return bones.axes(parent) if parent else np.eye(3)


def _turns(bones: Bones, figure: Figure, names: list[str], joints: list[str], carriers: list[str | None]) -> np.ndarray:
    """(bones, 4, 4). A product with fixed quaternions on both sides is linear, so it is one matrix."""
    own = from_matrix(np.array([bones.axes(name) for name in names]))
    frames = np.concatenate([from_matrix(figure.frames), [[1, 0, 0, 0]]])
    index = figure.body.skeleton.index
    above = [index[joint] if joint and name not in bones.hinged else -1
             for name, joint in zip(names, carriers, strict=True)]
    before = multiply(inverse(own), frames[above])
    after = multiply(inverse(frames[[index[joint] for joint in joints]]), own)
    return multiply(before[:, None], np.eye(4), after[:, None])
