"""Finds the targets that have moved since the last frame, whether by a drag, by keys or by a performer."""

import cmath

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...stage.live.moves import Sighting
from ...world.props.prop import Placement
from ..read.stage import Reading
from ..read.targets import telling_bones


class Watch:
    def __init__(self, reading: Reading) -> None:
        """The scene must be as it was read."""
        self._reading = reading
        self._targets = {name: obj for name, obj in reading.targets.items() if name in reading.stage.targets}
        self._bones = {name: telling_bones(obj) for name, obj in self._targets.items()
                       if reading.stage.targets[name].kind == "person"}
        self._first = {name: obj.matrix_world.inverted_safe() for name, obj in self._targets.items()}
        self._last = {name: obj.matrix_world.copy() for name, obj in self._targets.items()}

    def changed(self) -> dict[str, Sighting]:
        seen = {}
        for name, obj in self._targets.items():
            if name in self._bones:
                seen[name] = self._person(name, obj)
            elif obj.matrix_world != self._last[name]:
                self._last[name] = obj.matrix_world.copy()
                seen[name] = self._thing(name, obj.matrix_world)
        return seen

    def _person(self, name: str, rig: Object) -> Sighting:
        """People are round to others, so which way one faces changes nothing."""
        heads = [rig.matrix_world @ rig.pose.bones[bone].head for bone in self._bones[name]]
        return Sighting(np.mean(heads, axis=0), float(self._reading.stage.targets[name].yaw[0]))

    def _thing(self, name: str, world: Matrix) -> Sighting:
        target, moved = self._reading.stage.targets[name], world @ self._first[name]
        position = moved @ Vector((target.place[0].real, target.place[0].imag, target.height[0]))
        turn = moved.to_quaternion()
        placement = None
        if found := self._reading.props.get(name):
            placement = Placement(np.array(world @ Vector(found.centre)), np.array(world.decompose()[1].normalized()))
        return Sighting(np.array(position), target.yaw[0] + 2 * cmath.phase(complex(turn.w, turn.z)), placement)
