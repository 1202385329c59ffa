"""How a rig's rest pose differs from the neutral pose, judged from the heads of its bones.

Everything here is in the body's axes: x forward, y left, z up. A joint's frame is the (3, 3) rotation that takes its
segment from the neutral pose to the rest pose.
"""

import math

import numpy as np

from ..rotation import X, Y, Z
from ..skeleton import FINGERS, INDEX, SIDES

Points = dict[str, np.ndarray]

RELAXED_THUMB = np.array([0.5, -0.33, -0.8])  # the left one, from its root toward its tip
SHRUG = 0.13  # a collar bone rises by this share of its arm's lift, so T-posed shoulders must come down
FINGERTIP_CURL = 2 / 3  # a last finger joint bends by this share of the one before


def rest_frames(at: Points, tips: Points, skin: Points) -> dict[str, np.ndarray]:
    """`at` holds the mapped slots, `tips` the heads of bones that end fingers, and `skin` each joint's points."""
    frames = dict.fromkeys(INDEX, np.eye(3))
    for side in SIDES:
        ours, our_tips = ({slot[:-2]: point for slot, point in points.items() if slot.endswith(f".{side}")}
                          for points in (at, tips))
        foot = np.concatenate([skin[f"foot.{side}"], skin[f"toe.{side}"]])
        found = _leg(ours, _toe_out(ours, foot)) | _arm(ours, our_tips, 1 if side == "L" else -1)
        frames |= {f"{joint}.{side}": frame for joint, frame in found.items()}
    return frames


def _toe_out(at: Points, skin: np.ndarray) -> float:
    """The way from the ankle to the toe, unless the skin plainly points elsewhere: toe bones are placed carelessly."""
    leg = np.linalg.norm(at["foot"] - at["thigh"])
    ahead = at.get("toe", at["foot"]) - at["foot"]
    by_bones = math.atan2(ahead[1], ahead[0]) if ahead[0] > 0.02 * leg else 0.0
    if len(skin) < 8:
        return by_bones
    (narrow, long), axes = np.linalg.eigh(np.cov(skin[:, :2].T))
    by_skin = math.atan2(axes[1, 1] * math.copysign(1, axes[0, 1]), abs(axes[0, 1]))
    plain = long > 2.5 * narrow and abs(by_skin) < math.radians(50) and abs(by_skin - by_bones) > math.radians(12)
    return by_skin if plain else by_bones


def _leg(at: Points, toe_out: float) -> dict[str, np.ndarray]:
    thigh, shin = _unit(at["shin"] - at["thigh"]), _unit(at["foot"] - at["shin"])
    foot = _about(Z, toe_out)  # a foot at rest stands flat, however the leg above it leans
    # A straight leg doesn't show its hinge. People turn their feet out partly at the hip, partly below the knee.
    hinge = _hinge(thigh, shin, _swing(-Z, thigh) @ _about(Z, toe_out / 2) @ Y)
    if "knee_pole" in at:
        by_pole = _unit(_cross(at["knee_pole"] - at["thigh"], at["foot"] - at["thigh"]))
        hinge = by_pole if by_pole @ hinge > 0.5 else hinge
    return {"thigh": _hanging(thigh, hinge), "shin": _hanging(shin, hinge), "foot": foot, "toe": foot}


