"""Keeps baked muscles in step with the character's own bake."""

from collections.abc import Sequence

from bpy.types import Object, Scene

from ...errors import Refusal
from ...progress import finish
from ...stage.director import Director
from ..addition import Addition
from .bake import bake_muscles, clear_muscle_bake, ready_setup


class MuscleAddition(Addition):
    def foresee(self, director: Director) -> list[str]:
        notes = []
        for rig in (rig for rig in self.rigs if rig.personae.muscles.with_bake and rig.personae.muscles.muscles):
            try:
                ready_setup(self.scene, rig)
            except Refusal as refusal:
                notes.append(str(refusal))
        return notes

    def commit(self) -> list[str]:
        notes = []
        for rig in self.rigs:
            settings = rig.personae.muscles
            if settings.with_bake and settings.muscles:
                try:
                    notes += finish(bake_muscles(self.scene, rig))
                except Refusal as refusal:
                    notes.append(str(refusal))
            elif settings.summary:
                notes.append(f"{rig.name}: its muscles were baked for the motion before. Press Bake Muscles again")
        return notes

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        """Flesh must not go on shaking on a body that stands still."""
        notes = []
        for rig in rigs:
            if rig.personae.muscles.summary:
                try:
                    notes += clear_muscle_bake(scene, rig)
                except Refusal as refusal:
                    notes.append(str(refusal))
        return notes
