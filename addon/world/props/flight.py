"""A prop in free flight: it falls, spins, bounces, and rolls or slides to rest."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...body import rotation
from ...body.rotation import Z
from ..steering import TICK
from .prop import Placement, Prop, stacked

SUBSTEPS = 4
LONGEST = 12.0  # seconds
BOUNCE = {True: 0.55, False: 0.2}  # the share of its speed that it keeps, by whether it is round
SCRAPE = {True: 0.7, False: 0.5}  # and of its speed along the surface
DRAG = {True: 0.22, False: 0.6}  # on the ground, in gravities
LEAST_BOUNCE = 0.07  # seconds of gravity
TOPPLE = 14.0  # how quickly a box falls onto a face, a second

# The distance to the scenery along a ray (origin, unit direction, length), and its normal there.
Scenery = Callable[[np.ndarray, np.ndarray, float], tuple[float, np.ndarray] | None]


@dataclass(frozen=True, eq=False)
class Flight:
    path: Placement  # a row for each tick, until it rests
    lands_after: float  # seconds until it first touches anything


def launch_velocity(start: np.ndarray, goal: np.ndarray, seconds: float, gravity: float) -> np.ndarray:
    return (goal - start) / seconds + Z * gravity * seconds / 2


def fly(prop: Prop, start: Placement, velocity: np.ndarray, spin: np.ndarray, gravity: float, floor: float,
        scenery: Scenery) -> Flight:
    """`spin` is an axis times radians a second. `floor` catches it where there is no scenery below."""
    position, turn, step = start.position, start.turn, TICK / SUBSTEPS
    path, lands_after, ball = [start], math.inf, prop.is_round
    for count in range(1, round(LONGEST / step)):
        before = position
        position, velocity = position + velocity * step - Z * gravity * step**2 / 2, velocity - Z * gravity * step
        turn = rotation.multiply(rotation.about(rotation.unit(spin), rotation.length(spin) * step), turn)
        supported = False
        for depth, normal in _contacts(prop, before, Placement(position, turn), floor, scenery):
            position, into = position + depth * normal, -float(velocity @ normal)
            if into <= 0:
                continue
            lands_after, velocity = min(lands_after, count * step), velocity + into * normal
            if into > LEAST_BOUNCE * gravity:
                velocity = velocity * SCRAPE[ball]
                spin = np.cross(normal, velocity) / prop.half.max() * (1 if ball else 0.4)
                velocity = velocity + BOUNCE[ball] * into * normal
            elif normal[2] > 0.5:
                supported = True
                velocity = velocity * max(1 - DRAG[ball] * gravity * step / max(math.hypot(*velocity), 1e-9), 0)
                spin = np.cross(normal, velocity) / prop.half.max() * ball
                if not ball:
                    stood = prop.extent(turn, normal)
                    turn = rotation.mix(turn, _on_a_face(turn, normal), np.array(TOPPLE * step))
                    position = position + normal * (prop.extent(turn, normal) - stood)
        if count % SUBSTEPS == 0:
            path.append(Placement(position, turn))
            if supported and not velocity.any() and abs(turn @ path[-2].turn) > 1 - 1e-8:
                break
    return Flight(stacked(path), lands_after)


def _contacts(
    prop: Prop, before: np.ndarray, now: Placement, floor: float, scenery: Scenery
) -> list[tuple[float, np.ndarray]]:
    """How deep it is in what is below it and in what is ahead of it, with their normals."""
    moved, reach = now.position - before, 2 * float(np.linalg.norm(prop.half))
    contacts, ahead = [], moved * (1, 1, 0)
    below = scenery(before, -Z, math.inf) or (before[2] - floor, Z)
    rays = [(-Z, below)]
    if ahead.any():
        wall = scenery(before, rotation.unit(ahead), reach + float(rotation.length(ahead)))
        rays += [(rotation.unit(ahead), wall)] if wall and abs(wall[1][2]) < 0.5 else []
    for direction, (distance, normal) in rays:
        depth = prop.extent(now.turn, normal) - float((moved - distance * direction) @ normal)
        contacts += [(depth, normal)] if depth > 0 else []
    return contacts


def _on_a_face(turn: np.ndarray, normal: np.ndarray) -> np.ndarray:
    axes = rotation.rotate(turn, np.concatenate([np.eye(3), -np.eye(3)]))
    return rotation.multiply(rotation.between(axes[np.argmax(axes @ normal)], normal), turn)
