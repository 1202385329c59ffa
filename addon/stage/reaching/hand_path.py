"""How a hand is turned when it reaches, and the arc on which it gets there."""

import cmath
import math
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...body.plane import raised
from ...motion.landmarks import hand_goal
from .room import Room

if TYPE_CHECKING:
    from ..actor import Actor

OVER_EDGE = 0.09  # reference metres by which a hand clears a table


def turned(actor: "Actor", vector: np.ndarray) -> np.ndarray:
    """A direction of the body's (forward, left, up), in the world."""
    level = complex(*vector[:2]) * cmath.rect(1, actor.heading)
    return raised(level, vector[2])


def point_in_world(actor: "Actor", point: np.ndarray) -> np.ndarray:
    return raised(actor.place, actor.floor) + turned(actor, point) * actor.size


def natural_hand(actor: "Actor", side: str, point: np.ndarray, shoulder: np.ndarray) -> np.ndarray:
    """Thumb up, and the fingers in line with the forearm."""
    away = (point - point_in_world(actor, shoulder)) / actor.size
    level = away * (1, 1, 0) + turned(actor, np.array([0.12, 0, 0]))
    fingers = rotation.unit(level + rotation.Z * (0.7 * away[2] + 0.13))
    return hand_goal(point, np.cross(rotation.Z, rotation.unit(level)) * (-1 if side == "L" else 1), fingers)


def arc(actor: "Actor", sides: str, room: Room | None, start: np.ndarray, goal: np.ndarray, share: float) -> np.ndarray:
    """A hand rises first and comes down last, by more where there is an edge in its way."""
    size, along = actor.size, float(smoothstep(share))
    blended = start + (goal - start) * along
    edge = -math.inf
    if room:
        tops = room.tops(np.linspace(complex(*start[:2]), complex(*goal[:2]), 12))
        edge = float(tops[tops < goal[2] + 0.15 * size].max(initial=edge))
    over = max(goal[2] + 0.03 * size, min(edge, goal[2]) + 1.5 * OVER_EDGE * size)
    first = start[:3] + (goal[:3] - start[:3]) * (0.3, 0.3, 0.4)
    if edge > -math.inf:
        first = np.array([*start[:2], max(over + 0.3 * (over - start[2]), start[2])])
    second = np.array([*(start[:2] + 0.6 * (goal[:2] - start[:2])), over])
    if not any(f"arm.{side}" in actor.occupied for side in sides):
        second -= 0.07 * size * goal[3:6]  # the palm closes in on the thing, and doesn't slide through it
    # On a long way up a hand swings out in front, and doesn't fold up past the shoulder.
    forward = turned(actor, rotation.X)
    ahead = forward * max(goal[2] - start[2] - 0.4 * size, 0) * (0.35 if edge == -math.inf else 0.2)
    first, second, rest = first + ahead, second + ahead, 1 - along
    blended[6:9] += forward * along * rest * np.sum((goal[6:9] - start[6:9]) ** 2)
    blended[:3] = rest**3 * start[:3] + 3 * rest * along * (rest * first + along * second) + along**3 * goal[:3]
    return blended
