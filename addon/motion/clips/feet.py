"""Carries poses over to a body of other proportions, and keeps its planted feet still. Reference units."""

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.easing import smoothstep
from ...body.plane import flat, raised
from ...body.rotation import X, Y, Z
from ...body.skeleton import INDEX, LEG_JOINTS, SIDES

RATE = 60  # poses a second
TOUCHING = 0.02, 0.045  # a sole lower than the first is on the floor, and one higher than the second is off it
PLANTED = 0.25, 0.45  # likewise for its speed: a faster one is meant to slide, as in a walk on the spot
MOST_SLIP = 0.2  # that is undone
STRAIGHT = 0.999  # of a leg's length


def leg_frames(body: Body, side: str, poses: Poses) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The places and rotations in the world of thigh, shin, foot and toe."""
    places, turns = [poses.hips], [poses.rotations[:, 0]]
    for joint in (INDEX[f"{name}.{side}"] for name in LEG_JOINTS):
        places.append(places[-1] + rotation.rotate(turns[-1], body.offsets[joint]))
        turns.append(rotation.multiply(turns[-1], poses.rotations[:, joint]))
    return places[1:], turns[1:]


def soles(body: Body, poses: Poses) -> np.ndarray:
    """(frames, sides, 3, 3): heel, ball and tip."""
    feet = []
    for side in SIDES:
        (*_, ankle, ball), (*_, foot, toe) = leg_frames(body, side, poses)
        depth = body.ankle_height + body.offset(f"toe.{side}")[2]
        feet.append([ankle + rotation.rotate(foot, (-body.heel_length, 0, -body.ankle_height)),
                     *(ball + rotation.rotate(toe, (ahead, 0, -depth)) for ahead in (0, body.toe_length))])
    return np.array(feet).transpose(2, 0, 1, 3)


def slide(sole: np.ndarray) -> np.ndarray:
    """(frames - 1,): how far the lowest part of one sole moves over the ground to the next frame, as x + yi."""
    height = (sole[1:, :, 2] + sole[:-1, :, 2]) / 2
    bearing = np.exp((height.min(axis=1, keepdims=True) - height) / 0.003)
    return (np.diff(flat(sole), axis=0) * bearing).sum(axis=1) / bearing.sum(axis=1)


def blurred(values: np.ndarray, seconds: float) -> np.ndarray:
    """A Gaussian blur along the first axis of poses at RATE."""
    gaps = np.arange(-int(3 * seconds * RATE), int(3 * seconds * RATE) + 1)
    weights, frames = np.exp(-0.5 * (gaps / (seconds * RATE)) ** 2), np.arange(len(values))
    terms = (weight * values[np.clip(frames + gap, 0, len(values) - 1)]
             for gap, weight in zip(gaps, weights / weights.sum(), strict=True))
    return sum(terms, np.zeros_like(values))


def planting(body: Body, poses: Poses) -> np.ndarray:
    """(frames - 1, sides): 1 where a foot stays on one spot of the floor until the next frame."""
    feet = soles(body, poses)
    heights = feet[..., 2].min(axis=2)
    speeds = np.array([np.abs(blurred(slide(feet[:, foot]), 0.02)) * RATE for foot in (0, 1)]).T
    touching = 1 - smoothstep(np.maximum(heights[1:], heights[:-1]), *TOUCHING)
    return touching * (1 - smoothstep(speeds, *PLANTED))


def retarget(source: Body, body: Body, poses: Poses, planted: np.ndarray) -> Poses:
    """The same angles, with each sole as high as the source's, and still where `planting` says so."""
    heights = soles(source, poses)[..., 2].min(axis=2)
    poses = Poses(poses.hips, _clear_of_trunk(poses.rotations, body.arm_spread - source.arm_spread))
    ours, planted = soles(body, poses), np.concatenate([planted, planted[-1:]])
    touching = np.maximum(planted, 1 - smoothstep(heights, *TOUCHING))
    # Far under the floor, as in swimming, there is no floor.
    floored = heights.min() > -0.4
    planted *= floored
    rise = blurred(heights * (1 - np.maximum(planted, floored * (heights < 0))), 0.015) - ours[..., 2].min(axis=2)
    shifts = np.array([_unslip(slide(ours[:, foot]), planted[:, foot]) for foot in (0, 1)]).T
    shifts = raised(shifts, rise)

    legs = [leg_frames(body, side, poses) for side in SIDES]
    ankles = [places[2] + shifts[:, foot] for foot, (places, _) in enumerate(legs)]
    bearing = touching + 0.01
    lift = blurred((rise * bearing).sum(axis=1) / bearing.sum(axis=1), 0.06)
    short = np.max([touching[:, foot] * overreach(body, side, legs[foot][0][0] + lift[:, None] * Z, ankles[foot])
                    for foot, side in enumerate(SIDES)], axis=0)
    placed = Poses(poses.hips + (lift - np.maximum(short, 1.3 * blurred(short, 0.04)))[:, None] * Z, poses.rotations)
    for side, ankle, (_, turns) in zip(SIDES, ankles, legs, strict=True):
        put_foot(body, side, placed, ankle, turns[2])
    return placed


