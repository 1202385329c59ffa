"""Keys what moves by itself, on its delta transforms."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from bpy.types import Object, Scene

from ...body.keys.channel import Channel
from ...world.transit.machinery import Machinery
from ..output import bakes, pose_values
from ..props.channels import channels
from ..props.read import Found, turn_path
from ..units import metre_in
from .marks import marked


@dataclass(frozen=True, eq=False)
class _Rest:
    """Where the animator has an object: as much of a prop's `Found` as its channels need."""

    obj: Object
    centre: np.ndarray
    world: np.ndarray
    basis: np.ndarray
    shift: np.ndarray
    turn: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, obj: Object) -> "_Rest":
        values = obj.matrix_world, obj.matrix_basis, obj.delta_location, getattr(obj, turn_path(obj)), obj.delta_scale
        return cls(obj, np.mean(obj.bound_box, axis=0), *(np.array(each, float)[None] for each in values))


class TransitKeys:
    """Make it while earlier bakes are muted. Then draft, and commit or discard."""

    def __init__(self, scene: Scene, machinery: Machinery) -> None:
        self._scene, self._machinery, self._metre = scene, machinery, metre_in(scene)
        self._rests = {obj.name_full: _Rest.of(obj) for obj in marked(scene)}
        self._drafts: list[bakes.Draft] = []
        self._shown: dict[Object, dict] = {}

    @property
    def notes(self) -> list[str]:
        return self._machinery.notes

    def draft(self, seconds: np.ndarray, from_frame: int | None) -> None:
        for obj, keys in self._channels(seconds).items():
            self._drafts.append(bakes.draft_bake(obj, keys, self._scene.frame_start, from_frame, {"moved_by": ""}))

    def discard(self) -> None:
        for draft in self._drafts:
            draft.discard()

    def commit(self) -> list[str]:
        keyed = {draft.obj for draft in self._drafts}
        notes = [note for draft in self._drafts for note in draft.commit()]
        idle = [rest.obj for rest in self._rests.values() if rest.obj not in keyed and rest.obj.library is None]
        return notes + [note for obj in idle for note in bakes.clear_bake(obj)] + self.notes

    def show(self, seconds: float) -> None:
        for obj, keys in self._channels(np.array([seconds])).items():
            if obj.library is None:
                if obj not in self._shown:
                    self._shown[obj] = pose_values.read(obj, [("", each.path, False) for each in keys])
                for each in keys:
                    setattr(obj, each.path, each.values[0])

    def hide(self) -> None:
        for obj, values in self._shown.items():
            pose_values.write(obj, values)
        self._shown.clear()

    def _channels(self, seconds: np.ndarray) -> dict[Object, list[Channel]]:
        found = {}
        for name, matrices in self._machinery.moves(seconds).items():
            matrices[:, :3, 3] *= self._metre
            rest = self._rests[name]
            found[rest.obj] = channels(cast(Found, rest), matrices, np.eye(4)[None], self._metre)
        for name, is_lit in self._machinery.lamps(seconds).items():
            rest = self._rests[name]
            found[rest.obj] = [Channel("", "delta_scale", rest.scale * np.maximum(is_lit, 0.01)[:, None], 1e-3)]
        return found
