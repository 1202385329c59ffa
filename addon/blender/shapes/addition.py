"""The faces' share of a bake, and of Live."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Object, Scene

from ...errors import Refusal
from ...motion.face.acting import face_weights
from ...stage.actor import Actor
from ...stage.director import Director
from ...stage.stage import Stage
from ..addition import Addition
from . import output
from .faces import Face, face_of, keyed_by_mesh, shaped_meshes

OWNER = "face"
TOLERANCE = 0.02
AHEAD = np.arange(9) / 30  # Live works faces out for these seconds at a time

Curves = dict[Object, dict[str, np.ndarray]]


@dataclass(eq=False)
class FaceAddition(Addition):
    _faces: list[Face] = field(default_factory=list)  # for each rig; only meshes that can be keyed
    _barred: list[list[str]] = field(default_factory=list)  # for each rig, why any other can't
    _meshes: list[Object] = field(default_factory=list)
    _drafts: list[output.ShapeDraft] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    _shown: dict[int, tuple[float, Curves]] = field(default_factory=dict)
    _undo: ExitStack | None = None

    def read(self, stage: Stage) -> Stage:
        meshes = shaped_meshes(self.scene.objects)
        for rig, role in zip(self.rigs, stage.roles, strict=True):
            own = meshes.get(rig, [])
            face = face_of(rig, own) if role.body.kind == "human" else {}
            reasons = {mesh: output.why_unkeyable(mesh) for mesh in own}
            self._faces.append({mesh: shapes for mesh, shapes in face.items() if not reasons[mesh]})
            self._barred.append([reasons[mesh] for mesh in face if reasons[mesh]])
            self._meshes += [mesh for mesh in own if not reasons[mesh]]
        return stage

    def draft(self, director: Director, seconds: np.ndarray) -> None:
        for actor in director.performers:
            kept = self.from_frame if actor.role.history else None
            for mesh, curves in self._curves(actor, seconds).items():
                self._drafts.append(output.draft_shapes(mesh, OWNER, curves, self.scene.frame_start, kept, TOLERANCE))
        self._notes = self.foresee(director)

    def foresee(self, director: Director) -> list[str]:
        return [f"{actor.role.name}: its face shows no feelings. {self._barred[actor.row][0]}"
                for actor in director.performers
                if self._barred[actor.row] and not director.expression.felt(actor.row).is_neutral]

    def discard(self) -> None:
        for draft in self._drafts:
            draft.discard()

    def commit(self) -> list[str]:
        keyed = {draft.mesh for draft in self._drafts}
        notes = [note for draft in self._drafts for note in draft.commit()]
        notes += [note for mesh in self._meshes if mesh not in keyed for note in output.clear_shapes(mesh, OWNER)]
        return notes + self._notes

    def show(self, director: Director, seconds: float) -> None:
        if self._undo is None:
            self._undo = self._take_over()
        for actor in director.performers:
            since, curves = self._shown.get(actor.row, (-np.inf, {}))
            if not 0 <= seconds - since <= AHEAD[-1]:
                # The cast's turns are spread over the frames.
                since = seconds - AHEAD[0 if actor.row in self._shown else actor.row % len(AHEAD)]
                fresh = self._curves(actor, since + AHEAD)
                for mesh, shapes in curves.items():
                    for name in shapes.keys() - fresh.get(mesh, {}).keys():
                        mesh.data.shape_keys.key_blocks[name].value = 0
                self._shown[actor.row], curves = (since, fresh), fresh
            index = int(np.abs(AHEAD - (seconds - since)).argmin())
            for mesh, shapes in curves.items():
                blocks = mesh.data.shape_keys.key_blocks
                for name, values in shapes.items():
                    if abs(blocks[name].value - values[index]) > 1e-3:
                        blocks[name].value = values[index]

    def hide(self) -> None:
        if self._undo is not None:
            self._undo.close()
        self._undo = None

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        shaped = shaped_meshes(scene.objects)
        kept = {mesh.data for rig in shaped.keys() - rigs if rig.personae.bake.action for mesh in shaped[rig]}
        meshes = [mesh for rig in rigs for mesh in shaped.get(rig, [])
                  if output.has_shapes(mesh, OWNER) and not mesh.data.library and mesh.data not in kept]
        if reason := next(filter(None, map(output.why_unwritable, meshes)), ""):
            raise Refusal(reason)
        return [note for mesh in meshes for note in output.clear_shapes(mesh, OWNER)]

    def _curves(self, actor: Actor, seconds: np.ndarray) -> Curves:
        face = self._faces[actor.row]
        if not face:
            return {}
        available = {shape for shapes in face.values() for shape in shapes}
        weights = face_weights(actor.director.expression.felt(actor.row), actor.cues, actor.seed, seconds, available)
        return keyed_by_mesh(face, weights)

    def _take_over(self) -> ExitStack:
        undo = ExitStack()
        for face in self._faces:
            for mesh, shapes in face.items():
                for block in map(mesh.data.shape_keys.key_blocks.get, shapes.values()):
                    undo.callback(output.put_back, block.id_data, block.path_from_id(), "value", block.value)
        undo.enter_context(output.muted(self._meshes, OWNER))
        return undo
