"""Puts a hand on a goal: the arm by IK, and the wrist as far as its limits allow."""

import numpy as np

from ..body import ik, rotation
from ..body.body import Body
from ..body.easing import smoothstep
from ..body.rotation import X, Y, Z
from ..body.skeleton import bend
from .landmarks import grip_point

MOST_ELBOW = np.radians(148)
SOFT_ELBOW = np.radians(29)  # a hand may fall 4 mm short of a full stretch, so that the elbow never snaps straight
PASSES = 5  # a wrist at its limit moves the grip point, which the next pass makes up for
DAMPING = np.array(0.8)  # a full correction overshoots
TRUNK_DEPTH = 0.17  # reference metres from the spine, forward or back, at which an elbow is clear of the skin
MOST_SWIVEL = np.radians(60)  # by which an elbow gives way to the trunk


def reach(
    body: Body, side: str, shoulder: np.ndarray, collar: np.ndarray, chest: np.ndarray, goal: np.ndarray
) -> list[np.ndarray]:
    """Rotations of upper arm, forearm and hand. All in the world: `shoulder` is the arm's root, `collar` and `chest`
    are rotations, and `goal` is (n, 10) as from `hand_goal`."""
    out, to_chest = 1 if side == "L" else -1, rotation.inverse(chest)
    upper, lower = -body.offset(f"forearm.{side}")[2], -body.offset(f"hand.{side}")[2]
    point, palm, fingers = (rotation.rotate(to_chest, each) for each in (goal[:, :3] - shoulder, goal[:, 3:6],
                                                                         goal[:, 6:9]))
    wanted = hand = rotation.frame(-fingers, np.cross(-out * palm, -fingers))
    for _ in range(PASSES):
        to_wrist = point - rotation.rotate(hand, grip_point(body, side))
        elbow, forward = ik.bend_for(rotation.length(to_wrist), upper, lower, MOST_ELBOW, SOFT_ELBOW)
        arm = _upper_arm(body, side, to_wrist, forward, np.radians(goal[:, 9]))
        forearm, wrist = _forearm_and_wrist(side, elbow, rotation.multiply(rotation.inverse(arm), wanted))
        assumed, hand = hand, rotation.multiply(arm, forearm, wrist)
        if np.all(np.abs(rotation.dot(assumed, hand)) > 1 - 1e-14):
            break
        hand = rotation.mix(assumed, hand, DAMPING)
    return [rotation.multiply(rotation.inverse(collar), chest, arm), forearm, wrist]


def _upper_arm(body: Body, side: str, to_wrist: np.ndarray, forward: np.ndarray, swivel: np.ndarray) -> np.ndarray:
    """An arm held out in front, elbow down, is swung to the wrist by the shortest way. So the elbow goes back as the
    hand sinks and forward as it rises, and could flip only with the hand behind the other shoulder blade."""
    out, yaw = (1, 0.35) if side == "L" else (-1, -0.35)
    ahead = rotation.about(Z, yaw)
    swing = rotation.multiply(rotation.between(rotation.rotate(ahead, X), to_wrist), ahead)
    lowered = rotation.about(Y, forward - np.pi / 2)
    half_width = abs(body.offset(f"shoulder.{side}")[1] + body.offset(f"upper_arm.{side}")[1])

    def swivelled(angle: np.ndarray) -> np.ndarray:
        return rotation.multiply(swing, rotation.about(X, out * angle), lowered)

    x, y, _ = rotation.rotate(swivelled(swivel), body.offset(f"forearm.{side}")).T
    depth = 1 - np.hypot(x / TRUNK_DEPTH, (out * y + half_width) / (half_width + 0.02))
    return swivelled(swivel + MOST_SWIVEL * np.tanh(3.5 * np.maximum(depth, 0)))


def _forearm_and_wrist(side: str, elbow: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`wanted` is the hand's rotation from the upper arm. Asked for the opposite of what it can do, a joint lets go
    rather than flip from one limit to the other."""
    out = 1 if side == "L" else -1
    rest = rotation.multiply(rotation.about(Y, elbow), wanted)
    twist = np.degrees(out * rotation.wrap(2 * np.arctan2(rest[:, 3], rest[:, 0])))
    not_doubled_back = smoothstep(np.hypot(rest[:, 0], rest[:, 3]), 0.1, 0.5)
    forearm = bend(f"forearm.{side}", np.degrees(elbow), 0.0, _let_go(twist) * not_doubled_back)
    x, y, z = rotation.rotate(rotation.multiply(rotation.inverse(forearm), wanted), -Z).T
    flex = _let_go(np.degrees(np.arctan2(-out * y, -z))) * smoothstep(np.hypot(y, z), 0, 0.6)
    return forearm, bend(f"hand.{side}", flex, np.degrees(np.arcsin(np.clip(x, -1, 1))))


def _let_go(degrees: np.ndarray) -> np.ndarray:
    return np.sign(degrees) * np.minimum(np.abs(degrees), 1.25 * (180 - np.abs(degrees)))
