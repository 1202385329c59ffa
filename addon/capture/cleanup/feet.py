"""Feet on the floor: when they are planted, and keeping them so on another body. Reference metres."""

from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses
from ...body.rotation import X, Y, Z
from ...body.skeleton import INDEX, SIDES
from ...motion.clips.feet import leg_frames, put_foot, soles
from ...motion.signals import smoothstep

NEAR_FLOOR = 0.09  # a still foot within this of the floor stands on it: real floors slope, and sensors drift
TOUCHING = 0.03  # above the floor where the feet last stood
STILL, SLOW = 0.35, 0.9  # metres a second: a sole that is planted, and one that may be if nothing else bears the body
SHORTEST = 0.06  # seconds of contact, or of a break in one
MOST_SHIFT = 0.12  # by which a foot is moved to keep it still
GLIDE = 0.08  # metres a second: a foot that keeps this up for further than it can be shifted is meant to slide
CLEARANCE = 0.02  # of a swinging foot, while the other is planted
FLAT = np.radians((4, 16))  # a planted foot that tilts less than the first lies flat; past the second, as it is
LEAST_HEEL = 0.42  # of the way to the ball: a skin that shows less has a rounded heel, which rolls
PIVOT = 0.004  # a foot whose ball is within this of its lowest point turns on the ball
LONG_FOOT = 0.33  # from heel to tip. No person's is longer
KICKING = 0.5, 0.9  # an ankle lifted by less than the first is stepping, and by more than the second is not
KEPT_BEND = 0.7
MOST_TOE = np.radians(55)


def blurred(values: np.ndarray, frames: float) -> np.ndarray:
    """A Gaussian blur of a signal, whose standard deviation is so many frames."""
    reach = int(np.ceil(3 * frames))
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    return np.convolve(np.pad(values, reach, "edge"), bell / bell.sum(), "valid")


def heels_and_balls(body: Body, poses: Poses) -> np.ndarray:
    """(frames, sides, 2, 3). The tips of a performer's toes are not to be trusted."""
    return soles(body, poses)[:, :, :2]


def slides(feet: np.ndarray) -> np.ndarray:
    """(frames - 1, sides): how far the lowest point of each sole moves over the ground, as x + yi."""
    heights = (feet[1:, ..., 2] + feet[:-1, ..., 2]) / 2
    heights[..., 1] -= PIVOT
    lowest = heights.argmin(axis=2)
    return np.take_along_axis(np.diff(feet[..., 0] + 1j * feet[..., 1], axis=0), lowest[..., None], axis=2)[..., 0]


def carried_by_feet(body: Body, poses: Poses) -> Poses:
    """From the first pose's place, with the lower foot on the floor and still."""
    feet = heels_and_balls(body, Poses(np.zeros_like(poses.hips), poses.rotations))
    heights = feet[..., 2].min(axis=2)
    between = (heights[1:] + heights[:-1]) / 2
    bearing = np.exp((between.min(axis=1, keepdims=True) - between) / 0.004)
    steps = (slides(feet) * bearing).sum(axis=1) / bearing.sum(axis=1)
    way = complex(*poses.hips[0, :2]) - np.concatenate([[0], np.cumsum(steps)])
    return Poses(np.stack([way.real, way.imag, -heights.min(axis=1)], axis=1), poses.rotations)


