"""Keeps baked muscles in step with the character's own bake."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bpy.types import Object, Scene

from ...body.body import Poses
from ...errors import Refusal
from ...progress import Work, finish, portion
from ...stage.director import Director
from ...stage.stage import Part
from ..addition import Addition
from ..output.bakes import Draft
from .bake import Simulated, clear_muscle_bake, ready_setup, simulate, still_holds, write_muscles


def _is_wanted(rig: Object) -> bool:
    return rig.personae.muscles.with_bake and bool(rig.personae.muscles.muscles)


@dataclass(eq=False)
class MuscleAddition(Addition):
    _drafts: list[Draft] = field(default_factory=list)
    _simulated: dict[Object, Simulated] = field(default_factory=dict)

    def note(self, rig: Object, part: Part, poses: Poses, draft: Draft) -> None:
        if _is_wanted(rig):
            self._drafts.append(draft)

    @property
    def follows(self) -> bool:
        return any(map(_is_wanted, self.rigs))

    def follow(self) -> Work[None]:
        count = len(self._drafts)
        for number, draft in enumerate(self._drafts):
            with suppress(Refusal), draft.tried_on():  # `commit` meets the refusal again, and notes it
                self._simulated[draft.obj] = yield from portion(
                    simulate(self.scene, draft.obj), number / count, (number + 1) / count)

    def discard(self) -> None:
        self._drafts.clear()  # a run of Live can be kept again
        self._simulated.clear()

    def foresee(self, director: Director) -> list[str]:
        notes = []
        for rig in filter(_is_wanted, self.rigs):
            try:
                ready_setup(self.scene, rig)
            except Refusal as refusal:
                notes.append(str(refusal))
        return notes

    def commit(self) -> list[str]:
        notes = []
        for rig in self.rigs:
            if _is_wanted(rig):
                try:
                    notes += write_muscles(self.scene, rig, self._as_baked(rig))
                except Refusal as refusal:
                    notes.append(str(refusal))
            elif rig.personae.muscles.summary:
                notes.append(f"{rig.name}: its muscles were baked for the motion before. Press Bake Muscles again")
        return notes

    def _as_baked(self, rig: Object) -> Simulated:
        """A rig may move otherwise than its draft did, as when a constraint ties it to a prop that was baked too."""
        simulated = self._simulated.pop(rig, None)
        if simulated and still_holds(self.scene, rig, simulated):
            return simulated
        return finish(simulate(self.scene, rig))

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
