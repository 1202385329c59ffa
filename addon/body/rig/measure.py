"""Measures a mapped rig, in its own units and wherever its object may stand."""

from dataclasses import dataclass

import numpy as np

from ..body import Body
from ..rotation import Z, unit
from ..skeleton import FINGERS, HUMAN, INDEX, JOINTS, SIDES, Skeleton, other_side
from .bones import Bones
from .flesh import arm_spread, face, sole_of_bones, sole_of_skin
from .mapping import CONTROLS, SPINE, Mapping, middles
from .rest import RELAXED_THUMB, Points, rest_frames

# For each bone that moves any skin, those (points, 3) at rest in armature space.
Skin = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Figure:
    """A rig at rest. A mirrored object is taken as one of negative scale, so its points here are negated."""

    mapping: Mapping  # by the sides that the world sees, and with the top of the spine as `upper_chest`
    body: Body
    points: np.ndarray  # (joints, 3) in armature space
    frames: np.ndarray  # (joints, 3, 3): from each segment's neutral axes to armature space
    floor: np.ndarray  # the point under the hips, level with the soles


def up_axis(bones: Bones, mapping: Mapping, world_up: np.ndarray) -> np.ndarray:
    feet, hips, shoulders = middles(bones, mapping, "foot", "thigh", "upper_arm")
    return squared_up(unit(unit(hips - feet) + unit(shoulders - feet)), world_up)


def squared_up(along: np.ndarray, world_up: np.ndarray) -> np.ndarray:
    """Nobody stands quite straight: take the armature's axis, or else the world's up, that the body is nearest to."""
    nearest = np.abs(along).argmax()
    axis = np.eye(3)[nearest] * np.sign(along[nearest])
    off_axis, off_world = np.degrees(np.arccos(np.clip([along @ axis, along @ world_up], -1, 1)))
    if min(off_axis, off_world) > 30:
        return along
    return axis if off_axis < off_world + 3 else world_up


def as_seen(bones: Bones, mapping: Mapping, up: np.ndarray, mirrored: bool) -> Mapping:
    """A mirror swaps the sides, whether it is in the object's scale or was applied to the bones."""
    forward = unit(np.cross(bones.head(mapping["thigh.L"]) - bones.head(mapping["thigh.R"]), up))
    toes = sum((bones.head(mapping[f"toe.{side}"]) - bones.head(mapping[f"foot.{side}"])) @ forward
               for side in SIDES if f"toe.{side}" in mapping)
    backward = toes < -0.05 * bones.distance(mapping["thigh.L"], mapping["foot.L"])
    seen = {other_side(slot) if backward != mirrored else slot: bone for slot, bone in mapping.items()}
    seen["upper_chest"] = seen.pop([joint for joint in SPINE if joint in seen][-1])
    return seen


def measure(bones: Bones, mapping: Mapping, skin: Skin, up: np.ndarray, mirrored: bool) -> Figure:
    mapping = as_seen(bones, mapping, up, mirrored)
    sign = -1 if mirrored else 1
    forward = unit(np.cross(bones.head(mapping["thigh.L"]) - bones.head(mapping["thigh.R"]), up))
    axes = np.array([forward, np.cross(sign * up, forward), sign * up]).T
    to_body = sign * axes
    at = {slot: bones.head(bone) @ to_body for slot, bone in mapping.items()}
    at["hips"] = (at["thigh.L"] + at["thigh.R"]) / 2
    for side in SIDES:
        if f"hand.{side}" not in at:
            at[f"hand.{side}"] = _wrist(bones, mapping, side) @ to_body
    shares = {joint: share @ to_body for joint, share in skin_shares(bones, mapping, skin, HUMAN).items()}
    frames = rest_frames(at, {joint: tip @ to_body for joint, tip in _fingertips(bones, mapping).items()}, shares)
    _place_lacking(at, frames)
    offsets = np.array([(at[joint.name] - at[joint.parent or "hips"]) @ frames[joint.parent or "hips"]
                        for joint in JOINTS])
    neutral = {
        name: offsets[[INDEX[above] for above in lineage]].sum(axis=0) for name, lineage in HUMAN.lineage.items()
    }
    flesh = {joint: (share - at[joint]) @ frames[joint] for joint, share in shares.items()}
    leg = float(neutral["thigh.L"][2] - neutral["foot.L"][2])
    toes = [offsets[INDEX[f"toe.{side}"]].copy() for side in SIDES]
    ankle = float(at["foot.L"][2] + at["foot.R"][2]) / 2
    toe = max(toes, key=np.linalg.norm)
    sole = sole_of_skin(flesh, toes, leg) or sole_of_bones(toe, leg, ankle)
    for side in SIDES:
        if f"toe.{side}" not in mapping:
            offsets[INDEX[f"toe.{side}"]] = offset = np.array([sole.tip, 0, -sole.depth])
            at[f"toe.{side}"] = at[f"foot.{side}"] + frames[f"foot.{side}"] @ offset
    jointed = all(f"toe.{side}" in mapping for side in SIDES)
    toe_length = max(sole.tip - float(toe[0]), 0.01 * leg) if jointed else 0.0
    body = Body(offsets, sole.depth, sole.heel, toe_length, sole.width, arm_spread(flesh, neutral),
                face=face(flesh["head"]))
    return Figure(
        mapping, body, np.array([at[joint] for joint in INDEX]) @ axes.T,
        axes @ np.array([frames[joint] for joint in INDEX]), axes @ (*at["hips"][:2], ankle - sole.depth))


