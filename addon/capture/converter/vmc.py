"""VMC's bones as poses. Unity is left-handed, with x to the right, y up and z forward."""

import math
from collections.abc import Container, Mapping
from functools import cache, lru_cache

import numpy as np

from ...body import rotation
from ...body.body import Poses
from ...body.rig.instant import in_world
from ...body.rig.rest import RELAXED_THUMB
from ...body.skeleton import FINGERS, HUMAN, INDEX, PARENTS, SIDES
from ...errors import Refusal
from ..raw import ROOT, VMC, Frame
from .calibration import Calibration
from .performer import at_ease, calibration_pose
from .unsensed import follow_arm

_LIMBS = {"UpperLeg": "thigh", "LowerLeg": "shin", "Foot": "foot", "Toes": "toe", "Shoulder": "shoulder",
          "UpperArm": "upper_arm", "LowerArm": "forearm", "Hand": "hand"} | {
    f"{name}{link}": f"{finger}{number}"
    for name, finger in zip(("Thumb", "Index", "Middle", "Ring", "Little"), FINGERS, strict=True)
    for number, link in enumerate(("Proximal", "Intermediate", "Distal"), start=1)}
_SIDES = {"Left": "L", "Right": "R"}
BONES = {"Hips": "hips", "Spine": "spine", "Chest": "chest", "UpperChest": "upper_chest", "Neck": "neck",
         "Head": "head"} | {f"{word}{name}": f"{joint}.{side}"
                            for word, side in _SIDES.items() for name, joint in _LIMBS.items()}
_VRM1_BONES = {bone: joint for bone, joint in BONES.items() if not joint.startswith("thumb2")} | {
    f"{word}Thumb{link}": f"thumb{number}.{side}"
    for word, side in _SIDES.items() for number, link in enumerate(("Metacarpal", "Proximal"), start=1)}
_ABOVE = [0, *PARENTS[1:]]
_PLACE_AXES = np.array([[0.0, -1, 0], [0, 0, 1], [1, 0, 0]])  # `unity @ _PLACE_AXES` is in the body's axes
_TURN_AXES = np.block([[np.ones((1, 1)), np.zeros((1, 3))], [np.zeros((3, 1)), -_PLACE_AXES]])


def vmc_poses(calibration: Calibration | None, turns: Mapping[str, np.ndarray], places: Mapping[str, np.ndarray],
              frames: int) -> Poses:
    """From (frames, width) samples, in the avatar's metres."""
    joints = {bone: joint for bone, joint in _bones(turns).items() if bone in turns}
    maps, lacking = _maps(calibration, frozenset(joints.values()))
    rotations = np.empty((len(INDEX), frames, 4))
    rotations[:] = lacking[:, None]
    if rows := [INDEX[joint] for joint in joints.values()]:
        rotations[rows] = np.array([turns[bone] for bone in joints]) @ maps[rows]
    for word, side in _SIDES.items():
        if f"{word}UpperArm" in turns and not turns.get(f"{word}Shoulder", np.zeros((1, 4)))[:, 1:].any():
            follow_arm(rotations.transpose(1, 0, 2), side)
    hips = places.get("Hips", np.zeros((frames, 3))) @ _PLACE_AXES
    if {"LeftUpperLeg", "RightUpperLeg", "Hips"} <= places.keys() and "Hips" in turns:
        between = (places["LeftUpperLeg"] + places["RightUpperLeg"]) / 2 @ _PLACE_AXES
        hips = hips + rotation.rotate(turns["Hips"] @ _TURN_AXES, between)
    if ROOT in turns and turns[ROOT][:, 1:].any():
        root = turns[ROOT] @ _TURN_AXES
        hips, rotations[0] = rotation.rotate(root, hips), rotation.multiply(root, rotations[0])
    return Poses(hips + places.get(ROOT, np.zeros(3)) @ _PLACE_AXES, rotations.transpose(1, 0, 2))


def leg_length(places: Mapping[str, np.ndarray]) -> float:
    """The avatar's; 0 if it was not sent."""
    bones = [f"{word}{name}" for word in _SIDES for name in ("LowerLeg", "Foot")]
    return sum(math.hypot(*places[bone][0].tolist()) for bone in bones) / 2 if places.keys() >= {*bones} else 0.0


def calibrate_bones(frame: Frame, pose: str) -> Calibration:
    """For a sender whose bones are not normalised, so that no rotation is no T-pose."""
    joints = {bone: joint for bone, joint in _bones(frame.turns).items() if bone in frame.turns}
    if not joints:
        raise Refusal("The sender has sent no bones. Load an avatar in it, and start its tracking")
    local = np.tile(rotation.IDENTITY, (len(INDEX), 1))
    rows = [INDEX[joint] for joint in joints.values()]
    local[rows] = rotation.unit(np.array([frame.turns[bone] for bone in joints], float)) @ _TURN_AXES
    return Calibration(VMC, pose, joints, in_world(local)[rows], np.tile(rotation.IDENTITY, (len(rows), 1)), True)


def to_unity(poses: Poses) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each normalised bone's (frames, 4), and the place of the hips."""
    maps, _ = _maps(None, frozenset(INDEX))
    return ({bone: poses.rotations[:, INDEX[joint]] @ maps[INDEX[joint]].T for bone, joint in BONES.items()},
            poses.hips @ _PLACE_AXES.T)


def _bones(sent: Container[str]) -> dict[str, str]:
    return _VRM1_BONES if "LeftThumbMetacarpal" in sent or "RightThumbMetacarpal" in sent else BONES


@lru_cache(8)
def _maps(calibration: Calibration | None, sent: frozenset[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each joint, the (4, 4) that takes its bone's quaternion to its own, and its rotation if none is sent."""
    mounts = _t_pose().copy()
    if calibration is not None:
        known = dict(zip(calibration.joints.values(), calibration.mounts, strict=True))
        posed = calibration_pose(calibration.pose)
        for joint, index in INDEX.items():
            mounts[index] = known.get(joint, rotation.multiply(mounts[_ABOVE[index]], posed[index]))
    before = rotation.inverse(mounts[_ABOVE])
    before[0] = rotation.IDENTITY
    maps = rotation.multiply(before[:, None], _TURN_AXES, mounts[:, None])
    on_the_way = {above for joint in sent for above in HUMAN.lineage[joint]}
    return maps, np.where([[joint in on_the_way] for joint in INDEX], maps[:, 0], at_ease())


@cache
def _t_pose() -> np.ndarray:
    """(joints, 4) in the world: VRM's, whose thumbs lie level, halfway between forward and out."""
    world = in_world(calibration_pose("T"))
    for side, outward in zip(SIDES, (1, -1), strict=True):
        hand = world[INDEX[f"hand.{side}"]]
        swing = rotation.between(rotation.rotate(hand, RELAXED_THUMB * (1, outward, 1)), np.array([1.0, outward, 0]))
        world[[INDEX[f"thumb{link}.{side}"] for link in (1, 2, 3)]] = rotation.multiply(swing, hand)
    return world
