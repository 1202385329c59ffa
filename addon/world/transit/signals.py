"""Crosswalks, and the timetable of their signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...body.plane import flat, raised
from ..arrays import components
from ..walkable import Walkable
from .box import Box
from .riders import People

GOVERNS = 8.0  # metres from a signal to its crosswalk, at most
JUNCTION = 25.0  # signalled crosswalks this near each other take turns
AMBER, ALL_RED, WALK = 3.0, 2.0, 6.0
SLOW_WALKER = 1.2  # m/s, for whom the road is kept clear after the walk light
STOPS_SHORT, BEHIND_OTHERS = 1.3, 2.4  # metres before the kerb from which one who walks, or who is held up, waits


@dataclass(frozen=True, eq=False)
class Signal:
    name: str
    point: np.ndarray
    green: float  # seconds for vehicles
    lamps: dict[str, str]  # the color of each object: red, amber, green, walk or wait


@dataclass(frozen=True, eq=False)
class Crosswalk:
    """A crosswalk with signals. Times are within the cycle, which all of a junction share."""

    box: Box  # people walk along its x
    junction: int
    cycle: float
    green_from: float
    green: float
    walk_from: float

    def shows(self, color: str, now: Any) -> Any:
        turn = (now - self.green_from) % self.cycle
        walks = (now - self.walk_from) % self.cycle < WALK
        return {"green": turn < self.green, "amber": (turn >= self.green) & (turn < self.green + AMBER),
                "red": turn >= self.green + AMBER, "walk": walks, "wait": np.logical_not(walks)}[color]

    def holds_up(self, people: People) -> np.ndarray:
        """Who is about to step on to it."""
        box, found = self.box, np.zeros(len(people.place), bool)
        near = np.flatnonzero(np.abs(people.place - box.centre) < abs(box.half) + BEHIND_OTHERS)
        own, way = box.own(people.place[near]), np.exp(1j * people.heading[near]) / box.axis
        before = np.abs(own.real) - box.half.real
        closing = -way.real * np.sign(own.real)
        reach = np.where(np.abs(people.velocity[near]) < 0.25, BEHIND_OTHERS, STOPS_SHORT)
        enters_at = own.imag + way.imag * before / np.maximum(closing, 0.1)
        found[near] = ((before > -0.3) & (closing > 0.15) & (before < reach * closing)
                       & (np.abs(enters_at) < box.half.imag + 0.5) & (np.abs(people.height[near] - box.low) < 1))
        return found


def find_crosswalks(walkable: Walkable, signals: Sequence[Signal]) -> dict[Signal, Crosswalk]:
    """For each signal that has a crosswalk to govern."""
    floors = walkable.floors
    cells = np.flatnonzero(floors.by_place([each.kind == "crosswalk" for each in walkable.places], False))
    if not len(cells) or not signals:
        return {}
    corners, governed = floors.corners[cells], {}
    heights = floors.height(cells, floors.centres[cells])
    for signal in signals:
        away = np.abs(np.c_[corners, floors.middles[cells]] - flat(signal.point)).min(axis=1)
        away += 100 * (np.abs(heights - signal.point[2]) > 4)
        if away.min() < GOVERNS:
            governed[signal] = int(floors.tag[cells[away.argmin()]])
    if not (places := sorted(set(governed.values()))):
        return {}
    boxes = [_box_of(walkable, place) for place in places]
    centres = np.array([box.centre for box in boxes])
    junctions = components(len(boxes), *np.nonzero(np.abs(centres[:, None] - centres) < JUNCTION))
    crosswalks = {}
    for junction in np.unique(junctions).tolist():
        members = np.flatnonzero(junctions == junction).tolist()
        green = max(signal.green for signal, place in governed.items() if places.index(place) in members)
        turns = [abs((boxes[each].axis / boxes[members[0]].axis).imag) > 0.7 for each in members]
        walk_from = (1 + max(turns)) * (green + AMBER + ALL_RED)
        cycle = walk_from + WALK + max(2 * boxes[each].half.real for each in members) / SLOW_WALKER
        for each, turn in zip(members, turns, strict=True):
            crosswalks[places[each]] = Crosswalk(boxes[each], junction, cycle, turn * (green + AMBER + ALL_RED), green,
                                               walk_from)
    return {signal: crosswalks[place] for signal, place in governed.items()}


def _box_of(walkable: Walkable, place: int) -> Box:
    """The tightest, with its x across the road."""
    floors = walkable.floors
    cells = np.flatnonzero(floors.tag == place)
    corners = floors.corners[cells]
    points = raised(corners.ravel(), floors.height(cells[:, None], corners).ravel())
    axes = np.exp(1j * np.unique(np.angle(corners - np.roll(corners, 1, axis=1)).round(3) % (np.pi / 2)))[:200]
    box = min((Box.round(points, axis) for axis in axes), key=lambda box: box.half.real * box.half.imag).lengthwise
    sides = box.at(np.array([box.half.real + 0.4, 1j * (box.half.imag + 0.4)]) * [[1], [-1]]).ravel()
    is_road = (walkable.terrain("car").usable & ~walkable.terrain().usable)[floors.locate(raised(sides, box.high))]
    return box.turned(1j) if is_road[::2].sum() > is_road[1::2].sum() else box