def contacts(body: Body, poses: Poses, rate: float) -> np.ndarray:
    """(frames - 1, sides): whether a foot is planted from each frame to the next."""
    feet = heels_and_balls(body, poses)
    lowest = feet[..., 2].min(axis=2)
    heights, slid = np.maximum(lowest[1:], lowest[:-1]), slides(feet)
    speeds = rate * np.stack([np.abs(blurred(slid[:, foot], 0.015 * rate)) for foot in (0, 1)], axis=1)
    standing = np.where((speeds < STILL) & (np.abs(heights) < NEAR_FLOOR), heights, np.inf).min(axis=1)
    known = np.flatnonzero(np.isfinite(standing))
    if not len(known):
        return np.zeros(heights.shape, bool)
    above = heights - blurred(np.interp(np.arange(len(heights)), known, standing[known]), 0.1 * rate)[:, None]
    planted = (speeds < STILL) & (above < TOUCHING)
    unborne = ~planted.any(axis=1, keepdims=True) & (speeds == speeds.min(axis=1, keepdims=True))
    planted |= unborne & (speeds < SLOW) & (above < TOUCHING)
    for foot in planted.T:
        for value in (False, True):
            for first, end in _runs(foot == value):
                if end - first < SHORTEST * rate and first > 0 and end < len(foot):
                    foot[first:end] = not value
    return planted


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
    legs = [leg_frames(body, side, poses) for side in SIDES]
    feet = soles(body, poses)
    heights, slid = feet[..., 2].min(axis=2), slides(feet)
    ankles, rises, clearances = [], [], CLEARANCE * (1 - weights) * weights[:, ::-1]
    for foot, (places, _) in enumerate(legs):
        shift = _bridged(_unslip(slid[:, foot], planted[:, foot], rate), down[:, foot])
        rise = _bridged(-heights[:, foot], down[:, foot])
        lacking = np.maximum(clearances[:, foot] - heights[:, foot] - rise, 0)
        rises.append(rise + np.maximum(_enveloped(lacking, rate) * (1 - weights[:, foot]), lacking))
        ankles.append(places[2] + np.stack([shift.real, shift.imag, rises[-1]], axis=1))
    bearing = weights.T + 0.01
    lift = blurred((np.array(rises) * bearing).sum(axis=0) / bearing.sum(axis=0), 0.08 * rate)
    longest = [_longest_reach(places) for places, _ in legs]
    short = np.max([weight * _overreach(places[0] + lift[:, None] * Z - ankle, most)
                    for most, (places, _), ankle, weight in zip(longest, legs, ankles, weights.T, strict=True)], axis=0)
    sunk = np.maximum(_enveloped(short, rate), short)
    placed = Poses(poses.hips + (lift - sunk)[:, None] * Z, poses.rotations)
    for side, ankle, (places, turns), weight, limit in zip(SIDES, ankles, legs, weights.T, longest, strict=True):
        hip = places[0] + (lift - sunk)[:, None] * Z
        reach = rotation.length(ankle - hip)
        most = np.maximum(limit, reach * weight)  # a swinging knee need not snap straight
        put_foot(body, side, placed, hip + (ankle - hip) * np.minimum(most / reach, 1)[:, None], turns[2])
    return placed


def _overreach(rise: np.ndarray, longest: np.ndarray) -> np.ndarray:
    """How far a hip that is at `rise` from its ankle must come down."""
    level = np.maximum(longest**2 - rise[:, 0] ** 2 - rise[:, 1] ** 2, longest**2 / 4)
    return np.maximum(rise[:, 2] - np.sqrt(level), 0)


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
    way = np.concatenate([[0], np.cumsum(steps)])
    return poses.hips - np.stack([way.real, way.imag, np.zeros(len(way))], axis=1)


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
    for first, end in _runs(planted):
        stretch = way[first:end + 1]
        if abs(stretch[-1] - stretch[0]) < max(1.5 * MOST_SHIFT, GLIDE * (end - first) / rate):
            shifts[first:end + 1] = stretch.sum() / len(stretch) - stretch
    return shifts * MOST_SHIFT / np.maximum(np.abs(shifts), MOST_SHIFT)


def _bridged(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Eased from each known value to the next."""
    rows = np.flatnonzero(known)
    if not len(rows):
        return np.zeros_like(values)
    index = np.interp(np.arange(len(values)), rows, np.arange(len(rows)))
    return np.interp(np.floor(index) + smoothstep(index % 1), np.arange(len(rows)), values[rows])


def _enveloped(values: np.ndarray, rate: float) -> np.ndarray:
    """A smooth curve over their peaks."""
    reach = round(0.07 * rate)
    widened = np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).max(axis=1)
    return blurred(widened, 0.04 * rate)


def _runs(flags: np.ndarray) -> list[list[int]]:
    """The first index and the end of each stretch that is true."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
