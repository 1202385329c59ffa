"""Where the props really go, once their holders are posed. Each message starts from where the last one left it."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ...body import rotation
from ...body.body import Body, forward_kinematics
from ...body.easing import smoothstep
from ...body.skeleton import INDEX
from ...motion.cue import Cue
from ...motion.landmarks import grip_point
from ...motion.pose import pose
from ...world.props.prop import Placement, stacked
from ..stage import Part
from .props import SETTLE, Held, Moved, Thing

Path = Callable[[np.ndarray], Placement]  # of seconds
LEAST_RIGHTED, MOST_RIGHTED = np.radians([1, 45])  # the tilts that two hands take out of a thing
RIGHTING = 0.6  # seconds


def prop_path(thing: Thing, parts: Mapping[str, Part], seconds: np.ndarray) -> Placement:
    """`parts` has, by name, at least those of the characters that held it. `seconds` ascend."""
    path: Path = partial(_untouched, thing, parts)
    whole, up = path(seconds), rotation.rotate(rotation.inverse(thing.prop.path.turn[0]), rotation.Z)
    messages = [message for message in thing.messages if message.time <= seconds[-1]]
    firsts = np.searchsorted(seconds, [*(message.time for message in messages), np.inf]).tolist()
    for message, first, last in zip(messages, firsts, firsts[1:], strict=False):
        left = path(np.array([message.time]))[0]
        path = (_held(message, parts[message.by], left, up, thing.raised_by) if isinstance(message, Held)
                else _moved(message, left))
        if last > first:
            piece = path(seconds[first:last])
            whole.position[first:last], whole.turn[first:last] = piece.position, piece.turn
    return whole


def _untouched(thing: Thing, parts: Mapping[str, Part], seconds: np.ndarray) -> Placement:
    own, parent = thing.prop.path.between_ticks(seconds), thing.parent
    return prop_path(parent, parts, seconds) @ parent.prop.path.between_ticks(seconds).inverse @ own if parent else own


def _held(message: Held, part: Part, left: Placement, up: np.ndarray, raised_by: list[Cue]) -> Path:
    """`up` is the prop's own direction that stood upright at first."""
    hand = partial(_both_hands, part) if message.both else partial(_hand, part, message.side)
    taken = left.inverse @ hand(np.array([message.time]))[0]  # the hand, as the prop sees it
    settled = taken if message.grip is None else message.grip.inverse
    settle = message.settle
    if message.both and np.cos(MOST_RIGHTED) < (tilted := left.direction(up))[2] < np.cos(LEAST_RIGHTED):
        righted = rotation.multiply(rotation.between(tilted, rotation.Z), left.turn)
        settled, settle = Placement(left.position, righted).inverse @ left @ taken, RIGHTING

    keeps_level = message.level and left.direction(up)[2] > np.cos(MOST_RIGHTED)

    def path(seconds: np.ndarray) -> Placement:
        since, held_at = seconds - message.time, hand(seconds)
        share = smoothstep(since, 0, settle)
        placed = held_at @ Placement(taken.position + share[:, None] * (settled.position - taken.position),
                                     rotation.mix(taken.turn, settled.turn, share)).inverse
        if not keeps_level:
            return placed
        spans = [(message.time, message.time + settle), *((cue.start, cue.end + cue.recovery) for cue in raised_by)]
        weight = smoothstep(since, 0, SETTLE) * np.max(
            [smoothstep(seconds - start, -SETTLE, 0) * (1 - smoothstep(np.maximum(seconds - end, 0), 0, RIGHTING))
             for start, end in spans], axis=0)
        swing = rotation.mix(rotation.IDENTITY, rotation.between(placed.direction(up), rotation.Z), weight)
        return Placement(held_at.position + rotation.rotate(swing, placed.position - held_at.position),
                         rotation.multiply(swing, placed.turn))

    return path


def _hand(part: Part, side: str, seconds: np.ndarray) -> Placement:
    return hand_of(part.role.body, side, *forward_kinematics(part.role.body, pose(part.locomotion, seconds)))


def hand_of(body: Body, side: str, positions: np.ndarray, turns: np.ndarray) -> Placement:
    """At the grip point: x out of the palm, z along the fingers."""
    palm = rotation.frame(-rotation.Z, rotation.Y * (-1 if side == "L" else 1))
    joint = INDEX[f"hand.{side}"]
    return Placement(positions[:, joint], turns[:, joint]) @ Placement(grip_point(body, side), palm)


def _both_hands(part: Part, seconds: np.ndarray) -> Placement:
    return between_hands(*(_hand(part, side, seconds) for side in "LR"))


def between_hands(left: Placement, right: Placement) -> Placement:
    return Placement((left.position + right.position) / 2, rotation.frame(left.position - right.position, rotation.Z))


def _moved(message: Moved, left: Placement) -> Path:
    keys = stacked(message.keys)
    shift, twist = left.position - keys.position[0], rotation.multiply(left.turn, rotation.inverse(keys.turn[0]))

    def path(seconds: np.ndarray) -> Placement:
        since = seconds - message.time
        planned, settled = keys.between_ticks(since), smoothstep(since, 0, message.settle)
        return Placement(planned.position + (1 - settled)[:, None] * shift,
                         rotation.multiply(rotation.mix(twist, rotation.IDENTITY, settled), planned.turn))

    return path
