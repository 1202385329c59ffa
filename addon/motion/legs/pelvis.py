"""The pelvis's path between the feet. Reference units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...body import ik, rotation
from ...body.body import Body
from ...body.easing import smoothstep
from ...body.skeleton import SIDES
from .. import signals
from ..anatomy import ANGLES
from ..blend import Blend
from ..course import Course
from ..gait import LEG
from ..idle import Idle
from .foot import FootPose

FULL_STEP = 0.62  # between the ankles at heel strike, in a free walk
STRAIGHTEST_KNEE = np.radians(6)
SHUFFLING_KNEE = np.radians(12)  # more bend, or a foot that is left in front would snap its knee straight
LOWEST = 0.55 * LEG  # a foot left far behind must not pull the hips to the ground
FULL_BRAKE = 0.27  # of gravity, in a stop from a run
BRAKING_LEAN, FOLLOWING_LEAN = np.radians(6.5), np.radians(9)  # back against that stop, and forward as it ends
FOLLOWING_DIP = 0.03


@dataclass(frozen=True, eq=False)
class Pelvis:
    place: np.ndarray
    height: np.ndarray
    yaw: np.ndarray
    pitch: np.ndarray
    roll: np.ndarray
    stride: np.ndarray  # about 1 when the left foot leads by a full step, and -1 when the right one does
    lean: np.ndarray  # of the whole body, in radians: forward + left·i
    braking: np.ndarray  # about 1 while it stops from a run
    following: np.ndarray  # rises to about 1 and dies away, as the trunk carries on over feet that have stopped


def carry_pelvis(body: Body, course: Course, floor: np.ndarray, feet: Sequence[FootPose], idle: Idle) -> Pelvis:
    left, right = feet
    style = course.style
    apart = (left.ankle - right.ankle)[:, :2] @ (1, 1j)
    walking = 1 - course.shuffle.share
    stride = signals.smooth((apart / course.forward).real, 0.07) / FULL_STEP * np.tanh(course.speed / 0.3) * walking

    # The hips move over the standing foot, run fastest between the feet and slowest above one.
    on_left = right.swinging.astype(float) - left.swinging
    sway = style["sway"] * signals.smooth(on_left, 0.15) + 0.035 * idle.weight
    vaulting = signals.delay(np.abs(on_left), 0.09)
    surge = style["surge"] * (signals.smooth(vaulting, 0.3) - signals.smooth(vaulting, 0.09))
    place = course.place + (surge * walking + 0.006 * idle.drift * idle.still + 1j * sway) * course.forward

    rising = signals.rate(floor)
    rising[(rising > 1.5) & (course.speed < 0.7)] = 0  # a ledge is no slope
    climb = signals.smooth(rising, 0.3) / np.maximum(course.speed, 0.5)
    lean = (
        np.radians(style["lean"]) + 0.4 * course.lean.real + 0.3 * np.clip(climb, -0.1, 0.6) + 0.8j * course.lean.imag
    ) * walking
    braking, following = _stopping(course)
    lean += FOLLOWING_LEAN * following - BRAKING_LEAN * braking
    # In a sharp turn the hips can turn only as the feet let them.
    feet_yaw = signals.smooth((left.yaw + right.yaw) / 2, 0.1)
    yaw = course.heading + 0.8 * (feet_yaw - course.heading) * (1 - course.run)
    yaw += np.radians(2.5 * idle.weight - style["hip_turn"] * stride)
    roll = np.radians(style["hip_drop"] * signals.smooth(left.load - right.load, 0.06) + 3.2 * idle.weight) - lean.imag
    pitch = 0.7 * lean.real

    turn = rotation.yaw_pitch_roll(yaw, pitch, roll)
    height = _height(body, course, floor, feet, place, turn, 1 - walking) - FOLLOWING_DIP * following
    return Pelvis(place, height, yaw, pitch, roll, stride, lean, braking, following)


def shift_pelvis(body: Body, course: Course, pelvis: Pelvis, feet: Sequence[FootPose], mixed: Blend) -> Pelvis:
    """Adds what cues do to the hips, as far as the planted feet allow."""
    if not mixed.taken("legs", len(pelvis.place)).any():
        return pelvis
    place = pelvis.place + (mixed.added("hips/forward") + 1j * mixed.added("hips/left")) * course.forward
    height = pelvis.height + mixed.added("hips/up")
    if "hips@world" in mixed.goals:
        (x, y, z), kept = mixed.goals["hips@world"].T, 1 - mixed.weights["hips@world"]
        place, height = kept * place + x + 1j * y, kept * height + z
    flex, abduct, twist = (np.radians(mixed.added(f"hips/{axis}")) for axis in ANGLES)
    yaw, pitch, roll = pelvis.yaw + twist, pelvis.pitch + flex, pelvis.roll - abduct
    ceilings = [_highest(body, side, foot, place, rotation.yaw_pitch_roll(yaw, pitch, roll), STRAIGHTEST_KNEE)
                for side, foot in zip(SIDES, feet, strict=True)]
    height = _within_reach(height, feet, ceilings)
    return replace(pelvis, place=place, height=height, yaw=yaw, pitch=pitch, roll=roll)


def _stopping(course: Course) -> tuple[np.ndarray, np.ndarray]:
    braking = smoothstep(-course.lean.real, 0.05, FULL_BRAKE) * smoothstep(course.run)
    halted = 1 - smoothstep(course.speed, 0.1, 0.9)
    following = signals.smooth(signals.delay(braking, 0.4), 0.15) * halted
    return signals.smooth(braking * (1 - halted), 0.1), signals.smooth(following, 0.08)


def _height(
    body: Body, course: Course, floor: np.ndarray, feet: Sequence[FootPose], place: np.ndarray, turn: np.ndarray,
    shuffling: np.ndarray,
) -> np.ndarray:
    """As high as the knees allow when they bend as measured ones do. That suits any proportions and any ground."""
    style = course.style
    least_knee, loaded_knee = np.radians(style["knee"]), np.radians(style["loaded_knee"])
    least_knee = least_knee + SHUFFLING_KNEE * shuffling
    upright = signals.smooth(floor, 0.15) + LEG + body.ankle_height
    bent, ceilings = zip(*(
        _highest(body, side, foot, place, turn,
                 np.array([least_knee + loaded_knee * foot.load, np.full(len(place), STRAIGHTEST_KNEE)]))
        for side, foot in zip(SIDES, feet, strict=True)), strict=True)
    vaulting = np.min([upright, *bent], axis=0)
    # A runner doesn't vault over the leg but bounces on it.
    bouncing = upright - style["crouch"] - style["bounce"] * (feet[0].load + feet[1].load)
    wanted = vaulting + smoothstep(course.run) * (bouncing - vaulting)
    return _within_reach(signals.smooth(wanted, 0.05), feet, ceilings)


def _highest(
    body: Body, side: str, foot: FootPose, place: np.ndarray, turn: np.ndarray, knee: np.ndarray | float
) -> np.ndarray:
    """The height of the hips at which this leg's knee has the given bend."""
    hip = rotation.rotate(turn, body.offset(f"thigh.{side}"))
    away = np.abs(place + (hip - foot.ankle)[:, :2] @ (1, 1j))
    span = ik.span(-body.offset(f"shin.{side}")[2], -body.offset(f"foot.{side}")[2], knee)
    return foot.ankle[:, 2] - hip[:, 2] + np.sqrt(np.maximum(span**2 - away**2, LOWEST**2))


def _within_reach(height: np.ndarray, feet: Sequence[FootPose], ceilings: Sequence[np.ndarray]) -> np.ndarray:
    """Presses the hips down, gently, wherever a planted foot would be out of reach."""
    over = [np.where(foot.swinging, 0, height - ceiling) for foot, ceiling in zip(feet, ceilings, strict=True)]
    return height - signals.smooth(signals.widen(np.maximum(np.max(over, axis=0), 0), 0.05), 0.04)