def overreach(body: Body, side: str, hip: np.ndarray, ankle: np.ndarray, share: float = STRAIGHT) -> np.ndarray:
    """How far a hip must come down for its leg to reach."""
    leg, reach = -(body.offset(f"shin.{side}") + body.offset(f"foot.{side}"))[2] * share, hip - ankle
    return np.maximum(reach[:, 2] - np.sqrt(np.maximum(leg**2 - reach[:, 0] ** 2 - reach[:, 1] ** 2, leg**2 / 4)), 0)


def put_foot(body: Body, side: str, poses: Poses, ankle: np.ndarray, foot: np.ndarray) -> None:
    """Changes `poses` as little as brings the ankle there, with the foot's rotation in the world as given."""
    thigh, shin = INDEX[f"thigh.{side}"], INDEX[f"shin.{side}"]
    upper, lower, rotations = body.offsets[shin], body.offset(f"foot.{side}"), poses.rotations
    (hip, *_), (turn, *_) = leg_frames(body, side, poses)
    reach, calf = ankle - hip, rotation.rotate(rotations[:, shin], lower)
    # About the knee's own axis the calf keeps its sideways part, so the bend follows from the law of cosines.
    cosine = (rotation.dot(reach, reach) - upper @ upper - lower @ lower) / (
        2 * -upper[2] * np.maximum(np.hypot(calf[:, 0], calf[:, 2]), 1e-9))
    more = np.arccos(np.clip(cosine, -1, 1)) - np.arctan2(-calf[:, 0], -calf[:, 2])
    rotations[:, shin] = rotation.multiply(rotation.about(Y, more), rotations[:, shin])
    leg = rotation.rotate(turn, upper + rotation.rotate(rotations[:, shin], lower))
    turn = rotation.multiply(rotation.between(leg, reach), turn)
    rotations[:, thigh] = rotation.multiply(rotation.inverse(rotations[:, 0]), turn)
    rotations[:, INDEX[f"foot.{side}"]] = rotation.multiply(
        rotation.inverse(rotation.multiply(turn, rotations[:, shin])), foot)


def _unslip(slid: np.ndarray, planted: np.ndarray) -> np.ndarray:
    """The shift that undoes a foot's sliding while it is planted, and is given up while it is not."""
    shifts, shift = [0j], 0j
    for step, share in zip(slid.tolist(), planted[:-1].tolist(), strict=True):
        shift = shift * (1 - (1 - share) / (0.12 * RATE)) - share * step
        shift *= MOST_SLIP / max(abs(shift), MOST_SLIP)
        shifts.append(shift)
    return np.array(shifts)


def _clear_of_trunk(rotations: np.ndarray, wider: float) -> np.ndarray:
    """A broader body's arms hang further out, by so many degrees."""
    rotations = rotations.copy()
    for side, out in zip(SIDES, (1, -1), strict=True):
        arm = rotations[:, INDEX[f"upper_arm.{side}"]]
        hanging = smoothstep(rotation.rotate(arm, Z)[:, 2], 0.3, 0.9)
        arm[:] = rotation.multiply(rotation.about(X, out * hanging * np.radians(max(wider, 0))), arm)
    return rotations
