"""Puts a hand on a goal: the arm by IK, and the wrist as far as its limits allow."""

import numpy as np

from ..body import ik, rotation
from ..body.body import Body
from ..body.rotation import Y, Z
from ..body.skeleton import bend
from .landmarks import grip_point

MOST_ELBOW = np.radians(148)
PASSES = 3  # a wrist at its limit moves the grip point, which the next pass makes up for


def reach(
    body: Body, side: str, shoulder: np.ndarray, collar: np.ndarray, chest: np.ndarray, goal: np.ndarray
) -> list[np.ndarray]:
    """Rotations of upper arm, forearm and hand. All in the world: `shoulder` is the arm's root, `collar` and `chest`
    are rotations, and `goal` is (n, 10) as from `hand_goal`."""
    out = 1 if side == "L" else -1
    upper, lower = -body.offset(f"forearm.{side}")[2], -body.offset(f"hand.{side}")[2]
    point, palm, fingers, elbow_out = goal[:, :3], goal[:, 3:6], goal[:, 6:9], np.radians(goal[:, 9])
    wanted = hand = rotation.frame(-fingers, np.cross(-out * palm, -fingers))
    for _ in range(PASSES):
        to_wrist = point - rotation.rotate(hand, grip_point(body, side)) - shoulder
        elbow, forward = ik.bend_for(rotation.length(to_wrist), upper, lower, MOST_ELBOW)
        # The elbow hangs down, out and back, and comes forward as the hand rises.
        raised = np.maximum(rotation.rotate(rotation.inverse(chest), rotation.unit(to_wrist))[:, 2], 0)
        pole = rotation.rotate(chest, np.c_[1.1 * raised - 0.35, out * np.sin(elbow_out), -np.cos(elbow_out)])
        arm = rotation.multiply(rotation.frame(-to_wrist, -pole), rotation.about(Y, forward))
        hinge = rotation.multiply(arm, rotation.about(Y, -elbow))

        rest = rotation.multiply(rotation.inverse(hinge), wanted)
        twist = rotation.wrap(2 * np.arctan2(rest[:, 3], rest[:, 0]))
        forearm = bend(f"forearm.{side}", np.degrees(elbow), 0.0, np.degrees(out * twist))
        along = rotation.rotate(rotation.multiply(rotation.inverse(rotation.multiply(arm, forearm)), wanted), -Z)
        wrist = bend(f"hand.{side}", np.degrees(np.arctan2(-out * along[:, 1], -along[:, 2])),
                     np.degrees(np.arcsin(np.clip(along[:, 0], -1, 1))))
        hand = rotation.multiply(arm, forearm, wrist)
    return [rotation.multiply(rotation.inverse(collar), arm), forearm, wrist]
