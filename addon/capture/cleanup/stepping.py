"""Legs for a performer who wears no sensors on them. Reference metres."""

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.easing import smoothstep
from ...body.plane import flat
from ...body.rotation import Z
from ...body.skeleton import INDEX, LEG_JOINTS, SIDES
from ...motion.clips.clip import yaw_of
from ...motion.clips.feet import leg_frames, put_foot
from ...motion.course import Track
from ...motion.gait import LEG, Scale
from ...motion.locomotion import plan_locomotion
from ...motion.pose import pose
from .filters import blurred

SWAY = 0.22  # seconds: quicker movement of the hips is sway, which the feet do not follow
RUNNING = 2.0, 2.6  # metres a second
SLOUCH = 0.05  # hips that are lower than the gait's by less do not bend the knees
LOWEST = 0.35  # of the hips
_LEGS = [INDEX[f"{joint}.{side}"] for side in SIDES for joint in LEG_JOINTS]


def stepping(body: Body, poses: Poses, rate: float) -> Poses:
    """The built-in gait's footsteps along the way that the hips go, with knees that bend as far as the hips sink."""
    if len(poses.hips) < 3:
        return standing(body, poses)
    reach = min(int(3 * SWAY * rate), len(poses.hips) - 1)
    ground = np.pad(flat(poses.hips), reach, "reflect", reflect_type="odd")  # keeps its speed at the ends
    place = blurred(ground, SWAY * rate)[reach:len(ground) - reach]
    heading = blurred(np.unwrap(yaw_of(poses.rotations[:, 0])), SWAY * rate)
    speed, still = np.abs(np.gradient(place)) * rate, np.zeros(len(place))
    track = Track(1 / rate, place, heading, speed, smoothstep(speed, *RUNNING), still, still)
    times = np.arange(len(place)) / rate
    walk = pose(plan_locomotion(body, Scale(1.0, 1.0), track, float(times[-1]), 0.0, None, 0), times)

    crouch = np.minimum(blurred(poses.hips[:, 2] - walk.hips[:, 2], 0.1 * rate) + SLOUCH, 0)
    hips = walk.hips.copy()
    hips[:, 2] = np.maximum(hips[:, 2] + crouch, LOWEST)
    stepped = Poses(hips, poses.rotations.copy())
    stepped.rotations[:, _LEGS] = walk.rotations[:, _LEGS]
    for side in SIDES:
        places, turns = leg_frames(body, side, walk)
        stepped.rotations[:, INDEX[f"thigh.{side}"]] = rotation.multiply(
            rotation.inverse(poses.rotations[:, 0]), turns[0])
        put_foot(body, side, stepped, places[2], turns[2])
    return stepped


def standing(body: Body, poses: Poses) -> Poses:
    """With the feet on the floor under the hips. It needs no other frame, so it serves the live view."""
    drop = np.clip(poses.hips[:, 2], LOWEST, LEG + body.ankle_height) - body.ankle_height
    half_bend, rotations = np.arccos(np.minimum(drop / LEG, 1)), poses.rotations.copy()
    upright = rotation.multiply(rotation.inverse(rotations[:, 0]), rotation.about(Z, yaw_of(rotations[:, 0])))
    forward = rotation.about(rotation.Y, -half_bend)
    leg = rotation.multiply(upright, forward), rotation.about(rotation.Y, 2 * half_bend), forward
    for side in SIDES:
        for joint, turn in zip(LEG_JOINTS, leg, strict=False):
            rotations[:, INDEX[f"{joint}.{side}"]] = turn
    return Poses(np.c_[poses.hips[:, :2], drop + body.ankle_height], rotations)
