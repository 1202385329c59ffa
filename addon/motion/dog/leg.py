"""A leg of three segments. The lowest is set by how the leg swings and folds, and the two above it reach for it."""

from collections.abc import Mapping

import numpy as np

from ...body import ik, rotation
from ...body.dog.body import DogBody
from ...body.dog.skeleton import DOG
from ...body.rotation import X, Y, Z
from ...body.skeleton import SIDES
from .paws import Paw, joints_of
from .trunk import frame

# For hind and front legs, in radians.
CURL = 0.3, 1.25  # by which the lowest segment trails in a swing
PAW_CURL = 0.85, 1.7
USUAL_PAW = 0.11  # a longer one curls less
FOLD = 1.3, 0.25  # by which it tips forward as the leg shortens by its whole length
FLAT = 1.48  # a sitting dog's hocks are on the ground
MOST_BEND = np.radians(168)
SLACK = 0.35  # the share of its standing bend that a planted leg may give up


def paw_joint(body: DogBody, leg: int, paw: Paw) -> tuple[np.ndarray, np.ndarray]:
    """Its place and rotation. A paw that curls keeps its tip clear of the ground."""
    height, curl = body.standing(joints_of(leg)[-1])[2], PAW_CURL[leg >= 2] * paw.curl
    curl = curl * min(USUAL_PAW / body.toe_length, 1) ** 0.5
    flat = rotation.yaw_pitch_roll(paw.yaw, paw.pitch, paw.roll)
    lifted = height + np.maximum(body.toe_length * np.sin(curl) + height * (np.cos(curl) - 1) - 0.6 * paw.air, 0)
    return paw.point + rotation.rotate(flat, Z) * lifted[:, None], rotation.multiply(flat, rotation.about(Y, curl))


def overreach(body: DogBody, leg: int, hips: np.ndarray, turns: Mapping[str, np.ndarray], paw: Paw) -> np.ndarray:
    """How far the top of the leg must come down to reach its paw. Negative where it could go higher."""
    top, *lower = joints_of(leg)
    goal, _ = paw_joint(body, leg, paw)
    start, _ = frame(body, hips, {**turns, **_blade(body, leg, hips, turns, goal)}, top)
    full = sum(float(rotation.length(body.offset(joint))) for joint in lower)
    standing = float(rotation.length(body.standing(top) - body.standing(lower[-1])))
    longest = standing + SLACK * (full - standing)
    x, y, z = (start - goal).T
    return z - np.sqrt(np.maximum(longest**2 - x**2 - y**2, (0.5 * longest) ** 2))


def leg_turns(
    body: DogBody, leg: int, hips: np.ndarray, turns: Mapping[str, np.ndarray], paw: Paw, seated: np.ndarray
) -> dict[str, np.ndarray]:
    """Each of its joints relative to the one above."""
    names, front = joints_of(leg), leg >= 2
    goal, paw_turn = paw_joint(body, leg, paw)
    # A paw that trails or reaches in the air is carried higher, so that the leg never snaps straight.
    short = 0.02 * np.logaddexp(0, overreach(body, leg, hips, turns, paw) / 0.02)
    goal[:, 2] += short * np.tanh(paw.air / 0.006)
    blade = _blade(body, leg, hips, turns, goal)
    start, carrier = frame(body, hips, {**turns, **blade}, names[0])
    # The leg works in one plane, which faces between the paw and the body, and leans to hold the paw.
    ahead = rotation.rotate(carrier, Y) @ (-1j, 1, 0)
    yaw = paw.yaw + 0.5 * rotation.wrap(np.angle(ahead) - paw.yaw)
    yaw = yaw + (0 if front else 0.3 * (1 - 2 * (leg % 2)) * seated)  # knees part to let the belly down
    facing = rotation.about(Z, yaw)
    x, y, z = rotation.rotate(rotation.inverse(facing), goal - start).T
    offsets = np.array([body.offset(joint) for joint in names[1:]])
    aside = offsets[:, 1].sum()
    drop = np.sqrt(np.maximum(y**2 + z**2 - aside**2, 1e-9))
    plane = rotation.multiply(facing, rotation.about(X, np.arctan2(y, -z) - np.arctan2(aside, drop)))

    # In that plane a vector is down + forward·i, so that its angle is how far it is swung forward.
    segments, reach = offsets @ (1j, 0, -1), drop + 1j * x
    lowest = _lowest_segment(segments, reach, front, paw, seated)
    upper, lower = np.abs(segments[:2])
    span, way = reach - abs(segments[2]) * np.exp(1j * lowest), -1 if front else 1
    bend, lead = ik.bend_for(np.abs(span), upper, lower, MOST_BEND)
    highest = np.angle(span) + way * lead
    swings = [angle - np.angle(segment)
              for angle, segment in zip((highest, highest - way * bend, lowest), segments, strict=True)]
    return blade | {
        names[0]: rotation.multiply(rotation.inverse(carrier), plane, rotation.about(-Y, swings[0])),
        names[1]: rotation.about(-Y, swings[1] - swings[0]),
        names[2]: rotation.about(-Y, swings[2] - swings[1]),
        names[3]: rotation.multiply(rotation.about(Y, swings[2]), rotation.inverse(plane), paw_turn),
    }


def _lowest_segment(segments: np.ndarray, reach: np.ndarray, front: bool, paw: Paw, seated: np.ndarray) -> np.ndarray:
    """Its angle. It swings with the whole leg, but gives way where the segments above could not reach it."""
    standing, distance = segments.sum(), np.abs(reach)
    shortened = (1 - distance / abs(standing)) * (1 - paw.curl)
    angle = np.angle(segments[2] * reach / standing) + FOLD[front] * shortened - CURL[front] * paw.curl
    if not front:
        angle += (FLAT - paw.pitch - angle) * seated**2
    angle = np.minimum(angle, FLAT - paw.pitch)
    own, above = abs(segments[2]), ik.span(abs(segments[0]), abs(segments[1]), 1.05 * ik.SOFT_BEND)
    most = np.arccos(np.clip((distance**2 + own**2 - above**2) / (2 * distance * own), -1, 1))
    return np.angle(reach) + np.clip(angle - np.angle(reach), -most, most)


def _blade(
    body: DogBody, leg: int, hips: np.ndarray, turns: Mapping[str, np.ndarray], goal: np.ndarray
) -> dict[str, np.ndarray]:
    """A shoulder blade swings with its leg. One that lies flat would only pump the shoulder up and down."""
    if leg < 2:
        return {}
    top, *_, paw = joints_of(leg)
    name, bone = f"shoulder.{SIDES[leg % 2]}", body.offset(top)
    start, chest = frame(body, hips, turns, name)
    reach = rotation.rotate(rotation.inverse(chest), goal - start) @ (1j, 0, -1)
    swing = np.angle(reach / ((body.standing(paw) - body.standing(name)) @ (1j, 0, -1)))
    return {name: DOG.bend(name, 28 * np.tanh(np.degrees(swing) * abs(rotation.unit(bone)[2]) / 28))}
