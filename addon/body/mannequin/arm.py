"""The left arm and hand. Tables are in millimetres, for an arm that hangs: x forward, y outward, z up."""

import numpy as np

from .. import rotation
from ..easing import smoothstep
from ..skeleton import FINGERS
from .bones import DIGITS, ELBOW, FOREARM_TURN, SHOULDER, UPPER_ARM, UPPER_ARM_TURN, WRIST
from .surface import MM, Cage, Paint, Weights, oval

_AROUND = np.arange(0, 360, 36)  # degrees from the outside, forward; in step with the trunk's opening
_RINGS = (
    # depth of the outside and of the inside below the shoulder, front, back, outer, inner, fat
    (6, 70, 55, 55, 44, 36, 10, Paint.SHIRT),
    (60, 92, 54, 55, 51, 42, 12, Paint.SHIRT),
    (122, 130, 50, 53, 48, 44, 14, Paint.SHIRT),
    (134, 140, 50, 53, 48, 44, 14, Paint.SHIRT),
    (131, 137, 45, 48, 43, 39, 14, Paint.SKIN),
    (152, 155, 47, 48, 42, 39, 14, Paint.SKIN),
    (205, 205, 47, 44, 40, 38, 12, Paint.SKIN),
    (260, 260, 36, 37, 35, 35, 9, Paint.SKIN),
    (295, 295, 33, 39, 36, 36, 8, Paint.SKIN),
    (330, 330, 40, 39, 39, 36, 9, Paint.SKIN),
    (380, 380, 43, 40, 38, 35, 9, Paint.SKIN),
    (460, 460, 34, 32, 28, 28, 6, Paint.SKIN),
    (525, 525, 28, 27, 21, 21, 3, Paint.SKIN),
    (552, 552, 28, 27, 20, 20, 3, Paint.SKIN),
)  # the paint is that of the band above the ring
_PALM = (
    # depth below the wrist, front, back, outer, inner
    (20, 37, 34, 19, 22),
    (62, 40, 42, 17, 19),
    (83, 44, 42, 16, 15),
)
_KNUCKLES = np.array([(44, -96), (21, -104), (0, -104), (-20, -98), (-41, -88)])  # x and z, between the fingers
_THICKNESS = {"thumb": 12.4, "index": 10.6, "middle": 10.8, "ring": 10.3, "pinky": 9.4}  # radii
_FINGERS = FINGERS[1:]


def add_arm(cage: Cage, ring: np.ndarray) -> None:
    cos, sin = oval(_AROUND)
    for outer_depth, inner_depth, front, back, outer, inner, fat, paint in _RINGS:
        depth = inner_depth + (outer_depth - inner_depth) * (1 + cos) / 2
        hanging = np.stack([np.where(sin > 0, front, back) * sin, np.where(cos > 0, outer, inner) * cos, -depth], 1)
        bent = smoothstep(depth, 255, 335)[:, None]
        upper = SHOULDER + hanging * MM @ UPPER_ARM_TURN
        lower = ELBOW + (hanging * MM + (0, 0, UPPER_ARM)) @ FOREARM_TURN
        swell = fat * MM * np.stack([sin, np.maximum(cos, cos / 2), 0 * cos], axis=1) @ UPPER_ARM_TURN
        ring = cage.bridge(ring, cage.add(upper + bent * (lower - upper), _weights(depth, sin), swell), paint)
    _add_hand(cage, ring)


def _weights(depth: np.ndarray, forward: np.ndarray) -> Weights:
    arm = 0.7 + 0.3 * smoothstep(depth, 0, 110)
    elbow = 42 - 14 * forward
    forearm = smoothstep(depth, 295 - elbow, 295 + elbow)
    hand = smoothstep(depth, 520, 575)
    return {"shoulder.L": 1 - arm, "upper_arm.L": arm - forearm, "forearm.L": forearm - hand, "hand.L": hand}


def _add_to_hand(cage: Cage, points: np.ndarray, weights: Weights) -> np.ndarray:
    return cage.add(WRIST + points @ FOREARM_TURN, weights)


def _add_hand(cage: Cage, ring: np.ndarray) -> None:
    # A ring of ten is five points on the back of the hand and five on the palm, with a finger between each two pairs.
    across = np.array([0, 0.52, 1, 1, 0.52, 0, -0.52, -1, -1, -0.52])
    through = np.array([1.05, 1, 0.65, -0.65, -1, -0.85, -1, -0.65, 0.65, 1])
    thumb_side = np.array([0, 0.15, 0.8, 1, 0.5, 0.1, 0, 0, 0, 0])
    rings = [ring]
    for (depth, front, back, outer, inner), pull in zip(_PALM, (0.8, 0.6, 0.0), strict=True):
        points = np.stack([
            np.where(across > 0, front, back) * across, np.where(through > 0, outer, inner) * through,
            np.full(10, -depth)], axis=1)
        rings.append(_add_to_hand(cage, points * MM, {"hand.L": 1 - pull * thumb_side, "thumb1.L": pull * thumb_side}))
    column = np.array([2, 1, 0, 0, 1, 2, 3, 4, 4, 3])
    x, z = _KNUCKLES[column].T
    bases = {f"{name}1.L": np.isin(column, (gap, gap + 1)) * 0.7 for gap, name in enumerate(_FINGERS)}
    knuckles = _add_to_hand(cage, np.stack([x, 13 * np.sign(through), z], axis=1) * MM, {"hand.L": 0.6, **bases})

    cage.bridge(rings[0], rings[1], Paint.SKIN)
    cage.strip(np.roll(rings[1], -3), np.roll(rings[2], -3), Paint.SKIN)  # leaves the thumb's opening
    cage.bridge(rings[2], rings[3], Paint.SKIN)
    cage.bridge(rings[3], knuckles, Paint.SKIN)
    _add_digit(cage, "thumb", np.array([rings[1][2], rings[1][3], rings[2][3], rings[2][2]]))
    top, palm = knuckles[[2, 1, 0, 9, 8]], knuckles[3:8]
    for gap, name in enumerate(_FINGERS):
        _add_digit(cage, name, np.array([top[gap], palm[gap], palm[gap + 1], top[gap + 1]]))


def _add_digit(cage: Cage, name: str, ring: np.ndarray) -> None:
    joints = DIGITS[name]
    # Where along the three bones each ring lies, and its share of the digit's thickness.
    stations = ((1.05, 1.05), (1.55, 0.98), (2, 1.02), (2.65, 0.95), (3.03, 0.6)) if name == "thumb" else (
        (0.55, 1), (1, 1.02), (1.5, 0.92), (2, 0.92), (2.65, 0.88), (3.05, 0.58))
    for along, share in stations:
        link = min(int(along), 2)
        bone = joints[link + 1] - joints[link]
        forward = rotation.unit(np.cross(bone, rotation.Y))
        outward = rotation.unit(np.cross(forward, bone))
        corners = np.array([forward + outward, forward - outward, -forward - outward, outward - forward])
        points = joints[link] + (along - link) * bone + corners * share * _THICKNESS[name] * MM
        second, third = smoothstep(along, 0.6, 1.4), smoothstep(along, 1.6, 2.4)
        weights = {f"{name}1.L": 1 - second, f"{name}2.L": second - third, f"{name}3.L": third}
        ring = cage.bridge(ring, _add_to_hand(cage, points, weights), Paint.SKIN)
    cage.close(ring, Paint.SKIN)
