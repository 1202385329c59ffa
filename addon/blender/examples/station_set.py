"""The station's floors and machines. Lengths are metres, and the way to the trains is along x."""

import math
from itertools import pairwise

import numpy as np
from bpy.types import Collection, Object

from ..places.tags import tag
from ..transit.marks import mark
from ..transit.models import DARK, STEEL, WHITE, Blocks, add_part

UPPER = 3.06
STONE, TILES = (0.5, 0.47, 0.42), ((0.66, 0.61, 0.52), (0.56, 0.52, 0.45))
BLUE, YELLOW, BRICK, PANE = (0.03, 0.16, 0.36), (0.9, 0.62, 0.04), (0.5, 0.22, 0.14), (0.35, 0.6, 0.7)


def add_floor(collection: Collection, name: str, kind: str, xs: tuple[int, int], ys: tuple[int, int],
              z: float = 0.0) -> Object:
    blocks = Blocks()
    for x in range(*xs, 2):
        for y in range(*ys, 2):
            blocks.box((x + 1, y + 1, z - 0.125), (2, 2, 0.25), TILES[(x + y) // 2 % 2])
    floor = blocks.add(collection, name)
    tag(floor, kind)
    return floor


def add_stairs(collection: Collection, top: float, y: float, width: float) -> Object:
    blocks, count = Blocks(), 18
    for step in range(count):
        height = UPPER * (step + 1) / count
        blocks.box((top - 0.3 * (count - step - 0.5), y, height / 2), (0.3, width, height), TILES[step % 2])
    stairs, rails = blocks.add(collection, "Stairs"), Blocks()
    tag(stairs, "stairs")
    for side in (y - width / 2, y + width / 2):
        rails.bar((top - 0.3 * count, side, 1.05), (top, side, UPPER + 1), 0.05, 0.05, STEEL)
        for step in range(0, count + 1, 3):
            rails.box((top - 0.3 * (count - step), side, UPPER * step / count + 0.52), (0.04, 0.04, 1), STEEL)
    rails.add(collection, "Handrails")
    return stairs


def add_escalator(collection: Collection, name: str, top: float, y: float, runs_down: bool = False) -> Object:
    """It is 8 m long, and ends at x = `top`."""
    course, sides = np.array(((-8, 0), (-6.6, 0), (-1.4, UPPER), (0, UPPER))), Blocks()
    for (x0, z0), (x1, z1) in pairwise(course):
        sides.bar((x0, 0, z0 - 0.45), (x1, 0, z1 - 0.45), 1.3, 0.2, BLUE)
        for side in (-0.6, 0.6):
            sides.bar((x0, side, z0 - 0.14), (x1, side, z1 - 0.14), 0.14, 0.6, BLUE)
            sides.bar((x0, side, z0 + 0.95), (x1, side, z1 + 0.95), 0.08, 0.06, DARK)
    for x in np.linspace(-7.97, -0.03, 9):
        for side in (-0.6, 0.6):
            sides.box((x, side, float(np.interp(x, *course.T)) + 0.5), (0.04, 0.04, 0.9), STEEL)
    for x, z in (-8.1, 0), (0.1, UPPER):
        sides.box((x, 0, z - 0.012), (0.62, 1.06, 0.05), YELLOW)
    escalator = mark(sides.add(collection, name, (top, y, 0)), "ESCALATOR")
    escalator.personae.smart.reverse = runs_down
    for x in np.arange(-7.8, 0, 0.4):
        step = Blocks().box((0, 0, -0.13), (0.385, 1.04, 0.26), (0.2, 0.21, 0.23))
        add_part(step, escalator, "Step", (x, 0, float(np.interp(x, *course.T)) + 0.006))
    return escalator


def add_lift(collection: Collection, x: float, y: float) -> Object:
    """Its car is 2 m square, and opens at both ends."""
    shaft, car = Blocks(), Blocks().box((0, 0, -0.035), (2, 2, 0.08), STEEL).box((0, 0, 2.3), (2, 2, 0.1), YELLOW)
    for end in (-1, 1):
        car.box((0, 0.97 * end, 0.2), (2, 0.05, 0.4), YELLOW).box((0, 0.97 * end, 1), (2, 0.04, 0.04), STEEL)
        for side in (-1, 1):
            car.box((0.96 * end, 0.96 * side, 1.15), (0.07, 0.07, 2.3), YELLOW)
            shaft.box((0.96 * end, 1.1 * side, 2.9), (0.1, 0.1, 5.8), BLUE)
    shaft.box((0, 0, 5.85), (2.2, 2.4, 0.15), BLUE).add(collection, "Shaft", (x, y, 0))
    lift = mark(car.add(collection, "Lift", (x, y, 0)), "LIFT")
    lift.personae.smart.front = "-X"
    for end in (-1, 1):
        for side in (-1, 1):
            add_part(Blocks().box((0, 0, 0.55), (0.03, 0.5, 1.05), PANE), lift, "Leaf", (0.97 * end, 0.26 * side, 0))
    return lift


def add_gate(collection: Collection, x: float, y: float) -> Object:
    cabinets = Blocks()
    for side in (-1, 1):
        cabinets.box((0, 0.55 * side, 0.48), (1.3, 0.26, 0.96), STEEL)
        cabinets.box((0, 0.55 * side, 0.98), (1.34, 0.28, 0.04), BLUE)
        cabinets.box((0.45 * side, 0.55 * side, 1.01), (0.18, 0.16, 0.03), YELLOW)
    gate = mark(cabinets.add(collection, "Gate", (x, y, 0)), "GATE")
    gate.personae.smart.front, gate.personae.smart.wait = "X", 0.4
    for side in (-1, 1):
        add_part(Blocks().box((0, -0.2 * side, 0.7), (0.03, 0.4, 0.55), (0.8, 0.1, 0.05)), gate, "Flap",
                 (0, 0.41 * side, 0))
    return gate


def add_railings(collection: Collection, runs: list[tuple[complex, complex, float]]) -> None:
    """Each from a place to another along x or y, on the floor at a height."""
    blocks = Blocks()
    for start, end, z in runs:
        middle, way = (start + end) / 2, end - start
        for height, depth, color in (0.3, 0.5, PANE), (1, 0.05, STEEL):
            size = abs(way.real) + 0.05, abs(way.imag) + 0.05, depth
            blocks.box((middle.real, middle.imag, z + height), size, color)
        for post in np.linspace(start, end, math.ceil(abs(way) / 1.5) + 1):
            blocks.box((post.real, post.imag, z + 0.5), (0.07, 0.07, 1), STEEL)
    blocks.add(collection, "Railings")


def add_surroundings(collection: Collection) -> None:
    """The back wall, the pillars, and a train at the platform."""
    wall = Blocks().box((-1, 6.2, 3.5), (44, 0.4, 9), BRICK).box((-1, 5.96, 0.45), (44, 0.1, 0.9), STONE)
    for x in range(-20, 20, 4):
        wall.box((x, 5.98, 5.2), (2.4, 0.1, 2.4), PANE).disc((x, 5.99, 6.4), 1.2, 0.1, PANE)
        wall.box((x, 5.92, 5.7), (0.08, 0.06, 3.6), WHITE).box((x + 2, 5.9, 4), (0.5, 0.25, 8), STONE)
    wall.disc((-6, 5.7, 3), 0.62, 0.12, DARK).disc((-6, 5.68, 3), 0.55, 0.14, WHITE)
    wall.bar((-6, 5.6, 3), (-6.25, 5.6, 3.2), 0.02, 0.05, DARK).bar((-6, 5.6, 3), (-5.7, 5.6, 3.35), 0.02, 0.04, DARK)
    wall.box((-11, 5.7, 2.7), (3.4, 0.15, 1.3), DARK)
    for row in range(4):
        wall.box((-11.3 - 0.1 * (row % 3), 5.6, 3.12 - 0.28 * row), (2.2 - 0.2 * (row % 3), 0.05, 0.1), YELLOW)
    for y in (-3.7, 2.9):
        for pillar in (4.4, 11.6):
            wall.box((pillar, y, 1.4), (0.4, 0.4, 2.8), STONE)
    wall.box((0, 0, -0.4), (120, 120, 0.2), (0.2, 0.21, 0.22)).box((14, 0, 1.2), (4, 12, 2.7), STONE)
    wall.add(collection, "Walls")
    train = Blocks().box((0, 0, 1.35), (2.8, 11.6, 2.5), WHITE, taper=0.88).box((0, 0, 0.1), (2.84, 11.7, 0.8), BLUE)
    for y in np.arange(-4.8, 5, 1.6):
        train.box((0, y, 1.55), (2.66, 1.15, 0.8), DARK, taper=0.97)
    train.box((0, -5.8, 1.65), (2, 0.1, 0.9), DARK).add(collection, "Train", (13.6, 0, UPPER))
