"""Poses from a plan. Nothing is carried from one call to the next, so any window of times gives the same poses."""

from typing import Protocol

import numpy as np

from ..body import rotation
from ..body.body import Body, Poses
from ..body.easing import smoothstep
from ..body.plane import raised
from ..body.skeleton import HUMAN, INDEX, JOINTS, LEG_JOINTS, SIDES, bend
from . import arm, signals
from .blend import Blend
from .clips.overlay import overlay
from .dog.plan import DogPlan
from .dog.pose import pose_dog
from .landmarks import SPACES
from .legs.leg import leg_rotations
from .locomotion import Locomotion
from .upper_body import NECK_SHARES, SPINE_SHARES, Angles

EYES = (0.07, 0, 0.07)  # from the head joint
MOST_LOOK = 78, 58  # degrees that neck and head turn, and nod
TOO_CLOSE = 0.12, 0.3  # reference metres from the head joint, between which a gaze takes hold
OVERHEAD = 0.1, 0.5  # the same for the sine of its angle from the spine, along which no side is the right one
TRUNK_LOOK = 0.3  # the share of a look to the side that the trunk takes

Frame = tuple[np.ndarray, np.ndarray]  # a joint's place and rotation in the world


class Composite(Protocol):
    """A plan that is made of others."""

    def pose(self, seconds: np.ndarray) -> Poses: ...


def pose(plan: Locomotion | DogPlan | Composite, seconds: np.ndarray) -> Poses:
    if not isinstance(plan, Locomotion | DogPlan):
        return plan.pose(seconds)
    if isinstance(plan, DogPlan):
        return pose_dog(plan, seconds)
    times, body, pelvis = seconds / plan.scale.tempo, plan.body, plan.pelvis
    read = plan.course.sampler(times)
    place, yaw = read(pelvis.place), read(pelvis.yaw)
    hips = raised(place, read(pelvis.height))
    rotations, angles = _bend_joints(plan.angles, read, len(times))
    turn = rotations[INDEX["hips"]] = rotation.yaw_pitch_roll(yaw, read(pelvis.pitch), read(pelvis.roll))

    if "look" in plan.blend.goals:
        _look(body, plan.blend, read, hips, rotations, angles)
    for side, path in zip(SIDES, plan.feet, strict=True):
        for joint, solved in zip(LEG_JOINTS, leg_rotations(body, side, path, times, hips, turn, yaw), strict=True):
            rotations[INDEX[f"{joint}.{side}"]] = plan.blend.bent(HUMAN, f"{joint}.{side}", solved, read)
    overlay(body, plan.layers, plan.blend, plan.course, times, hips, rotations)
    for side in SIDES:
        _place_hand(body, side, plan.blend, read, hips, rotations)
    return Poses(hips * plan.scale.size, rotations.transpose(1, 0, 2))


def _bend_joints(planned: Angles, read: signals.Sampler, count: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Rotations (all joints, count, 4), and the angles (3, count) of those that are planned.

    Joints that keep still, as most fingers do, are worked out once.
    """
    moving = [joint for joint, each in planned.items() if not all(isinstance(angle, float) for angle in each)]
    still = [joint for joint in planned if joint not in moving]
    fixed, resting = np.reshape([planned[joint] for joint in still], (-1, 3, 1)), np.zeros((len(JOINTS), 1, 4))
    resting[[INDEX[joint] for joint in still]] = HUMAN.bend_many(still, fixed)
    rotations, angles = resting.repeat(count, axis=1), np.empty((len(moving), 3, count))
    for row, joint in enumerate(moving):
        for axis, angle in enumerate(planned[joint]):
            angles[row, axis] = read(angle)
    rotations[[INDEX[joint] for joint in moving]] = HUMAN.bend_many(moving, angles)
    return rotations, dict(zip(moving + still, [*angles, *fixed], strict=True))


def _frame(body: Body, hips: np.ndarray, rotations: np.ndarray, name: str) -> Frame:
    joint = JOINTS[INDEX[name]]
    if joint.parent is None:
        return hips, rotations[INDEX[name]]
    place, turn = _frame(body, hips, rotations, joint.parent)
    return place + rotation.rotate(turn, body.offset(name)), rotation.multiply(turn, rotations[INDEX[name]])


def _look(
    body: Body, blend: Blend, read: signals.Sampler, hips: np.ndarray, rotations: np.ndarray,
    angles: dict[str, np.ndarray]
) -> None:
    """Turns trunk, neck and head to a point. What a gesture adds to the head, such as a nod, rides on top."""
    weight, point = blend.read("look", read)
    weight = weight * smoothstep(rotation.length(point - _frame(body, hips, rotations, "head")[0]), *TOO_CLOSE)

    def direction() -> tuple[np.ndarray, np.ndarray]:
        head, turn = _frame(body, hips, rotations, "head")
        chest = _frame(body, hips, rotations, "upper_chest")[1]
        x, y, z = rotation.rotate(rotation.inverse(chest), point - head - rotation.rotate(turn, EYES)).T
        # A gaze lets go of what is behind, where it would flip from one shoulder to the other.
        aside = np.degrees(np.arctan2(y, x))
        aside *= 1 - smoothstep(np.abs(aside), 125, 178)
        aside *= smoothstep(np.sin(np.arctan2(np.hypot(x, y), z)), *OVERHEAD)
        return aside, np.degrees(np.arctan2(-z, np.hypot(x, y)))

    aside, _ = direction()
    for joint, (_, _, share) in SPINE_SHARES.items():
        flex, abduct, twist = angles[joint]
        rotations[INDEX[joint]] = bend(joint, flex, abduct, twist + weight * share * TRUNK_LOOK * aside)
    aside, down = (most * np.tanh(angle / most) for angle, most in zip(direction(), MOST_LOOK, strict=True))
    for joint, (nod, _, turn) in NECK_SHARES.items():
        flex, abduct, twist = angles[joint]
        flex = flex + weight * (nod * down + read(blend.added(f"{joint}/flex")) - flex)
        twist = twist + weight * (turn * aside + read(blend.added(f"{joint}/twist")) - twist)
        rotations[INDEX[joint]] = bend(joint, flex, abduct, twist)


def _place_hand(
    body: Body, side: str, blend: Blend, read: signals.Sampler, hips: np.ndarray, rotations: np.ndarray
) -> None:
    """Each space's arm is solved by itself and the joints are blended, so that hands travel in arcs."""
    goals = {
        space: blend.read(f"hand.{side}@{space}", read) for space in SPACES if f"hand.{side}@{space}" in blend.goals
    }
    joints = [INDEX[f"{joint}.{side}"] for joint in ("upper_arm", "forearm", "hand")]
    later = sum(weight for weight, _ in goals.values())
    for space, (weight, goal) in goals.items():
        later = later - weight
        rows = np.flatnonzero(weight > 1e-6)
        if not len(rows):
            continue
        goal, posed = goal[rows], (body, hips[rows], rotations[:, rows])
        if space != "world":
            origin, turn = _frame(*posed, space)
            goal[:, :9] = rotation.rotate(turn[:, None], goal[:, :9].reshape(-1, 3, 3)).reshape(-1, 9)
            goal[:, :3] += origin
        solved = arm.reach(body, side, _frame(*posed, f"upper_arm.{side}")[0], _frame(*posed, f"shoulder.{side}")[1],
                           _frame(*posed, "upper_chest")[1], goal)
        share = weight[rows] / np.maximum(1 - later, weight)[rows]
        for joint, turn in zip(joints, solved, strict=True):
            rotations[joint, rows] = rotation.mix(rotations[joint, rows], turn, share)
