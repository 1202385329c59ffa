"""A BVH file as captured motion, whatever its units, axes and rest pose."""

from collections.abc import Sequence

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, moved
from ...body.plane import flat
from ...body.rig.measure import Figure, measure
from ...body.rig.tables import Table
from ...body.rig.turns import from_matrix
from ...body.rotation import X, Z
from ...body.skeleton import FINGERS, INDEX, PARENTS, SIDES
from ...errors import Refusal
from ...motion.clips.clip import yaw_of
from ...motion.clips.feet import leg_frames
from ...motion.gait import LEG, reference_body
from ...progress import Work
from ..captured import Captured, frame_times
from ..cleanup.feet import heels_and_balls
from ..cleanup.options import Cleanup
from ..converter.performer import at_ease
from ..converter.unsensed import follow_arm
from .parse import Fault, parse
from .skeleton import Moving, in_motion, lead_in
from .stance import body_up, find_stance

MOST_TURNS = 20_000_000  # the scene's frames times the file's joints
AXES = np.concatenate([np.eye(3), -np.eye(3)])
STANDING = 0.2, np.radians(45)  # a foot that moves and turns less than this in a second bears weight
RIGID = 1e-3  # a bone whose quaternion changes by less was not captured
MOST_TILT = np.radians(30)  # a foot that always stands further from flat than this is on tiptoe
STRAIGHT_ON = np.radians(20)  # a walker who faces within this of the way that they go is sent along it


def convert_bvh(name: str, data: bytes, tables: Sequence[Table], saved: Sequence[Table], rate: float, cleanup: Cleanup
                ) -> Work[tuple[Captured, list[str]]]:
    """Yields the share that is read. Returns notes for the animator too."""
    try:
        bvh = yield from parse(data)
        first = lead_in(bvh)
        skipped = int(first is not None)
        times = frame_times((len(bvh.values) - 1 - skipped) * bvh.frame_time, rate)
        if len(times) * len(bvh.joints) > MOST_TURNS:
            raise Fault(f"has more than {MOST_TURNS:,} joints times frames")
        moving = in_motion(bvh, skipped, times, cleanup)
        stance, mapping, given = find_stance(moving, first, tables, saved)
    except Fault as fault:
        raise Refusal(f'"{name}" {fault}. Correct that, or export it again as BVH') from None
    bones = stance.bones()
    figure = measure(bones, mapping, {}, body_up(bones, mapping), False)
    body = reference_body(figure.body)
    poses = _poses(moving, stance, figure, bones.index)
    _level_feet(body, poses, rate, given)
    carriers = (mapping["hips"], *bones.ancestors(mapping["hips"]))
    placed = any(bvh.joints[bones.index[bone]].position for bone in carriers)
    return Captured(body, _on_origin(body, poses, rate), rate, placed), [f'"{name}" {note}' for note in bvh.notes]


def _poses(moving: Moving, stance: Moving, figure: Figure, rows: dict[str, int]) -> Poses:
    """With z up, in reference metres."""
    places, turns = moving.world
    at = {joint: rows[bone] for joint, bone in figure.mapping.items() if joint in INDEX}
    mapped, bones = [INDEX[joint] for joint in at], list(at.values())
    mounts = rotation.multiply(rotation.inverse(stance.world[1][0, bones]), from_matrix(figure.frames[mapped]))
    world = np.empty((len(places), len(INDEX), 4))
    world[:, mapped] = rotation.multiply(turns[:, bones], mounts)
    nearest = list(range(len(INDEX)))  # a joint without a bone is not bent
    for joint, index in INDEX.items():
        nearest[index] = index if joint in at else nearest[PARENTS[index]]
    world = world[:, nearest]
    rotations = rotation.multiply(rotation.inverse(world[:, PARENTS]), world)
    for side in SIDES:
        digits = [joint for joint in INDEX if joint.startswith(FINGERS) and joint.endswith(side)]
        jointed = sum(joint in at for joint in digits) > 3  # a stub or two only mark the hand's direction
        resting = [INDEX[joint] for joint in digits if not (jointed and joint in at)]
        rotations[:, resting] = at_ease()[resting]
        collar = at.get(f"shoulder.{side}")
        if collar is None or np.ptp(moving.turns[:, collar], axis=0).max() < RIGID:
            follow_arm(rotations, side)

    places = places[:, bones] * LEG / figure.body.leg_length
    column = {joint: number for number, joint in enumerate(at)}
    hips, feet = (places[:, [column[f"{joint}.{side}"] for side in SIDES]].mean(axis=1) for joint in ("thigh", "foot"))
    up = _world_up(places, hips, places[:, column["head"]] - feet, figure.frames[0][:, 2])
    righting = rotation.between(up, Z)
    rotations[:, 0] = rotation.multiply(righting, world[:, 0])
    return Poses(rotation.rotate(righting, hips), rotations)


