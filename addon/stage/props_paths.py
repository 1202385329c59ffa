"""Where the props really go, once their holders are posed. Each message starts from where the last one left it."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ..body import rotation
from ..body.body import forward_kinematics
from ..body.skeleton import INDEX
from ..motion.pose import pose
from ..motion.signals import smoothstep
from ..world.props import Placement, stacked
from .props import Held, Moved, Thing
from .stage import Part

Path = Callable[[np.ndarray], Placement]  # of seconds


def prop_path(thing: Thing, parts: Mapping[str, Part], seconds: np.ndarray) -> Placement:
    """`parts` has, by name, at least those of the characters that held it. `seconds` ascend."""
    path: Path = thing.prop.path.between_ticks
    whole = path(seconds)
    messages = [message for message in thing.messages if message.time <= seconds[-1]]
    firsts = np.searchsorted(seconds, [*(message.time for message in messages), np.inf]).tolist()
    for message, first, last in zip(messages, firsts, firsts[1:], strict=False):
        left = path(np.array([message.time]))[0]
        path = _held(message, parts[message.by], left) if isinstance(message, Held) else _moved(message, left)
        if last > first:
            piece = path(seconds[first:last])
            whole.position[first:last], whole.turn[first:last] = piece.position, piece.turn
    return whole


def _held(message: Held, part: Part, left: Placement) -> Path:
    hand = partial(_hand, part, message.side)
    offset = hand(np.array([message.time]))[0].inverse @ left
    return lambda seconds: hand(seconds) @ offset


def _hand(part: Part, side: str, seconds: np.ndarray) -> Placement:
    positions, turns = forward_kinematics(part.role.body, pose(part.locomotion, seconds))
    return Placement(positions[:, INDEX[f"hand.{side}"]], turns[:, INDEX[f"hand.{side}"]])


def _moved(message: Moved, left: Placement) -> Path:
    keys = stacked(message.keys)
    shift, twist = left.position - keys.position[0], rotation.multiply(left.turn, rotation.inverse(keys.turn[0]))

    def path(seconds: np.ndarray) -> Placement:
        planned, settled = (
            keys.between_ticks(seconds - message.time),
            smoothstep(seconds - message.time, 0, message.settle),
        )
        return Placement(planned.position + (1 - settled)[:, None] * shift,
                         rotation.multiply(rotation.mix(twist, rotation.IDENTITY, settled), planned.turn))

    return path
