"""The measures that bones don't give: the soles, the face, and the room that the arms need."""

import math
from dataclasses import dataclass

import numpy as np

from ..rotation import length
from ..skeleton import SIDES

# Each joint's share of the skin: (points, 3) from that joint, in the neutral pose.
Flesh = dict[str, np.ndarray]

BARE_ARM_SPREAD = 7.0
MOST_ARM_SPREAD = 40.0  # beyond this, arms that brush a barrel chest look better than arms held out


@dataclass(frozen=True)
class SoleExtent:
    """From the ankle: how far down, back and forward it reaches, and its width."""

    depth: float
    heel: float
    tip: float
    width: float


def sole_of_skin(flesh: Flesh, toes: list[np.ndarray], leg: float) -> SoleExtent | None:
    """`toes` are the toe joints from their ankles. One foot is enough: a Mirror modifier may make the other."""
    soles = []
    for side, toe in zip(SIDES, toes, strict=True):
        points = np.concatenate([flesh[f"foot.{side}"], flesh[f"toe.{side}"] + toe])
        if len(points) < 4 or length(points).min() > 0.4 * leg:  # a skin left behind when its rig was moved
            continue
        floor, tip = points[:, 2].min(), points[:, 0].max()
        back = points[points[:, 0] <= 0.75 * points[:, 0].min() + 0.25 * tip]
        heel = back[back[:, 2] < back[:, 2].min() + 0.012 * leg, 0].min()
        # A rounded heel rolls, so it bears on the ground farther back than it does at rest.
        heel = min(heel, max(back[:, 0].min(), -0.42 * toe[0]))
        low = points[points[:, 2] < floor + 0.06 * leg]
        soles.append((-floor, max(-heel, 0.0), tip, max(np.ptp(low[:, 1]), 0.03 * leg)))
    return SoleExtent(*np.mean(soles, axis=0).tolist()) if soles else None


def sole_of_bones(toe: np.ndarray, leg: float, origin_depth: float) -> SoleExtent:
    """An adult's proportions. The object's origin is the floor if it lies a likely way under the ankle."""
    ball = float(toe[0]) if toe.any() else 0.15 * leg
    if max(-toe[2] - 0.005 * leg, 0.02 * leg) <= origin_depth <= max(0.25 * leg, 0.1 * leg - toe[2]):
        depth = origin_depth
    else:
        depth = max(0.02 * leg - float(toe[2]), 0.02 * leg) if toe.any() else 0.09 * leg
    return SoleExtent(depth, 0.4 * abs(ball), 1.45 * ball, 0.11 * leg)


def face(head: np.ndarray) -> tuple[float, float, float] | None:
    """The nose's tip forward and up, and the half width. Only the lower part counts, which a hat's brim is not in."""
    if len(head) < 8 or head[:, 2].max() <= 0:
        return None
    lower = head[head[:, 2] < 0.55 * head[:, 2].max()]
    if not len(lower):
        return None
    tip = lower[lower[:, 0] >= lower[:, 0].max() - 0.02 * np.ptp(lower[:, 0])].mean(axis=0)
    return float(tip[0]), float(tip[2]), float(np.abs(lower[:, 1]).max())


def arm_spread(flesh: Flesh, neutral: dict[str, np.ndarray]) -> float:
    """Degrees. `neutral` holds each joint's position. The upper arm may press on the chest, as people's do."""
    parts = ("hips", "spine", "chest", "upper_chest", "thigh.L", "thigh.R")
    trunk = np.concatenate([flesh[joint] + neutral[joint] for joint in parts])
    spreads = []
    for side, outward in zip(SIDES, (1, -1), strict=True):
        shoulder, elbow, wrist = (neutral[f"{joint}.{side}"] for joint in ("upper_arm", "forearm", "hand"))
        arm, forearm = shoulder[2] - wrist[2], flesh[f"forearm.{side}"]
        if len(trunk) and len(forearm):
            points, radius = trunk - shoulder, float(np.median(length(forearm[:, :2])))
        else:
            hip = neutral[f"thigh.{side}"]
            points, radius = (hip * (1, 1.8, 1) - shoulder)[None], 0.07 * arm
        depth = -points[:, 2]
        beside = (depth > 0.9 * (shoulder[2] - elbow[2])) & (depth < 1.3 * arm) & (np.abs(points[:, 0]) < 0.35 * arm)
        aside, depth = outward * points[beside, 1], depth[beside]
        if beside.any():
            angles = np.arctan2(aside, depth) + np.arcsin(np.minimum(radius / np.hypot(aside, depth), 1))
            spreads.append(math.degrees(angles.max()))
    return float(np.clip(max(spreads, default=BARE_ARM_SPREAD), 0, MOST_ARM_SPREAD))
