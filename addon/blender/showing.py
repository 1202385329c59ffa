"""Show nodes in a bake: objects are keyed on their delta scale, as props are, and cameras are cut to by markers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Object, Scene

from ..body.body import Poses
from ..body.keys.channel import Channel
from ..errors import Refusal
from ..stage.director import Director
from ..stage.showing import Showings
from ..stage.stage import Part, Stage
from .addition import Addition
from .frames import frame_rate
from .output import bakes

GONE = 1e-4  # of its size; at zero, what hangs from it could not be placed
TOLERANCE = 1e-5
CUT = "Personae Cut"  # the name of our markers


@dataclass(eq=False)
class ShowAddition(Addition):
    _objects: dict[str, Object] = field(default_factory=dict)
    _sizes: dict[str, np.ndarray] = field(default_factory=dict)  # the animator's own delta scales
    _stamps: dict[str, str] = field(default_factory=dict)
    _drafts: list[bakes.Draft] = field(default_factory=list)
    _cuts: dict[int, Object | None] = field(default_factory=dict)
    _camera: Object | None = None
    _shown: set[str] = field(default_factory=set)

    def read(self, stage: Stage) -> Stage:
        self._objects = {obj.name_full: obj for obj in self.scene.objects if obj.name_full in stage.targets}
        self._sizes = {name: np.array(obj.delta_scale) for name, obj in self._objects.items()}
        self._camera = self.scene.camera
        return replace(stage, systems=(*stage.systems, Showings))

    def note(self, rig: Object, part: Part, poses: Poses, draft: bakes.Draft) -> None:
        self._stamps[part.role.name] = bakes.stamp(draft.action)

    def foresee(self, director: Director) -> list[str]:
        showings = _showings(director)
        for name, changes in showings.changes.items():
            obj = self._objects.get(name)
            if obj is None or obj.type == "ARMATURE" or name in director.props.moved:
                raise Refusal(f'{changes[0].by} shows or hides "{name}", which is a character or is moved by one. '
                              "Show an object that hangs from it instead")
        return []

    def draft(self, director: Director, seconds: np.ndarray) -> None:
        self.foresee(director)
        showings = _showings(director)
        for name, changes in showings.changes.items():
            if (obj := self._objects[name]).type != "CAMERA":
                scale = Channel("", "delta_scale", self._scale(showings, name, seconds), TOLERANCE)
                memo = {"moved_by": " ".join(sorted({self._stamps[change.by] for change in changes}))}
                self._drafts.append(bakes.draft_bake(obj, [scale], self.scene.frame_start, self.from_frame, memo))
        times = {change.time for name, changes in showings.changes.items() for change in changes
                 if self._objects[name].type == "CAMERA" and change.time <= seconds[-1]}
        self._cuts = {self._frame(time): self._camera_at(showings, time) for time in sorted(times and {0.0, *times})}

    def discard(self) -> None:
        for draft in self._drafts:
            draft.discard()

    def commit(self) -> list[str]:
        self.clear(self.scene, self.rigs)
        for frame, camera in self._cuts.items():
            self.scene.timeline_markers.new(CUT, frame=frame).camera = camera
        return [note for draft in self._drafts for note in draft.commit()]

    def show(self, director: Director, seconds: float) -> None:
        showings = _showings(director)
        for name in showings.changes.keys() & self._objects.keys():
            obj = self._objects[name]
            self._shown.add(name)
            if obj.type == "CAMERA":
                self.scene.camera = self._camera_at(showings, seconds)
            elif (scale := self._scale(showings, name, np.array([seconds]))[0].tolist()) != list(obj.delta_scale):
                obj.delta_scale = scale

    def hide(self) -> None:
        self.scene.camera = self._camera
        for name in self._shown:
            self._objects[name].delta_scale = self._sizes[name]

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        """The objects' keys go with the props'."""
        cuts = sorted((marker for marker in scene.timeline_markers if marker.name == CUT), key=lambda cut: cut.frame)
        if cuts and cuts[0].camera:
            scene.camera = cuts[0].camera
        for marker in cuts:
            scene.timeline_markers.remove(marker)
        return []

    def _scale(self, showings: Showings, name: str, seconds: np.ndarray) -> np.ndarray:
        return np.maximum(showings.size(name, seconds), GONE)[:, None] * self._sizes[name]

    def _frame(self, time: float) -> int:
        return self.scene.frame_start + math.ceil(time * frame_rate(self.scene) - 1e-6)

    def _camera_at(self, showings: Showings, time: float) -> Object | None:
        """The last one shown, or else the animator's own for that frame."""
        states = [(last.time, name) for name, changes in showings.changes.items()
                  if name in self._objects and self._objects[name].type == "CAMERA"
                  and (last := next((each for each in reversed(changes) if each.time <= time), None)) and last.visible]
        if states:
            return self._objects[max(states)[1]]
        own = [marker for marker in self.scene.timeline_markers
               if marker.camera and marker.name != CUT and marker.frame <= self._frame(time)]
        return max(own, key=lambda marker: marker.frame).camera if own else self._camera


def _showings(director: Director) -> Showings:
    showings = director.system(Showings)
    assert showings is not None
    return showings
