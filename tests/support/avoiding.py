"""Sceneless shots in which the cast has something to go round, and what is measured in them."""

import numpy as np
from support.takes import curve, point, role, step, terrain

from personae.addon.stage.avoidance.system import Avoidance
from personae.addon.stage.director import Director
from personae.addon.stage.stage import Stage
from personae.addon.world.steering import TICK
from personae.addon.world.targets import Target

FLOOR = terrain(lambda x, y: 0 * x, (-30.0, 30.0))
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def box(low, high, top=2.2, bottom=0.0):
    corners = np.array([(x, y, z) for x in (low.real, high.real) for y in (low.imag, high.imag) for z in (bottom, top)])
    return corners[[[face[n] for n in half] for face in _FACES for half in ((0, 1, 2), (0, 2, 3))], :]


def shoot(*roles, boxes=(), floor=FLOOR, seconds=12.0, systems=(Avoidance,), **targets):
    ground = np.concatenate([floor, *(box(*each) for each in boxes)])
    director = Director(Stage(list(roles), seconds, targets, ground, systems=systems))
    director.boxes = boxes
    list(director.run())
    return director


def crossing(*ways, motion="walk", **options):
    """A walker for each pair of a start and a goal."""
    roles = [role(step(motion, f"Goal {n}"), name=f"Walker {n}", at=complex(start), heading=np.angle(goal - start))
             for n, (start, goal) in enumerate(ways)]
    return shoot(*roles, **options, **{f"Goal {n}": point(goal) for n, (_, goal) in enumerate(ways)})


def places(director):
    return director.states[:, 0] + 1j * director.states[:, 1]


def closest(director):
    place = places(director)
    return (np.abs(place[:, :, None] - place[:, None]) + 99 * np.eye(place.shape[1])).min()


def gap_to(place, low, high):
    return np.abs(place - np.clip(place.real, low.real, high.real) - 1j * np.clip(place.imag, low.imag, high.imag))


def wall_gap(director):
    return min((gap_to(places(director), *each[:2]).min() for each in director.boxes), default=np.inf)


def flips(director):
    """The most times that anyone's turn of over 20°/s changes sides."""
    return max(np.count_nonzero(np.diff(np.sign(turn[np.abs(turn) > 0.35]))) for turn in director.states[:, 4].T)


def cart(start, velocity, half, seconds=15):
    place = start + velocity * np.arange(0, seconds, TICK)
    return Target("solid", place, np.zeros(len(place)), np.array([0.6]), 0.6, half)


TRAP = [(4 - 2j, 4.2 + 2j), (1.5 - 2.2j, 4.2 - 2j), (1.5 + 2j, 4.2 + 2.2j)]
DOORWAY = [(4 - 30j, 4.2 + 1j), (4 + 1.9j, 4.2 + 30j)]
CELL = [*TRAP, (1.3 - 2.2j, 1.5 + 2.2j)]
RING = 4 * np.exp(2j * np.pi * np.arange(8) / 8)
ARC = 6 * np.exp(1j * np.linspace(-np.pi / 2, 0, 40)) + 6j

SHOTS = {
    "head on": lambda: crossing((0, 10), (10, 0)),
    "runners": lambda: crossing((0, 16), (16, 0), (8 - 8j, 8 + 8j), motion="run"),
    "right angle": lambda: crossing((0, 10), (5 - 5j, 5 + 5j)),
    "ring": lambda: crossing(*zip(RING, -RING, strict=True), seconds=14),
    "one goal": lambda: crossing((0, 5), (1j, 5), (10, 5), (5 + 5j, 5), (-2, 5)),
    "pillar": lambda: crossing((0, 8), boxes=[(3.5 - 0.5j, 4.5 + 0.5j)]),
    "no floor": lambda: crossing((0, 8), boxes=[(3.5 - 0.5j, 4.5 + 0.5j)], floor=FLOOR[:0]),
    "trap": lambda: crossing((3, 7), boxes=TRAP),
    "trap run": lambda: crossing((-3, 7), boxes=TRAP, motion="run"),
    "doorway": lambda: crossing((-1j, 8 - 1j), (8.2 - 1j, -2j), boxes=DOORWAY, seconds=18),
    "both ways": lambda: crossing((0j, 8), (2j, 8 + 2j), (-1 + 1j, 9 + 1j), (8.2 + 3j, 3j), (8 - 1j, -1j),
                                  boxes=DOORWAY, seconds=22),
    "face to face": lambda: crossing((1.45j, 8 + 1.45j), (8.2 + 1.45j, 1.45j), boxes=DOORWAY, seconds=14),
    "queue": lambda: crossing(*((n * 1j, 8 + n * 1j) for n in range(-1, 4)), boxes=DOORWAY, seconds=16),
    "cell": lambda: crossing((-3, 3), boxes=CELL),
    "onward": lambda: shoot(role(step("walk")), boxes=[(3.5 - 1j, 4.5 + 0.8j)], seconds=8),
    "curve": lambda: shoot(role(step("walk", "Arc")), role(step("idle"), name="Bo", at=ARC[20]), Arc=curve(ARC)),
    "cart": lambda: shoot(role(step("walk", "Goal")), Goal=point(10), Cart=cart(5 - 6j, 1.5j, 0.8 + 2j)),
    "parked": lambda: shoot(role(step("walk", "Goal")), Goal=point(10), Cart=cart(5, 0, 0.9 + 2.5j)),
}


def slip(take):
    """The mean and the 95th percentile of planted feet, in metres a second."""
    speeds = []
    for sole in map(take.sole, "LR"):
        down = sole[..., 2].min(axis=1) < 0.004
        planted = down[:-3] & down[1:-2] & down[2:-1] & down[3:]
        speeds += [*np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[1:-1][planted] * take.fps]
    return np.mean(speeds), np.percentile(speeds, 95)