def palms(bones: Bones, mapping: Mapping, side: str) -> list[str]:
    """Where there is no hand bone, the forearm's children that lead to fingers."""
    forearm = mapping[f"forearm.{side}"]
    knuckles = [mapping[joint] for finger in FINGERS if (joint := f"{finger}1.{side}") in mapping]
    return sorted({way[0] for knuckle in knuckles if (way := bones.between(forearm, knuckle))})


def _wrist(bones: Bones, mapping: Mapping, side: str) -> np.ndarray:
    """For an arm without a hand bone."""
    shoulder, elbow = bones.heads([mapping[f"upper_arm.{side}"], mapping[f"forearm.{side}"]])
    below = palms(bones, mapping, side) or bones.children[mapping[f"forearm.{side}"]]
    wrist = bones.heads(below).mean(axis=0) if below else elbow
    return wrist if np.linalg.norm(wrist - elbow) > 0.5 * np.linalg.norm(elbow - shoulder) else 2 * elbow - shoulder


def _fingertips(bones: Bones, mapping: Mapping) -> Points:
    """End bones that carry on from a finger's bones, by no more than a sharp bend."""
    tips = {}
    for joint, bone in mapping.items():
        parent, children = bones.parents[bone], bones.children[bone]
        if joint.startswith(FINGERS) and parent and len(children) == 1:
            before, head, tip = bones.heads([parent, bone, children[0]])
            if unit(head - before) @ unit(tip - head) > 0.05:
                tips[joint] = tip
    return tips


def _place_lacking(at: Points, frames: dict[str, np.ndarray]) -> None:
    """A lacking joint goes to the next one down, so that its turn moves no bone's head. Fingers are made up."""
    for joint in reversed(JOINTS):
        if joint.name in at and joint.parent and joint.parent not in at:
            at[joint.parent] = at[joint.name]
    for joint in JOINTS:
        if joint.name in at or not joint.parent:
            continue
        name, side = joint.name.split(".")
        forearm = np.linalg.norm(at[f"hand.{side}"] - at[f"forearm.{side}"])
        if name == "toe":
            offset = np.zeros(3)  # until the sole is known
        elif name.startswith("thumb"):
            offset = 0.14 * RELAXED_THUMB * (1, 1 if side == "L" else -1, 1)
        elif name.endswith("1"):
            offset = np.array([0.19 - 0.076 * FINGERS.index(name[:-1]), 0, -0.36])
        else:
            offset = -0.13 * Z
        at[joint.name] = at[joint.parent] + frames[joint.parent] @ offset * forearm


def skin_shares(bones: Bones, mapping: Mapping, skin: Skin, skeleton: Skeleton) -> Points:
    """The skin of each joint's bone, and of the unmapped bones under that."""
    joints = {bone: CONTROLS.get(slot, slot) for slot, bone in mapping.items()}
    shares: dict[str, list[np.ndarray]] = {joint: [np.empty((0, 3))] for joint in skeleton.index}
    for bone, parent in bones.parents.items():
        if bone not in joints and parent in joints:
            joints[bone] = joints[parent]
        if bone in joints and bone in skin:
            shares[joints[bone]].append(skin[bone])
    return {joint: np.concatenate(share) for joint, share in shares.items()}
