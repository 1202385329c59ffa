"""Turns a pose of the standard human into primitives. Each pose here is one row of Poses."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, forward_kinematics
from ...body.rotation import X, Y, Z
from ...body.skeleton import FINGERS, INDEX, JOINTS, LEG_JOINTS, PARENTS, SIDES, bend
from ..anatomy import ANGLES, SHIFTS, limits
from ..parts import PARTS, part_of
from . import editing
from .assembly import Assembly, Library, Phase, Primitive, unfold

MOVED = 1.0  # degrees by which a joint has been posed
SHIFTED = 0.01  # of the leg's length, by which the hips have been moved
LIFTED = 0.05  # of the leg's length, by which a raised foot is above the other


def group_of(joint: str) -> str:
    """What is taken as a whole, in words. Fingers go by themselves, so that posing an arm keeps its hand's shape."""
    part = PARTS[part_of(joint)]
    return part.replace("arm", "fingers") if joint.startswith(FINGERS) else part


def as_rigged(hips: np.ndarray, turns: np.ndarray, mapped: Collection[str]) -> Poses:
    """From rotations (joints, 4) in the world. A joint without a bone is not bent."""
    turns = turns.copy()
    for joint, parent in enumerate(PARENTS[1:], start=1):
        if JOINTS[joint].name not in mapped:
            turns[joint] = turns[parent]
    local = rotation.multiply(rotation.inverse(turns[list(PARENTS[1:])]), turns[1:])
    return Poses(hips[None], np.concatenate([turns[:1], local])[None])


def posed_groups(body: Body, pose: Poses, before: Poses) -> list[str]:
    apart = _apart(pose.rotations[0], before.rotations[0])
    groups = [group_of(joint.name) for joint, angle in zip(JOINTS, apart, strict=True) if angle > MOVED]
    if rotation.length(pose.hips - before.hips)[0] > SHIFTED * body.leg_length:
        groups.append(group_of("hips"))
    return list(dict.fromkeys(groups))


def primitives(body: Body, size: float, pose: Poses, standing: Poses, joints: Collection[str]) -> list[Primitive]:
    """What takes `joints` from the stand to the pose. A foot that bears weight is left on its footstep."""
    turns, moves = _hinged(pose.rotations[0]), []
    planted, hips = _hips(body, size, pose)
    for joint in (joint for joint in INDEX if joint in joints):
        stem, _, side = joint.partition(".")
        if stem in LEG_JOINTS and side in planted:
            heel = _heel(body, pose, joint) if stem == "foot" else 0
            moves.append(Primitive(joint, {"heel": heel}) if heel > 3 * MOVED else Primitive(joint, release=True))
            continue
        if joint == "hips":
            values = hips - _hips(body, size, standing, planted)[1]
        else:
            values = angles_of(joint, turns[INDEX[joint]])
            if not side or stem == "shoulder":  # these add to the stand
                values = values - angles_of(joint, standing.rotations[0, INDEX[joint]])
        move = Primitive(joint)
        for axis, value in zip(ANGLES + SHIFTS, values.tolist(), strict=False):
            if any(limits(joint, axis, "human")):
                move = editing.with_goal(move, axis, round(value, 1 if axis in ANGLES else 3) + 0.0, "human")
        moves.append(move)
    return moves


def taking(assembly: Assembly, index: int, taken: list[Primitive], library: Library) -> Assembly:
    """The phase with `taken` in place of what it did with those groups of joints."""
    def joints(*phases: Phase) -> set[str]:
        return {move.joint for each in unfold(phases, library) for move in each.moves if isinstance(move, Primitive)}

    phase, groups, moved = assembly.phases[index], {group_of(move.joint) for move in taken}, joints(*assembly.phases)
    kept = [move for move in phase.moves if not set(map(group_of, joints(replace(phase, moves=(move,))))) <= groups]
    taken = [move for move in taken if not move.release or move.joint in moved]
    return editing.charting(editing.with_phase(assembly, index, moves=(*kept, *taken)), taken, library)


def angles_of(joint: str, turn: np.ndarray) -> np.ndarray:
    """The flex, abduct and twist within the joint's limits that come nearest to a rotation: the inverse of `bend`."""
    axes, ranges = JOINTS[INDEX[joint]].axes, JOINTS[INDEX[joint]].limits
    signs = np.array([1, 1, np.linalg.det(axes)])
    basis = axes * signs[:, None]
    m = basis @ rotation.rotate(turn, basis).T
    abduct = np.arctan2(m[0, 2], np.hypot(m[1, 2], m[2, 2]))
    first = np.array([np.arctan2(-m[1, 2], m[2, 2]), abduct, np.arctan2(-m[0, 1], m[0, 0])])
    # Three angles describe a rotation in two ways. With the limb straight out to the side, flex and twist are one.
    ways = [first, first * (1, -1, 1) + np.pi, (0, np.arctan2(m[0, 2], m[2, 2]), np.arctan2(m[1, 0], m[1, 1]))]
    tried = np.clip(np.degrees(rotation.wrap(np.array(ways) * signs)), *ranges.T)
    return tried[np.argmin(_apart(bend(joint, *tried.T), turn) + 0.005 * np.abs(tried).sum(axis=1))]


def _apart(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.degrees(rotation.angle_between(one, other))


def _hinged(turns: np.ndarray) -> np.ndarray:
    """Animators bend elbows any way and twist wrists. The same hand is reached by turning the segments above."""
    turns = turns.copy()
    for side in SIDES:
        joints = [INDEX[f"{joint}.{side}"] for joint in ("upper_arm", "forearm", "hand")]
        upper, lower, hand = turns[joints]
        x, y, _ = rotation.rotate(lower, -Z)
        roll = rotation.about(Z, np.arctan2(y, x) if abs(y) > 0.03 and x > -abs(y) else 0.0)
        x, y, _ = rotation.rotate(hand, Y)
        twist = rotation.about(Z, np.arctan2(-x, y))
        turns[joints] = (rotation.multiply(upper, roll), rotation.multiply(rotation.inverse(roll), lower, twist),
                         rotation.multiply(rotation.inverse(twist), hand))
    return turns


def _heel(body: Body, pose: Poses, foot: str) -> int:
    ahead = rotation.rotate(forward_kinematics(body, pose)[1][0, INDEX[foot]], X)
    return round(np.degrees(np.arctan2(-ahead[2], np.hypot(*ahead[:2]))))


def _hips(body: Body, size: float, pose: Poses, planted: str = "") -> tuple[str, np.ndarray]:
    """The sides that bear weight, and the hips' angles and shifts from those feet."""
    places, turns = (each[0] for each in forward_kinematics(body, pose))
    heights = {side: places[INDEX[f"toe.{side}"], 2] for side in SIDES}
    planted = planted or "".join(s for s in SIDES if heights[s] < min(heights.values()) + LIFTED * body.leg_length)
    feet = [INDEX[f"foot.{side}"] for side in planted]
    balls = places[[INDEX[f"toe.{side}"] for side in planted]]
    x, y, _ = rotation.rotate(turns[feet], X).sum(axis=0)
    from_world = rotation.about(Z, -np.arctan2(y, x))
    forward, left, up = rotation.rotate(rotation.multiply(from_world, turns[0]), np.array([X, Y, Z]))
    angles = np.arcsin(np.clip(-forward[2], -1, 1)), -np.arctan2(left[2], up[2]), np.arctan2(forward[1], forward[0])
    return planted, np.r_[np.degrees(angles), rotation.rotate(from_world, places[0] - balls.mean(axis=0)) / size]
