"""Trunk, head, arms and fingers, as they follow from the legs. Angles are anatomical, in degrees."""

import random

import numpy as np

from ..body.body import Body
from ..body.easing import smoothstep
from ..body.skeleton import FINGERS, HUMAN, SIDES
from . import signals
from .course import Course
from .gait import LEG
from .idle import Idle
from .legs.pelvis import Pelvis

Angle = np.ndarray | float
Angles = dict[str, tuple[Angle, Angle, Angle]]  # joint -> flex, abduct, twist

HEAD_LEAD = 0.45  # seconds by which the head is ahead of the body in a turn
SPINE_SHARES = {"spine": (0.4, 0.45, 0.2), "chest": (0.35, 0.35, 0.4), "upper_chest": (0.25, 0.2, 0.4)}
NECK_SHARES = {"neck": (0.5, 0.6, 0.42), "head": (0.5, 0.4, 0.58)}
RELAXED_FINGERS = {"index": (12, 20, 10), "middle": (17, 27, 13), "ring": (21, 32, 15), "pinky": (25, 35, 17)}
LOOSE_FIST = (48, 72, 38)
FULL_SPIN = 1.9  # radians a second, in a turn on the spot
RUNNING_BEND = 45  # how much higher a runner's forearm is already, at its lowest
FINGER_ROOM = 0.33  # kept between hanging fingers and the floor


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
    # In a turn on the spot the arms are left behind, then catch up and swing a little past.
    spin = np.tanh(1.5 * course.turn / FULL_SPIN) * (1 - smoothstep(course.speed, 0.2, 0.8))
    # Squaring up to a table or a partner is too small a turn to swing them into it.
    spin *= smoothstep(np.abs(signals.delay(course.heading, -1.2) - signals.delay(course.heading, 1.2)), 1, 2)
    trail = signals.smooth(1.7 * spin - signals.delay(spin, 0.4), 0.1)
    # They give a little with each step of it, as the hips turn in jerks.
    trail += np.abs(spin) * signals.delay(signals.rate(pelvis.yaw - course.heading), 0.08) / FULL_SPIN
    if course.manner:  # a lively manner swings the arms wider, but does not fling them
        trail /= np.maximum(course.manner.factor("swing"), 1)
    balancing = signals.smooth(signals.delay(np.abs(spin), 0.1) + pelvis.braking, 0.12)
    flung = signals.smooth(0.5 * pelvis.braking + 0.8 * signals.delay(pelvis.following, 0.05), 0.06)
    fist = np.clip(course.run + course.manner["fist"], -0.6, 1.3) if course.manner else course.run
    for side, out in zip(SIDES, (1, -1), strict=True):
        ahead = -out * swing * (1 + out * favoured + 0.06 * idle.drift) + 1.3 * out * trail + flung
        angles |= _arm(side, body, course, idle, ahead, balancing, chest[0], out * (lean[1] - chest[1]),
                       out * idle.weight)
        angles |= _fingers(side, fist)
    return angles


def _arm(
    side: str, body: Body, course: Course, idle: Idle, ahead: np.ndarray, balancing: np.ndarray,
    chest_pitch: np.ndarray, chest_tilt: np.ndarray, hip_out: np.ndarray,
) -> Angles:
    """`ahead` is about 1 with the arm forward. The forearm trails the upper arm, and the hand the forearm."""
    style, run = course.style, signals.smooth(course.run, 0.12)
    forearm = signals.delay(ahead, style["forearm_delay"])
    hand = signals.delay(ahead, style["forearm_delay"] + 0.07) - forearm
    # A hanging arm stays plumb while the chest tilts, and gives way to the hip on its side.
    flex = style["arm_rest"] + style["arm_swing"] * ahead + (1 - run) * chest_pitch
    spread = body.arm_spread + 3.5 + 5 * run + chest_tilt + 2 * np.maximum(hip_out, 0) + 0.4 * idle.breath
    elbow = signals.smooth(style["elbow_rest"], 0.12) + style["elbow_swing"] * (forearm + 0.25 * forearm**2)
    # A carried forearm bends most on the backswing, where it would hang lowest.
    carrying = np.maximum(_carrying_bend(body, side) - RUNNING_BEND * run, 0)
    elbow += carrying * (1 - 0.25 * np.tanh(forearm)) + 12 * (1 - run) * balancing
    return {
        f"shoulder.{side}": (style["arm_swing"] * 0.2 * ahead, 0.6 * idle.breath - 1, 0.0),
        f"upper_arm.{side}": (flex, spread + 7 * balancing, -3 - run * (15 + 8 * ahead)),
        f"forearm.{side}": (elbow + 0.8 * idle.breath * idle.still, 0.0, -15.0),
        f"hand.{side}": (5 - 8 * run, 11 * hand * (1 - 0.5 * run) - 3, 0.0),
    }


def _carrying_bend(body: Body, side: str) -> float:
    """How much more the elbow must bend to keep a very long arm off the floor."""
    shoulder = LEG + body.ankle_height + sum(body.offset(joint)[2] for joint in HUMAN.lineage[f"upper_arm.{side}"])
    upper, *lower = (-body.offset(f"{joint}.{side}")[2]
                     for joint in ("forearm", "hand", "middle1", "middle2", "middle3", "middle3"))  # and a fingertip
    room = (shoulder - FINGER_ROOM) / np.cos(np.radians(body.arm_spread)) - upper
    return float(np.degrees(np.arccos(np.clip(room / max(sum(lower), 0.01), 0, 1))))


def _fingers(side: str, closing: np.ndarray) -> Angles:
    fist: Angle = closing if closing.any() else 0.0
    angles: Angles = {f"thumb{number}.{side}": (8 + 12 * fist, 0.0, 0.0) for number in (1, 2, 3)}
    for finger in FINGERS[1:]:
        for number, (relaxed, closed) in enumerate(zip(RELAXED_FINGERS[finger], LOOSE_FIST, strict=True), start=1):
            angles[f"{finger}{number}.{side}"] = (relaxed + fist * (closed - relaxed), 0.0, 0.0)
    return angles
