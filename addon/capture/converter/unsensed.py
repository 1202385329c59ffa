"""A whole body from the segments that wear a sensor. Those keep their rotations in the world exactly."""

from itertools import pairwise

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...body.rotation import X, Y, Z
from ...body.skeleton import INDEX, JOINTS, SIDES
from ...motion.clips.clip import yaw_of
from .performer import at_ease, shrug_for

Turns = dict[str, np.ndarray]  # by joint: (frames, 4) in the world

# How much of a bend between the pelvis and the head has been made up to each joint.
TRUNK = {"hips": 0.0, "spine": 0.14, "chest": 0.27, "upper_chest": 0.4, "neck": 0.7, "head": 1.0}
# The shares of a sensor's lean that the pelvis takes when it has none of its own.
PELVIS_LEAN = {"spine": 0.7, "chest": 0.55, "upper_chest": 0.4, "head": 0.0}
NECK_REACH = np.radians(50)  # a head that alone is sensed turns about this far before the body follows
MOST_ANKLE, MOST_ROLL = np.radians((20, 35))
ARM_SWING = np.radians(18)  # the most, against the leg on its side


def whole_body(sensed: Turns, frames: int) -> np.ndarray:
    """(frames, joints, 4), each relative to its parent."""
    world = dict(sensed)
    _trunk(world, frames)
    for side, outward in zip(SIDES, (1, -1), strict=True):
        _arm(world, side, outward)
    for side in SIDES:
        _leg(world, side)
    rotations = np.repeat(at_ease()[:, None], frames, axis=1)
    rotations[0] = world["hips"]
    joints = [joint for joint in world if joint != "hips"]
    parents = np.array([world[JOINTS[INDEX[joint]].parent or ""] for joint in joints])
    rotations[[INDEX[joint] for joint in joints]] = rotation.multiply(
        rotation.inverse(parents), np.array([world[joint] for joint in joints]))
    return rotations.transpose(1, 0, 2)


def _trunk(world: Turns, frames: int) -> None:
    if "hips" not in world:
        world["hips"] = _pelvis(world, frames)
    known = [joint for joint in TRUNK if joint in world]
    for low, high in pairwise(known):
        for joint, height in TRUNK.items():
            if TRUNK[low] < height < TRUNK[high]:
                share = (height - TRUNK[low]) / (TRUNK[high] - TRUNK[low])
                world[joint] = rotation.mix(world[low], world[high], np.array(share))
    for joint in TRUNK:
        world.setdefault(joint, world[known[-1]])


def _pelvis(world: Turns, frames: int) -> np.ndarray:
    above = next((joint for joint in PELVIS_LEAN if joint in world), None)
    thighs = [world[joint] for side in SIDES if (joint := f"thigh.{side}") in world]
    if len(thighs) == 2:
        yaw = np.angle(sum(np.exp(1j * yaw_of(thigh)) for thigh in thighs))
    elif above == "head":
        yaw = yaw_of(world["head"])
        yaw = yaw - NECK_REACH * np.sin(yaw)
    else:
        yaw = yaw_of(world[above]) if above else np.zeros(frames)
    upright = rotation.about(Z, yaw)
    return rotation.mix(upright, world[above], np.array(PELVIS_LEAN[above])) if above else upright


def _arm(world: Turns, side: str, outward: int) -> None:
    collar, upper, lower, hand = (f"{joint}.{side}" for joint in ("shoulder", "upper_arm", "forearm", "hand"))
    if hand in world:
        world.setdefault(lower, world[hand])
    chest = world["upper_chest"]
    if lower not in world and upper not in world and world.keys() >= {"thigh.L", "thigh.R"}:
        stride = outward * (_pitch(world["thigh.R"]) - _pitch(world["thigh.L"]))
        world[upper] = rotation.multiply(chest, rotation.about(Y, ARM_SWING * np.tanh(1.2 * stride)),
                                         at_ease()[INDEX[upper]])
    if lower in world and upper not in world:
        # The elbow stays low while the forearm points ahead, and follows it out to the side, back or up.
        along = rotation.rotate(rotation.multiply(rotation.inverse(chest), world[lower]), -Z)
        ahead, aside, up = along.T
        follows = np.maximum(0.3 + 0.7 * smoothstep(outward * aside, 0.3, 1), smoothstep(-ahead, -0.2, 0.1))
        follows = np.maximum(follows, 0.6 * smoothstep(up, 0.3, 1))[:, None]
        elbow = rotation.unit(follows * along + (1 - follows) * np.array([0.05, 0.25 * outward, -1]))
        front = along - elbow + 0.2 * rotation.rotate(rotation.between(-Z, elbow), X)
        world[upper] = rotation.multiply(chest, rotation.frame(-elbow, front))
    if upper in world and collar not in world:
        arm = rotation.multiply(rotation.inverse(chest), world[upper])
        world[collar] = rotation.multiply(chest, _collar(arm, side))


def follow_arm(rotations: np.ndarray, side: str) -> None:
    """Changes (frames, joints, 4) in which a collar bone was not captured. It would stay as high as in a T-pose."""
    collar, upper = INDEX[f"shoulder.{side}"], INDEX[f"upper_arm.{side}"]
    arm = rotation.multiply(rotations[:, collar], rotations[:, upper])
    rotations[:, collar] = _collar(arm, side)
    rotations[:, upper] = rotation.multiply(rotation.inverse(rotations[:, collar]), arm)


def _collar(arm: np.ndarray, side: str) -> np.ndarray:
    lift = 2 * np.arcsin(np.minimum(np.hypot(arm[:, 1], arm[:, 2]), 1))
    return rotation.about(X, (1 if side == "L" else -1) * shrug_for(lift))


def _leg(world: Turns, side: str) -> None:
    thigh, shin, foot = (f"{joint}.{side}" for joint in ("thigh", "shin", "foot"))
    if thigh not in world and shin not in world:
        world[shin] = rotation.about(Z, yaw_of(world["hips"]))
        if foot in world:
            world[shin] = rotation.mix(world[shin], world[foot], np.array(0.6))
    if thigh not in world:  # a shin leans forward under a bent knee
        world[thigh] = rotation.multiply(world[shin], rotation.about(Y, -1.3 * np.maximum(_pitch(world[shin]), 0)))
    if shin not in world:  # and hangs from a lifted thigh
        world[shin] = rotation.multiply(world[thigh], rotation.about(Y, np.maximum(-_pitch(world[thigh]), 0)))
    if foot not in world:  # it stays flat as far as an ankle bends, and lets go of the floor behind the body
        pitch = _pitch(world[shin])
        ankle = MOST_ANKLE * np.tanh(pitch / MOST_ANKLE) * (1 - smoothstep(pitch, *np.radians((25, 55))))
        roll = np.arcsin(np.clip(rotation.rotate(world[shin], Y)[:, 2], -1, 1))
        world[foot] = rotation.multiply(
            world[shin], rotation.about(X, -MOST_ROLL * np.tanh(roll / MOST_ROLL)), rotation.about(Y, -ankle))


def _pitch(turn: np.ndarray) -> np.ndarray:
    """How far the top of a hanging segment leans forward."""
    up = rotation.rotate(rotation.inverse(turn), Z)
    return np.arctan2(-up[:, 0], up[:, 2])
