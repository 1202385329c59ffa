"""Joins a foot's path to the pelvis."""

import numpy as np

from ...body import ik, rotation
from ...body.body import Body
from ...body.rotation import Y
from ...body.skeleton import INDEX, JOINTS, SIDES
from .foot import FootPath, FootPose
from .footsteps import OUTWARD, TOE_OUT

TAUT_ANKLE, ANKLE_GIVE = np.radians(24), np.radians(14)  # past the first the heel lifts, fully after the second more


def leg_rotations(
    body: Body, side: str, path: FootPath, times: np.ndarray, hips: np.ndarray, turn: np.ndarray, yaw: np.ndarray
) -> list[np.ndarray]:
    """Of thigh, shin, foot and toe, under a pelvis at `hips` with the rotation `turn`, which faces `yaw`."""
    hip = hips + rotation.rotate(turn, body.offset(f"thigh.{side}"))
    leg = _reach(body, side, path.at(times), hip, turn, yaw)
    # Where the shin leans further over the foot than an ankle bends, as on a slope, the heel comes off the ground.
    strain = -2 * np.arctan(leg[2][:, 2] / leg[2][:, 0]) - TAUT_ANKLE
    if len(taut := np.flatnonzero(strain > 0)):
        strain = strain[taut]
        heel_lift = np.where(strain < ANKLE_GIVE, strain**2 / (2 * ANKLE_GIVE), strain - ANKLE_GIVE / 2)
        foot = path.at(times[taut], heel_lift)
        for joint, eased in zip(leg, _reach(body, side, foot, hip[taut], turn[taut], yaw[taut]), strict=True):
            joint[taut] = eased
    return leg


def _reach(body: Body, side: str, foot: FootPose, hip: np.ndarray, turn: np.ndarray,
           yaw: np.ndarray) -> list[np.ndarray]:
    out = OUTWARD[SIDES.index(side)]
    thigh, knee = ik.solve_leg(
        foot.ankle - hip, -body.offset(f"shin.{side}")[2], -body.offset(f"foot.{side}")[2],
        knee_yaw=_knee_yaw(foot.yaw - out * TOE_OUT / 2, yaw, out),
        most_bend=np.radians(JOINTS[INDEX[f"shin.{side}"]].limits[0, 1]))
    shin = rotation.about(Y, knee)
    ankle = rotation.multiply(
        rotation.inverse(rotation.multiply(thigh, shin)), foot.ground, rotation.about(Y, foot.pitch))
    return [rotation.multiply(rotation.inverse(turn), thigh), shin, ankle, rotation.about(Y, -foot.toe)]


def _knee_yaw(foot_yaw: np.ndarray, hips_yaw: np.ndarray, out: int) -> np.ndarray:
    """A knee follows its foot outward, but hardly inward, where it would meet the other."""
    turned = out * (foot_yaw - hips_yaw)
    return hips_yaw + out * (0.55 * turned + 0.25 * (np.hypot(turned, 0.2) - 0.2))
