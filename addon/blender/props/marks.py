"""An object as a prop: its shape, and the animator's marks on it or else guesses in their place."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...body.rotation import Z
from ...errors import Refusal
from ...world.props.prop import Kind, Placement, Prop
from ...world.props.shape import Shape
from ..cast import is_character
from ..geometry import NO_TRIANGLES, transformed, triangles
from ..objects import SOLIDS
from ..properties.prop import PROP_VERSION
from ..units import metre_in


@dataclass(frozen=True, eq=False)
class Measured:
    shape: Shape
    placement: Placement
    to_own: np.ndarray  # (4, 4): from the object's space to the prop's own axes

    def own(self, local: Any) -> np.ndarray:
        return (self.to_own @ (*local, 1))[:3]

    def local(self, own: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.to_own, (*own, 1))[:3]


def can_be_prop(obj: Object | None) -> bool:
    return obj is not None and (obj.type in SOLIDS or obj.type == "EMPTY") and not is_character(obj.find_armature())


def marked(scene: Scene) -> dict[str, Object]:
    return {obj.name_full: obj for obj in scene.objects if obj.personae.prop.is_marked}


def parents_in_file() -> set[Object]:
    """Asking an object for its children searches the whole file, so of many objects only these are worth asking."""
    return {obj.parent for obj in bpy.data.objects}


def measure(obj: Object, scene: Scene, depsgraph: Depsgraph, has_children: bool = True) -> Measured | None:
    """None if neither it nor its children have any faces, or it is scaled to nothing."""
    matrix = obj.evaluated_get(depsgraph).matrix_world
    members = [each for each in (obj, *(obj.children_recursive if has_children else ())) if each.type in SOLIDS]
    pieces = [piece for each in members if len(piece := _faces(each.evaluated_get(depsgraph)))]
    if not pieces or abs(np.linalg.det(np.array(matrix))) < 1e-18:
        return None
    turn = matrix.decompose()[1].normalized()
    axes = np.array(turn.to_matrix())
    pieces = [piece @ axes for piece in pieces]
    corners = np.concatenate(pieces).reshape(-1, 3)
    middle, half = (corners.max(axis=0) + corners.min(axis=0)) / 2, np.ptp(corners, axis=0) / 2
    to_own = np.array(matrix)
    to_own[:3] = axes.T @ to_own[:3]
    to_own[:3, 3] -= middle
    shape = Shape([piece - middle for piece in pieces], half, to_own[:3, 3], Z @ axes,
                  metre_in(scene))
    return Measured(shape, Placement(axes @ middle, np.array(turn)), to_own)


def mark(obj: Object, measured: Measured, kind: str) -> None:
    """With all settings guessed anew."""
    settings, shape = obj.personae.prop, measured.shape
    settings.version, settings.kind = PROP_VERSION, kind
    settings.handedness = -1 if obj.matrix_world.is_negative else 1
    if kind == "PORTABLE":
        settings.use_grip, settings.grip, settings.rolls = False, measured.local(np.zeros(3)), shape.is_round
    elif kind == "DOOR":
        settings.hinge, settings.handle = map(measured.local, shape.guess_door())
        settings.clockwise = settings.anticlockwise = math.pi / 2
    else:
        surface, settings.facing, settings.has_back = shape.guess_seat()
        settings.surface = measured.local(surface)


def check_version(obj: Object) -> None:
    if obj.personae.prop.version > PROP_VERSION:
        raise Refusal(f'"{obj.name}" was marked as a prop by a newer Personae. Update the add-on, or unmark it')


def describe(obj: Object, measured: Measured, used_as: set[Kind], path: Placement) -> Prop:
    """Marks hold for the kind that they were made for. Any other use gets guesses, so a chair can be carried too."""
    check_version(obj)
    settings, shape = obj.personae.prop, measured.shape
    marked_as: Kind | None = settings.kind.lower() if settings.is_marked else None
    grip = measured.own(settings.grip) if marked_as == "portable" and settings.use_grip else None
    door = seat = None
    if marked_as == "door":
        door = shape.door(measured.own(settings.hinge), measured.own(settings.handle), settings.swing_now)
    elif "door" in used_as:
        door = shape.door(*shape.guess_door(), (-math.pi / 2, math.pi / 2))
    if marked_as == "seat":
        seat = shape.seat(measured.own(settings.surface), settings.facing_now, settings.has_back)
    elif "seat" in used_as:
        seat = shape.seat(*shape.guess_seat())
    kind: Kind = marked_as or (min(used_as) if used_as else "fixed")
    return Prop(obj.name_full, kind, path, shape.half, grip, door, seat,
                settings.rolls if marked_as == "portable" else shape.is_round)


def _faces(evaluated: Object) -> np.ndarray:
    """Triangles in the world."""
    matrix, mesh = np.array(evaluated.matrix_world), evaluated.to_mesh()
    try:
        return transformed(triangles(mesh), matrix) if mesh else NO_TRIANGLES
    finally:
        evaluated.to_mesh_clear()
