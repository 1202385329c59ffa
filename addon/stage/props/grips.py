"""Where hands take hold of a portable thing, and how it then sits in one."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.rotation import X, Y, Z
from ...motion.landmarks import hand_goal
from ...world.props.prop import Placement
from .props import GRIP_DEPTH, Thing

if TYPE_CHECKING:
    from ..actor import Actor

# Metres for a body of the reference size.
HANDFUL = 0.15  # a thing that is thicker than this both ways takes two hands
BULKY = 0.1, 0.2  # and so does one that is both this thick and this wide, such as a cake
ARMFUL = 0.85
LOW = 0.075  # a lower thing is taken from above
FLAT = 0.045  # round a lower thing the fingers can close only once it is lifted
FINGERS = 0.16  # the lever by which a pitched hand would dip them into the table
HAND_EDGE = 0.06  # how high a grip from the side keeps above what the thing stands on
HEIGHTS = (0.1, 0.5, 0.85, 1.15, 1.5, 2.0)
PITCHES = (-52, -42, -24, 0, 28, 60)  # degrees that the fingers point up at each of those heights


def needs_both_hands(thing: Thing, size: float) -> bool:
    thin, middle, _ = np.sort(2 * thing.prop.half) / size
    is_bulky = thin > BULKY[0] and middle > BULKY[1]
    return thing.prop.grip is None and bool(thin > HANDFUL or middle > 2 * HANDFUL or is_bulky)


def is_low(thing: Thing, size: float) -> bool:
    return 2 * thing.prop.extent(resting(thing), Z) < LOW * size


def is_flat(thing: Thing, size: float) -> bool:
    return 2 * thing.prop.extent(resting(thing), Z) < FLAT * size


def resting(thing: Thing) -> np.ndarray:
    """The way up that the animator gave it."""
    return thing.prop.path.turn[0]


def upright(thing: Thing, turn: np.ndarray) -> np.ndarray:
    """The resting rotation that is nearest to `turn`."""
    swung = rotation.multiply(turn, rotation.inverse(resting(thing)))
    return rotation.multiply(rotation.about(Z, 2 * math.atan2(swung[3], swung[0])), resting(thing))


def grips(actor: "Actor", thing: Thing, at: Placement, sides: str, heading: float) -> np.ndarray:
    """A `hand_goal` for each hand of one who faces `heading`, with the thing at `at`."""
    size, prop = actor.size, thing.prop
    pitch = math.radians(np.interp((at.position[2] - actor.floor) / size, HEIGHTS, PITCHES))
    left = rotation.rotate(rotation.about(Z, heading), Y)
    if len(sides) == 2 and not prop.is_round:
        axis = max((at.direction(own) for own in np.eye(3)), key=lambda each: abs(each @ left))
        left = rotation.unit(axis * (1, 1, 0)) * np.sign(axis @ left)
    forward, tall = np.cross(left, Z), prop.extent(at.turn, Z)
    if len(sides) == 1 and prop.grip is None and 2 * tall < (LOW + 0.09 * max(-pitch - 0.45, 0)) * size and pitch < 0.1:
        fingers = forward + Z * max(0.4 * pitch, -2 * tall / (FINGERS * size))
        top = at.position + Z * max(tall - GRIP_DEPTH * size, 0.012 * size - tall)
        return hand_goal(top, np.cross(fingers, -left), fingers)[None]
    fingers, goals = forward * math.cos(pitch) + Z * math.sin(pitch), []
    for side in sides:
        outward = left * (1 if side == "L" else -1)
        if prop.grip is not None and len(sides) == 1:
            point = at.point(prop.grip)
        else:
            clear = (HAND_EDGE + 0.05 * max(-pitch - 0.45, 0)) * size - tall
            point = at.position + outward * max(prop.skin(at.turn, outward) - GRIP_DEPTH * size, 0)
            point += Z * np.clip(clear, 0, 0.7 * tall)
        goals.append(hand_goal(point, -outward, fingers))
    return np.array(goals)


def level_hand(side: str) -> np.ndarray:
    """A `hand_goal` at the origin, with the thumb up and the fingers along x."""
    return hand_goal((0, 0, 0), Y * (-1 if side == "L" else 1), X)


def stand_in_hand(thing: Thing, size: float, seconds: float) -> None:
    """It comes to stand along the thumb's side of the hand, as a cup does."""
    hand, prop = level_hand(thing.side), thing.prop
    turn = upright(thing, thing.placed_by(hand).turn)
    if prop.grip is not None:
        position = -rotation.rotate(turn, prop.grip)
    else:
        position = hand[3:6] * max(prop.skin(turn, Y) - GRIP_DEPTH * size, 0)
    thing.regrip(hand, Placement(position, turn), seconds, level=True)


def lay_in_hand(thing: Thing, size: float, seconds: float) -> None:
    """It comes to lie flat on the palm, lengthwise along the fingers, as a phone does."""
    hand, half = level_hand(thing.side), thing.prop.half
    thin, _, long = np.eye(3)[np.argsort(half)]
    now = thing.placed_by(hand).turn
    turns = [rotation.multiply(rotation.frame(Y, X), rotation.inverse(rotation.frame(face * thin, end * long)))
             for face in (1, -1) for end in (1, -1)]
    turn = max(turns, key=lambda each: abs(each @ now)) if half.min() < 0.7 * half.max() else now
    position = hand[3:6] * (thing.prop.skin(turn, Y) - GRIP_DEPTH * size) + X * min(half.max() / 4, 0.02 * size)
    thing.regrip(hand, Placement(position, turn), seconds)