def _world_up(places: np.ndarray, hips: np.ndarray, upward: np.ndarray, rest_up: np.ndarray) -> np.ndarray:
    """The axis that the body stands along. For one who lies down, that on whose zero they lie."""
    some = slice(None, None, len(hips) // 200 + 1)
    lowest, height = np.median((places[some] @ AXES.T).min(axis=1), axis=0), np.median(hips[some] @ AXES.T, axis=0)
    floored = (np.abs(lowest) < 0.15) & (height > 0.05)
    upright = rotation.unit(upward[some]).mean(axis=0) @ AXES.T
    return AXES[np.argmax(upright + 0.9 * floored + 0.3 * (AXES @ rest_up > 0.9) + 0.1 * AXES[:, 1])]


def _level_feet(body: Body, poses: Poses, rate: float, stance_given: bool) -> None:
    """A foot that bears weight is flat, which a rest pose with splayed legs or pointed toes does not show."""
    if len(poses.hips) < 2:
        return
    for side in SIDES:
        places, turns = leg_frames(body, side, poses)
        ankle, foot = places[2], turns[2]
        speed = rotation.length(np.diff(ankle, axis=0)) * rate
        turning = rotation.angle_between(foot[1:], foot[:-1]) * rate
        effort = np.maximum(speed / STANDING[0], turning / STANDING[1])
        effort += 10 * np.maximum(ankle[1:, 2] - np.percentile(ankle[:, 2], 10) - 0.04, 0) / 0.04
        still = effort <= max(np.percentile(effort, 10), 1)
        up = np.median(rotation.rotate(rotation.inverse(foot[1:][still]), Z), axis=0)
        if stance_given and (effort <= 1).sum() < 0.15 * rate:
            up[0] = 0  # a runner's heel may never come down, but the foot is still level from side to side
        up = rotation.unit(up)
        if stance_given and up[2] < np.cos(MOST_TILT):
            continue
        tilt = rotation.frame(up, X)
        ankle_joint, toe_joint = INDEX[f"foot.{side}"], INDEX[f"toe.{side}"]
        toes = poses.rotations[:, toe_joint]
        unbend = rotation.inverse(rotation.mean(toes[1:][still])) if up[0] else rotation.IDENTITY
        poses.rotations[:, ankle_joint] = rotation.multiply(poses.rotations[:, ankle_joint], tilt)
        poses.rotations[:, toe_joint] = rotation.multiply(rotation.inverse(tilt), toes, unbend, tilt)


def _on_origin(body: Body, poses: Poses, rate: float) -> Poses:
    """Starting over the origin, facing +x, with the floor at zero."""
    ground = flat(poses.hips)
    facing = float(np.angle(np.exp(1j * yaw_of(poses.rotations[:int(rate / 2) + 1, 0])).sum()))
    way = complex(ground[min(int(3 * rate), len(ground) - 1)] - ground[0])
    if abs(way) > LEG and abs(rotation.wrap(np.angle(way) - facing)) < STRAIGHT_ON:
        facing = float(np.angle(way))
    lowest = np.minimum(heels_and_balls(body, poses)[..., 2].min(axis=(1, 2)), poses.hips[:, 2] - 0.1)
    grounded = Poses(poses.hips - np.percentile(lowest, 20) * Z, poses.rotations)
    return moved(moved(grounded, -ground[0], 0.0), 0j, -facing)
