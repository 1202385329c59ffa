"""Keeps planted feet still and on the floor, on another body. Reference metres."""

from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.easing import smoothstep
from ...body.plane import raised
from ...body.rotation import X, Y, Z
from ...body.skeleton import INDEX, SIDES
from ...motion.clips.feet import leg_frames, put_foot, soles
from .feet import heels_and_balls, slides
from .filters import blurred, bridged, enveloped, stretches

MOST_SHIFT = 0.12  # by which a foot is moved to keep it still
GLIDE = 0.08  # metres a second: a foot that keeps this up for further than it can be shifted is meant to slide
CLEARANCE = 0.02  # of a swinging foot, while the other is planted
FLAT = np.radians((4, 16))  # a planted foot that tilts less than the first lies flat; past the second, as it is
LEAST_HEEL = 0.42  # of the way to the ball: a skin that shows less has a rounded heel, which rolls
LONG_FOOT = 0.33  # from heel to tip. No person's is longer
KICKING = 0.5, 0.9  # an ankle lifted by less than the first is stepping, and by more than the second is not
KEPT_BEND = 0.7
MOST_TOE = np.radians(55)


def locked(source: Body, body: Body, poses: Poses, planted: np.ndarray, rate: float) -> Poses:
    """With each planted foot still and on the floor. What that takes is given up smoothly while the foot swings."""
    if not planted.any():
        return poses
    body = replace(body, heel_length=max(body.heel_length, LEAST_HEEL * body.offset("toe.L")[0]))
    down = np.pad(planted, ((1, 0), (0, 0))) | np.pad(planted, ((0, 1), (0, 0)))
    weights = np.stack([np.minimum(2 * blurred(foot * 1.0, 0.05 * rate), 1) for foot in down.T], axis=1)
    weights = np.maximum(smoothstep(weights), down)
    tilted = _tilted_less(body, poses)
    poses = Poses(_paced(source, poses, body, tilted, planted, rate), tilted.rotations)
    for side, weight in zip(SIDES, weights.T, strict=True):
        _lay_foot(body, side, poses, weight, rate)
    moves = _ankle_moves(soles(body, poses), planted, down, weights, rate)
    return _with_ankles_moved(body, poses, moves, weights, rate)


def _ankle_moves(feet: np.ndarray, planted: np.ndarray, down: np.ndarray, weights: np.ndarray, rate: float
                 ) -> np.ndarray:
    """(sides, frames, 3): what holds a planted foot on its spot, and lifts a swinging one clear of the floor."""
    heights, slid, moves = feet[..., 2].min(axis=2), slides(feet), []
    clearances = CLEARANCE * (1 - weights) * weights[:, ::-1]
    for foot in range(len(SIDES)):
        shift = bridged(_unslip(slid[:, foot], planted[:, foot], rate), down[:, foot])
        rise = bridged(-heights[:, foot], down[:, foot])
        lacking = np.maximum(clearances[:, foot] - heights[:, foot] - rise, 0)
        moves.append(raised(shift, rise + np.maximum(enveloped(lacking, rate) * (1 - weights[:, foot]), lacking)))
    return np.array(moves)


def _with_ankles_moved(body: Body, poses: Poses, moves: np.ndarray, weights: np.ndarray, rate: float) -> Poses:
    """The hips rise with the foot that bears them, and sink where a planted leg would fall short."""
    legs = [leg_frames(body, side, poses) for side in SIDES]
    hips, ankles = np.array([places[0] for places, _ in legs]), np.array([places[2] for places, _ in legs]) + moves
    longest, bearing = np.array([_longest_reach(places) for places, _ in legs]), weights.T + 0.01
    lift = blurred((moves[..., 2] * bearing).sum(axis=0) / bearing.sum(axis=0), 0.08 * rate)
    short = (weights.T * _overreach(hips + lift[:, None] * Z - ankles, longest)).max(axis=0)
    rise = (lift - np.maximum(enveloped(short, rate), short))[:, None] * Z
    placed, hips = Poses(poses.hips + rise, poses.rotations), hips + rise
    reach = rotation.length(ankles - hips)
    most = np.maximum(longest, reach * weights.T)  # a swinging knee need not snap straight
    ankles = hips + (ankles - hips) * np.minimum(most / reach, 1)[..., None]
    for side, ankle, (_, turns) in zip(SIDES, ankles, legs, strict=True):
        put_foot(body, side, placed, ankle, turns[2])
    return placed


