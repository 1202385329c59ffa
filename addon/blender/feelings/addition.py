"""The feelings' share of a bake."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ...body.body import Poses
from ...errors import Refusal
from ...mind.feelings import EMOTIONS
from ...stage.minds.appraisal import Appraisal
from ...stage.stage import Part, Stage
from ...world.steering import TICK
from ..addition import Addition
from ..frames import frame_count, frame_rate
from ..output.bakes import Draft
from . import curves
from .overrides import keyed_emotions
from .personality import temperament_of

RECORD = "personae_feelings"  # on a baked action: the levels on each tick, which Bake From Frame holds to
RECORD_VERSION = 1


@dataclass(eq=False)
class FeelingsAddition(Addition):
    def __post_init__(self) -> None:
        """Before the bakes are muted, since they hold the keyed overrides."""
        scene, step = self.scene, frame_rate(self.scene) * TICK
        frames = np.arange(scene.frame_start, scene.frame_end + 2 * step, step)
        self._temperaments = {
            rig.name_full: replace(temperament_of(rig), keyed=keyed_emotions(rig, frames)) for rig in self.rigs}

    def read(self, stage: Stage) -> Stage:
        roles = [replace(role, temperament=self._temperaments.get(role.name, role.temperament)) for role in stage.roles]
        resumed = {role.name for role in roles if role.history}
        kept = {rig.name_full: record for rig in self.rigs
                if rig.name_full in resumed and (record := _stored_record(rig, stage.resume_tick)) is not None}
        return replace(stage, roles=roles, systems=(partial(Appraisal, kept), *stage.systems))

    def note(self, rig: Object, part: Part, poses: Poses, draft: Draft) -> None:
        scene, record = self.scene, part.actor.director.feelings.record(part.actor.row)
        if (record == record[0]).all():
            record = record[:1]
        ticks = np.arange(frame_count(scene)) / (frame_rate(scene) * TICK)
        levels = record[np.minimum(ticks + 1e-6, len(record) - 1).astype(int)] if len(record) > 1 else record
        draft.add(curves.channels(levels.astype(float)), curves.GROUP, scene.frame_start,
                  self.from_frame if part.role.history else None)
        draft.action[RECORD] = {"version": RECORD_VERSION, "levels": np.ascontiguousarray(record).ravel()}

    def commit(self) -> list[str]:
        for rig in self.rigs:
            curves.add_properties(rig)
        return []

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        for rig in rigs:
            curves.remove_properties(rig)
        return []


def _stored_record(rig: Object, ticks: int) -> np.ndarray | None:
    stored = rig.personae.bake.action.get(RECORD)
    if stored is None:
        return None
    if stored["version"] > RECORD_VERSION:
        raise Refusal(f'"{rig.name}" was baked by a newer Personae. Update the add-on, or bake all frames again')
    record = np.array(stored["levels"]).reshape(-1, len(EMOTIONS))
    return record[np.minimum(np.arange(ticks), len(record) - 1)]
