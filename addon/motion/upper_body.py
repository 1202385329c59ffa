"""Trunk, head, arms and fingers, as they follow from the legs. Angles are anatomical, in degrees."""

import random

import numpy as np

from ..body.body import Body
from ..body.skeleton import FINGERS, SIDES
from . import signals
from .course import Course
from .idle import Idle
from .pelvis import Pelvis

Angle = np.ndarray | float
Angles = dict[str, tuple[Angle, Angle, Angle]]  # joint -> flex, abduct, twist

HEAD_LEAD = 0.45  # seconds by which the head is ahead of the body in a turn
SPINE_SHARES = {"spine": (0.4, 0.45, 0.2), "chest": (0.35, 0.35, 0.4), "upper_chest": (0.25, 0.2, 0.4)}
NECK_SHARES = {"neck": (0.5, 0.6, 0.42), "head": (0.5, 0.4, 0.58)}
RELAXED_FINGERS = {"index": (12, 20, 10), "middle": (17, 27, 13), "ring": (21, 32, 15), "pinky": (25, 35, 17)}
LOOSE_FIST = (48, 72, 38)


def upper_body(body: Body, course: Course, pelvis: Pelvis, idle: Idle, seed: int) -> Angles:
    style = course.style
    # A runner's arms keep time with the thighs, which are ahead of the feet.
    swing = signals.delay(pelvis.stride, style["arm_delay"])
    bounce = signals.delay(pelvis.height - signals.smooth(pelvis.height, 0.2), 0.06) / 0.02

    # Where the head looks, from the heading. It can't foresee a turn from before the first frame.
    foreseen = signals.delay(course.heading, -np.clip(course.times, 0, HEAD_LEAD)) - course.heading
    look = np.degrees(course.gaze + (1 - course.attention) * foreseen)
    look = 80 * np.tanh(look / 80) + idle.glance.real * (1 - course.attention)

    # Each is the world's pitch, leftward bend and yaw from the heading.
    lean = np.degrees(pelvis.lean.real), np.degrees(pelvis.lean.imag)
    hips = np.degrees([pelvis.pitch, -pelvis.roll, pelvis.yaw - course.heading])
    chest = np.array([
        1.25 * lean[0] - 0.5 * bounce - 0.7 * idle.breath,
        lean[1] - 0.3 * (hips[1] - lean[1]) - 0.6 * idle.weight,
        0.3 * signals.delay(look, 0.08) + style["chest_turn"] * swing + 1.2 * idle.drift,
    ])
    head = np.array([0.3 * lean[0] + style["head_down"] + 0.35 * bounce + idle.glance.imag,
                     0.4 * lean[1] - 1.0 * idle.weight, look + 0.08 * style["chest_turn"] * swing])

    angles: Angles = {}
    for shares, bent in ((SPINE_SHARES, chest - hips), (NECK_SHARES, head - chest)):
        for joint, (flex, abduct, twist) in shares.items():
            angles[joint] = (flex * bent[0], abduct * bent[1], twist * bent[2])
    favoured = random.Random(seed).uniform(-0.1, 0.1)  # nobody swings both arms alike
    for side, out in zip(SIDES, (1, -1), strict=True):
        ahead = -out * swing * (1 + out * favoured + 0.06 * idle.drift)
        angles |= _arm(side, body, course, idle, ahead, chest[0], out * (lean[1] - chest[1]), out * idle.weight)
        angles |= _fingers(side, course.run)
    return angles


def _arm(
    side: str, body: Body, course: Course, idle: Idle, ahead: np.ndarray, chest_pitch: np.ndarray,
    chest_tilt: np.ndarray, hip_out: np.ndarray,
) -> Angles:
    """`ahead` is about 1 with the arm forward. The forearm trails the upper arm, and the hand the forearm."""
    style, run = course.style, signals.smooth(course.run, 0.12)
    forearm = signals.delay(ahead, style["forearm_delay"])
    hand = signals.delay(ahead, style["forearm_delay"] + 0.07) - forearm
    # A hanging arm stays plumb while the chest tilts, and gives way to the hip on its side.
    flex = style["arm_rest"] + style["arm_swing"] * ahead + (1 - run) * chest_pitch
    spread = body.arm_spread + 3.5 + 5 * run + chest_tilt + 2 * np.maximum(hip_out, 0) + 0.4 * idle.breath
    elbow = signals.smooth(style["elbow_rest"], 0.12) + style["elbow_swing"] * (forearm + 0.25 * forearm**2)
    return {
        f"shoulder.{side}": (style["arm_swing"] * 0.2 * ahead, 0.6 * idle.breath - 1, 0.0),
        f"upper_arm.{side}": (flex, spread, -3 - run * (15 + 8 * ahead)),
        f"forearm.{side}": (elbow + 0.8 * idle.breath * idle.still, 0.0, -15.0),
        f"hand.{side}": (5 - 8 * run, 11 * hand * (1 - 0.5 * run) - 3, 0.0),
    }


def _fingers(side: str, run: np.ndarray) -> Angles:
    fist: Angle = run if run.any() else 0.0
    angles: Angles = {f"thumb{number}.{side}": (8 + 12 * fist, 0.0, 0.0) for number in (1, 2, 3)}
    for finger in FINGERS[1:]:
        for number, (relaxed, closed) in enumerate(zip(RELAXED_FINGERS[finger], LOOSE_FIST, strict=True), start=1):
            angles[f"{finger}{number}.{side}"] = (relaxed + fist * (closed - relaxed), 0.0, 0.0)
    return angles