def _overreach(rise: np.ndarray, longest: np.ndarray) -> np.ndarray:
    """How far a hip that is at `rise` from its ankle must come down."""
    level = np.maximum(longest**2 - rise[..., 0] ** 2 - rise[..., 1] ** 2, longest**2 / 4)
    return np.maximum(rise[..., 2] - np.sqrt(level), 0)


def _longest_reach(places: list[np.ndarray]) -> np.ndarray:
    """How far a leg may reach: its knee keeps most of the bend that it had."""
    thigh, shin = rotation.unit(places[1] - places[0]), rotation.unit(places[2] - places[1])
    bend = np.arccos(np.clip(rotation.dot(thigh, shin), -1, 1))
    leg = rotation.length(places[1] - places[0]) + rotation.length(places[2] - places[1])
    return leg * np.cos(np.maximum(KEPT_BEND * np.minimum(bend, 0.6), 0.05) / 2)


def _tilted_less(body: Body, poses: Poses) -> Poses:
    """A copy. Near the floor a cartoon's long foot tilts less, or its knee would fold up to let the toes pass."""
    poses = Poses(poses.hips, poses.rotations.copy())
    excess = 1 - LONG_FOOT / max(body.heel_length + body.offset("toe.L")[0] + body.toe_length, LONG_FOOT)
    for side in SIDES if excess else ():
        (*_, ankle, _), (*_, shin, foot, _) = leg_frames(body, side, poses)
        share = excess * (1 - smoothstep(ankle[:, 2] - body.ankle_height, *KICKING))
        share *= smoothstep(rotation.rotate(foot, Z)[:, 2], -0.95, -0.6)  # a sole that faces up is left alone
        poses.rotations[:, INDEX[f"foot.{side}"]] = rotation.multiply(rotation.inverse(shin), _flattened(foot, share))
    return poses


def _flattened(foot: np.ndarray, share: np.ndarray) -> np.ndarray:
    return rotation.mix(foot, rotation.multiply(rotation.between(rotation.rotate(foot, Z), Z), foot), share)


def _paced(source: Body, given: Poses, body: Body, poses: Poses, planted: np.ndarray, rate: float) -> np.ndarray:
    """The hips, going as far with each step as this body's feet take them. Long feet roll further."""
    extra = slides(heels_and_balls(body, poses)) - slides(heels_and_balls(source, given))
    steps = blurred((extra * planted).sum(axis=1) / np.maximum(planted.sum(axis=1), 1), 0.12 * rate)
    return poses.hips - raised(np.r_[0, np.cumsum(steps)], 0)


def _lay_foot(body: Body, side: str, poses: Poses, weight: np.ndarray, rate: float) -> None:
    """A nearly flat foot lies flat, and under a lifted heel the toes do. Few systems measure toes, and none well."""
    *_, shin, foot, _ = leg_frames(body, side, poses)[1]
    up = rotation.rotate(foot, Z)
    flatness = weight * (1 - smoothstep(np.arccos(np.clip(up[:, 2], -1, 1)), *FLAT))
    foot = _flattened(foot, flatness)
    poses.rotations[:, INDEX[f"foot.{side}"]] = rotation.multiply(rotation.inverse(shin), foot)
    pitch = np.arcsin(np.clip(-rotation.rotate(foot, X)[:, 2], 0, np.sin(MOST_TOE)))
    toes = poses.rotations[:, INDEX[f"toe.{side}"]]
    toes[:] = rotation.mix(toes, rotation.about(Y, -pitch), np.clip(2 * blurred(weight, 0.05 * rate), weight, 1))


def _unslip(slid: np.ndarray, planted: np.ndarray, rate: float) -> np.ndarray:
    """In each contact, the shift that keeps the foot at its mean place."""
    way, shifts = np.concatenate([[0], np.cumsum(slid)]), np.zeros(len(slid) + 1, complex)
    for first, end in stretches(planted):
        stretch = way[first:end + 1]
        if abs(stretch[-1] - stretch[0]) < max(1.5 * MOST_SHIFT, GLIDE * (end - first) / rate):
            shifts[first:end + 1] = stretch.sum() / len(stretch) - stretch
    return shifts * MOST_SHIFT / np.maximum(np.abs(shifts), MOST_SHIFT)