def _arm(at: Points, tips: Points, outward: int) -> dict[str, np.ndarray]:
    upper = _unit(at["forearm"] - at["upper_arm"])
    lower = _unit(at["hand"] - at["forearm"])
    hinge = _hinge(lower, upper, _swing(-Z, upper) @ Y)
    forearm = _hanging(lower, hinge)
    hand = _hand(at, forearm)
    # Turning the palm to the thigh twists the skin: elbow and wrist take half each.
    thumbward = forearm.T @ _swing(-hand[:, 2], lower) @ hand[:, 0]
    forearm = forearm @ _about(Z, math.atan2(thumbward[1], thumbward[0]) / 2)
    shrug = _about(X, outward * SHRUG * max(math.acos(np.clip(-upper[2], -1, 1)) - math.radians(20), 0))
    frames = {"shoulder": shrug, "upper_arm": _hanging(upper, hinge), "forearm": forearm, "hand": hand}
    for finger in FINGERS:
        joints = [f"{finger}{number}" for number in (1, 2, 3)]
        mapped = [joint for joint in joints if joint in at]
        points = [at[joint] for joint in mapped] + [tips[joint] for joint in mapped[-1:] if joint in tips]
        if finger == "thumb":
            relaxed = hand @ _unit(RELAXED_THUMB * (1, outward, 1))
            swing = _swing(relaxed, _unit(points[-1] - points[0])) if len(points) > 1 else np.eye(3)
            frames |= dict.fromkeys(joints, swing @ hand)
        else:
            found = dict(zip(mapped, _finger(points, hand), strict=False))
            frame = hand
            for joint in joints:
                frames[joint] = frame = found.get(joint, frame)
    return frames


def _hand(at: Points, forearm: np.ndarray) -> np.ndarray:
    knuckles = [at[f"{finger}1"] for finger in FINGERS[1:] if f"{finger}1" in at]
    if not knuckles:
        return forearm
    along = _unit(sum(knuckles) / len(knuckles) - at["hand"])
    if along @ forearm[:, 2] > -0.5:
        along = -forearm[:, 2]
    frame = _swing(-forearm[:, 2], along) @ forearm
    thumb = next((at[joint] for joint in ("thumb2", "thumb1") if joint in at), knuckles[0])
    thumbward = _unit(knuckles[0] - knuckles[-1] if len(knuckles) > 1 else thumb - knuckles[0])
    hinge = _cross(thumbward, along)
    return _hanging(along, hinge) if np.linalg.norm(hinge) > 0.3 else frame


def _finger(points: list[np.ndarray], hand: np.ndarray) -> list[np.ndarray]:
    """A frame for each point. Beyond the last one nothing shows the way, so the curl is taken to go on."""
    frames, curl = [hand], 0.0
    for step in np.diff(points, axis=0) if len(points) > 1 else ():
        along = frames[-1].T @ _unit(step)
        curl = math.atan2(along[1], -along[2])
        frames.append(frames[-1] @ _about(X, curl) @ _about(Y, -math.asin(np.clip(along[0], -1, 1))))
    return [*frames[1:], frames[-1] @ _about(X, FINGERTIP_CURL * curl)]


def _hinge(first: np.ndarray, second: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The axis that a limb is bent about, as far as the bend is plain and goes the way that the joint can."""
    normal = _cross(first, second)
    bend = math.degrees(math.atan2(np.linalg.norm(normal), first @ second))
    trust = float(np.interp(bend, (8, 18), (0, 1)) * np.interp(_unit(normal) @ expected, (0.2, 0.5), (0, 1)))
    if bend > 35 and normal @ expected > -0.3:  # too much for a knock knee or a carrying angle
        trust = 1
    return _unit(trust * _unit(normal) + (1 - trust) * expected)


def _hanging(along: np.ndarray, hinge: np.ndarray) -> np.ndarray:
    """The frame whose -z runs `along` a segment and whose y is nearest to `hinge`."""
    forward = _unit(_cross(along, hinge))
    return np.array([forward, _cross(forward, along), -along]).T if forward.any() else _swing(-Z, along)


def _swing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    normal = _cross(start, end)
    sine = float(np.linalg.norm(normal))
    return _about(normal / sine if sine > 1e-9 else X, math.atan2(sine, start @ end) if end.any() else 0)


def _about(axis: np.ndarray, angle: float) -> np.ndarray:
    x, y, z = axis.tolist()
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * skew + (1 - math.cos(angle)) * skew @ skew


def _cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """np.cross takes twenty times as long over a single pair."""
    (a, b, c), (x, y, z) = first.tolist(), second.tolist()
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def _unit(vector: np.ndarray) -> np.ndarray:
    size = math.hypot(*vector.tolist())
    return vector / size if size > 1e-12 else np.zeros(3)
