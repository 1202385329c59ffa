"""Tells the director where the scene's objects are on each frame, since nobody knows that beforehand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...body.rotation import wrap
from ...world.props.prop import Placement
from ...world.steering import TICK
from ..director import Director
from ..props.props import Thing
from ..stage import Stage
from ..system import System

COASTING = 0.5  # seconds for which a dragged prop is expected to go on


@dataclass(frozen=True, eq=False)
class Sighting:
    position: np.ndarray  # as in a Target
    yaw: float
    placement: Placement | None = None  # of a prop, as if no character had moved it


class Moves(System):
    def __init__(self, free: set[str], frame_rate: float, director: Director) -> None:
        """`free` names the targets that can be dragged."""
        self._director, self._free, self._rate = director, free, frame_rate
        world = director.world
        self._rows = {name: row for name, row in world.rows.items() if row >= len(director.actors)}
        self._columns = {name: column for column, name in enumerate(self._rows)}
        rows = list(self._rows.values())
        self._now = np.c_[world.place[rows].real, world.place[rows].imag, world.height[rows], world.yaw[rows]]
        self._speed, self._seen_at = np.zeros_like(self._now), 0.0
        self._pushes: dict[str, np.ndarray] = {}
        self._coasting: dict[str, Placement] = {}

    def see(self, seconds: float, changed: Mapping[str, Sighting]) -> None:
        """Before the ticks of each frame, with what has moved since the last."""
        before, self._seen_at = self._now.copy(), seconds
        for name, sighting in changed.items():
            column = self._columns[name]
            self._now[column] = *sighting.position, before[column, 3] + wrap(sighting.yaw - before[column, 3])
        self._speed = (self._now - before) * self._rate * (seconds > 0)
        placed = {name: each.placement for name, each in changed.items() if each.placement and name in self._free}
        for name, placement in (self._coasting | placed).items():
            self._lay_path(self._director.props.things[name], placement, self._speed[self._columns[name], :3])
        self._coasting = placed
        self._pushes = {name: (self._now - before)[self._columns[name], :3] + self._pushes.get(name, 0)
                        for name in [*placed, *self._pushes]}

    def let_go(self) -> None:
        """From now on what is free stays where it is, and the rest follows its keys."""
        self.see(self._seen_at, {})
        kept = [column for name, column in self._columns.items() if name in self._free]
        self._rows = {name: row for name, row in self._rows.items() if name in self._free}
        self._columns = {name: column for column, name in enumerate(self._rows)}
        self._now, self._speed = self._now[kept], self._speed[kept]

    def sense(self, tick: int) -> None:
        world, props = self._director.world, self._director.props
        for name, push in self._pushes.items():
            if name in props.moved:
                self._push(props.moved[name], push)
        self._pushes = {}
        untouched = [not _is_moved(props.get(name)) for name in self._rows]
        rows, speed = np.array(list(self._rows.values()), int)[untouched], self._speed[untouched]
        x, y, z, yaw = (self._now[untouched] + speed * (tick * TICK - self._seen_at)).T
        world.place[rows], world.height[rows], world.yaw[rows] = x + 1j * y, z, yaw
        world.velocity[rows] = speed[:, 0] + 1j * speed[:, 1]
        world.rests_from[[self._rows[name] for name in self._free]] = np.inf

    def _lay_path(self, thing: Thing, placement: Placement, velocity: np.ndarray) -> None:
        path, tick = thing.prop.path, self._director.tick
        ahead = np.minimum(np.arange(len(path.position) - tick) * TICK, COASTING)[:, None]
        path.position[tick:], path.turn[tick:] = placement.position + ahead * velocity, placement.turn

    def _push(self, thing: Thing, push: np.ndarray) -> None:
        """A prop that a character has left somewhere is dragged on from there, as if by that character."""
        if thing.holder is None:
            last, at = self._director.actors[self._director.world.rows[thing.messages[-1].by]], thing.placement
            thing.follow(last, Placement(at.position + push, at.turn))


def with_room_to_move(stage: Stage, free: set[str], seconds: float) -> Stage:
    """Lasts `seconds`, and its `free` props have paths that Moves can write."""
    ticks = np.zeros(int(seconds / TICK) + 2, int)
    paths = {name: replace(prop, path=prop.path[ticks]) for name, prop in stage.props.items() if name in free}
    return replace(stage, seconds=seconds, props=stage.props | paths)


def _is_moved(thing: Thing | None) -> bool:
    return thing is not None and (bool(thing.messages) or _is_moved(thing.parent))
