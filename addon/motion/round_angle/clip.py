"""A designed run on the standard body."""

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.skeleton import FINGERS, INDEX, SIDES, bend
from ..clips.clip import Clip
from ..clips.feet import leg_frames, put_foot, soles
from ..gait import LEG
from .design import Design

FRAMES = 60
CHEST_TURN = 0.3  # of the arms' swing. The flat figure has none, and a body without any looks stiff


def as_clip(design: Design, body: Body) -> Clip:
    """One stride on the spot, for a body of the reference size. The body keeps its own lengths."""
    phase = np.linspace(0, 1, FRAMES + 1)
    along = design.directions(phase)
    lean = 90 - along["trunk"]
    twist = CHEST_TURN * (along["right_upper_arm"] - along["left_upper_arm"]) / 2
    turns = {"hips": bend("hips", lean), "chest": bend("chest", twist=twist / 2),
             "upper_chest": bend("upper_chest", twist=twist / 2),
             **{joint: bend(joint, (along["trunk"] - along["head"]) / 2, twist=-0.45 * twist)
                for joint in ("neck", "head")}}
    for side, word in zip(SIDES, ("left", "right"), strict=True):
        arm, forearm, thigh, calf, foot = (
            along[f"{word}_{part}"] for part in ("upper_arm", "forearm", "thigh", "calf", "foot"))
        angles = {"upper_arm": (arm + 90 + lean, body.arm_spread + 9, -15.0), "forearm": (forearm - arm, 0.0, -15.0),
                  "thigh": (thigh + 90 + lean, -1.5, 0.0), "shin": (thigh - calf, 0.0, 0.0),
                  "foot": (foot - calf - 90, 0.0, 0.0), "toe": (np.clip(-foot, 0, 45), 0.0, 0.0)}
        turns |= {f"{joint}.{side}": bend(f"{joint}.{side}", *each) for joint, each in angles.items()}
    rotations = np.tile(rotation.IDENTITY, (len(phase), len(INDEX), 1))
    for joint, turn in turns.items():
        rotations[:, INDEX[joint]] = turn
    poses = Poses(np.zeros((len(phase), 3)), rotations)
    poses.hips[:, 2] = design.hip_height(phase, -soles(body, poses)[..., 2].min(axis=(1, 2)), LEG)
    for side, lowest in zip(SIDES, soles(body, poses)[..., 2].min(axis=2).T, strict=True):
        (*_, ankle, _), (*_, foot, _) = leg_frames(body, side, poses)
        put_foot(body, side, poses, ankle - np.minimum(lowest, 0)[:, None] * rotation.Z, foot)
    joints = np.array([not joint.startswith(FINGERS) for joint in INDEX])
    return Clip("Run Designer", body, poses, design.seconds, joints, cyclic=True)
