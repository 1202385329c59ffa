"""Reads smart objects and vehicles, and fits them into the walkable set."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...errors import Refusal
from ...world.places.place import MOVERS
from ...world.surface.floors import OBSTACLE
from ...world.transit.box import Box, Piece, levels_at
from ...world.transit.escalators import Escalator
from ...world.transit.gates import Door, Gate
from ...world.transit.lifts import Lift
from ...world.transit.machinery import Equipment, Parked
from ...world.transit.riders import Fixture
from ...world.transit.signals import Signal
from ...world.walkable import Walkable
from ..geometry import NO_TRIANGLES, is_among, placed, triangles
from ..properties.transit import VEHICLES
from ..wording import comma_list
from .marks import MOST_VEHICLES, check_version, marked, parts_of

SPEEDS = {"ESCALATOR": 0.5, "LIFT": 1.0} | {kind: MOVERS[kind.lower()].speed for kind in VEHICLES}  # m/s
FASTEST = {"ESCALATOR": 0.8, "LIFT": 10.0} | dict.fromkeys(VEHICLES, 25.0)
FRONTS = {"X": 1, "Y": 1j, "-X": -1, "-Y": -1j}


@dataclass(frozen=True)
class Equipped:
    walkable: Walkable  # without what moves, and with the links of what carries
    ground: np.ndarray
    equipment: Equipment


def equip(scene: Scene, depsgraph: Depsgraph, walkable: Walkable, ground: np.ndarray) -> Equipped:
    objects = marked(scene)
    for obj in objects:
        check_version(obj)
    if sum(obj.personae.smart.kind in VEHICLES for obj in objects) > MOST_VEHICLES:
        raise Refusal(f'Scene "{scene.name}" has over {MOST_VEHICLES} vehicles. Delete some')
    reader = _Reader(objects, depsgraph, walkable.size)
    moving = np.concatenate([NO_TRIANGLES, *(reader.shape(obj) for obj in objects if _moves(obj))])
    keeps = ~is_among(walkable.triangles, moving)
    still, equipment = walkable.triangles[keeps], Equipment(keeps_left=scene.personae.transit.keeps_left)
    for obj in objects:
        kind = obj.personae.smart.kind
        if kind in VEHICLES:
            equipment.vehicles.append(reader.vehicle(obj))
        elif kind == "SIGNAL":
            equipment.signals.append(reader.signal(obj))
        elif kind not in ("PART", "LAMP"):
            equipment.fixtures.append(reader.fixture(obj, still))
    barred = np.concatenate([NO_TRIANGLES, *(each for fixture in equipment.fixtures for each in fixture.barred())])
    walkable = Walkable(np.r_[still, barred * walkable.size], walkable.size, walkable.level,
                        np.r_[walkable.tags[keeps], np.full(len(barred), OBSTACLE)], walkable.places)
    for fixture in equipment.fixtures:
        equipment.rides.update(fixture.rides(walkable.size))
    for link in equipment.rides:
        walkable.add_link(link)
    return Equipped(walkable, ground[~is_among(ground, moving)], equipment)


def shapeless(obj: Object) -> Refusal:
    return Refusal(f'The smart object "{obj.name}" has no shape. Show it in the viewport, give it a mesh, or set its '
                   "Smart Object to None")


def _moves(obj: Object) -> bool:
    kind = obj.personae.smart.kind
    return not parts_of(obj) if kind in ("DOOR", "GATE") else kind not in ("ESCALATOR", "SIGNAL")


class _Reader:
    def __init__(self, objects: list[Object], depsgraph: Depsgraph, metre: float) -> None:
        self._metre = metre
        self._shapes: dict[Object, list[np.ndarray]] = {
            each: [] for obj in objects for each in (obj, *obj.children_recursive)}
        for instance in depsgraph.object_instances:
            owner = (instance.parent if instance.is_instance else instance.object).original
            if owner in self._shapes and instance.object.type == "MESH":
                self._shapes[owner].append(placed(triangles(instance.object.data), np.array(instance.matrix_world)))

    def shape(self, obj: Object) -> np.ndarray:
        """With its children, in the world's units."""
        return np.concatenate([NO_TRIANGLES, *(each for member in (obj, *obj.children_recursive)
                                               for each in self._shapes[member])])

    def piece(self, obj: Object) -> Piece:
        shape, matrix = self.shape(obj) / self._metre, np.array(obj.matrix_world)
        if not len(shape) or not np.isfinite(shape).all() or abs(np.linalg.det(matrix)) < 1e-18:
            raise shapeless(obj)
        front = FRONTS[obj.personae.smart.front]
        # An imported model often lies on its back, with its Y axis up.
        ways = [complex(*way[:2]) for way in (matrix[:3, :2] @ (front.real, front.imag), matrix[:3, 2])]
        way = ways[0] if abs(ways[0]) > 0.3 * np.linalg.norm(matrix[:3, 1]) else ways[1] or 1
        return Piece(obj.name_full, Box.round(shape, way / abs(way)), complex(*matrix[:2, 3]) / self._metre)

    def vehicle(self, obj: Object) -> Parked:
        smart, piece = obj.personae.smart, self.piece(obj)
        levels = np.array(levels_at(self.shape(obj) / self._metre, piece.box.centre)) - piece.box.low
        floor = max(levels[levels < 0.6], default=0.35) if smart.kind == "BUS" else 0.0
        return Parked(piece, smart.kind.lower(), self._speed(obj), comma_list(smart.stops), floor,
                      [self.piece(each) for each in parts_of(obj)])

    def signal(self, obj: Object) -> Signal:
        return Signal(obj.name, np.array(obj.matrix_world.translation) / self._metre, obj.personae.smart.green,
                      {each.name_full: each.personae.smart.colour for each in parts_of(obj, "LAMP")})

    def fixture(self, obj: Object, ground: np.ndarray) -> Fixture:
        smart, piece, parts = obj.personae.smart, self.piece(obj), [self.piece(each) for each in parts_of(obj)]
        shape = self.shape(obj) / self._metre
        if smart.kind == "ESCALATOR":
            return Escalator(obj.name, piece.box, shape, parts, self._speed(obj), smart.reverse)
        if smart.kind == "LIFT":
            return Lift(piece, shape, parts, ground / self._metre, self._speed(obj))
        box = piece.box
        under = [each for each in levels_at(ground / self._metre, box.centre) if -1.5 < each - box.low < 0.1]
        box = Box(box.centre, box.axis, box.half, max(under, default=box.low), box.high)
        if smart.kind == "GATE":
            return Gate(obj.name, box, parts or [piece], smart.wait)
        box = box.lengthwise.turned(1j)
        if smart.has_queue:
            return Gate(obj.name, box, parts or [piece], 0.0, "door", smart.swings)
        return Door(box, parts or [piece], smart.swings)

    def _speed(self, obj: Object) -> float:
        smart = obj.personae.smart
        return float(np.clip(smart.speed / self._metre or SPEEDS[smart.kind], 0.2, FASTEST[smart.kind]))
