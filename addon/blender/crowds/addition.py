"""The crowds' share of a bake."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from bpy.types import Object, PropertyGroup, Scene

from ...errors import Refusal
from ...stage.crowds.plan import CrowdOrder, CrowdPlan
from ...stage.crowds.system import Crowds
from ...stage.crowds.trails import SAMPLE, Trails
from ...stage.director import Director
from ...stage.stage import Stage
from ..addition import Addition
from ..frames import frame_rate
from ..wording import comma_list
from . import members, store
from .player import read_clock

NOBODY = store.Marks(np.zeros((0, 3)), np.zeros(0), np.zeros(0, int), np.zeros(0), np.zeros(0))


def order_targets(scene: Scene) -> dict[str, Object]:
    """Refuses a crowd that can't be baked, before any work is done."""
    targets = {}
    members.check_size(scene, sum(members.instanced_count(scene, crowd) for crowd in members.crowds(scene)))
    for crowd in members.crowds(scene):
        members.check_version(crowd)
    for crowd in members.unlocked(scene):
        for order in crowd.personae.crowd.orders:
            if fault := order_fault(scene, crowd, order):
                raise Refusal(fault)
            if order.target is not None and order.kind in ("GO", "FLEE"):
                targets[order.target.name_full] = order.target
    return targets


def order_fault(scene: Scene, crowd: Object, order: PropertyGroup) -> str:
    is_aimed = (scene.objects.get(order.target.name) == order.target if order.target
                else order.kind == "GO" and order.place.strip())
    if is_aimed or order.kind not in ("GO", "FLEE"):
        return ""
    return (f'The order to "{crowd.name}" on frame {order.frame} has no object in this scene. '
            f"Choose one{', or a place' * (order.kind == 'GO')}, or remove the order")


@dataclass(eq=False)
class CrowdAddition(Addition):
    needs_whole_cast = True

    _crowds: list[Object] = field(default_factory=list)
    _drafts: list[store.TrackDraft] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    def read(self, stage: Stage) -> Stage:
        self._crowds = members.crowds(self.scene)
        if not self._crowds:
            return stage
        plans = [self._plan(crowd, stage) for crowd in self._crowds]
        return replace(stage, systems=(*stage.systems, partial(Crowds, plans)))

    def _plan(self, crowd: Object, stage: Stage) -> CrowdPlan:
        scene, settings, rate = self.scene, crowd.personae.crowd, frame_rate(self.scene)
        own = [(rig, role) for rig, role in zip(self.rigs, stage.roles, strict=True)
               if rig.personae.member.crowd == crowd]
        people, is_locked = members.people_of(scene, crowd), crowd not in members.unlocked(scene)
        marks = store.read_marks(people) if people else NOBODY
        kept, until = None, 0.0
        if people and (is_locked or (self.from_frame is not None and members.has_tracks(crowd))):
            kept, until = self._kept(crowd), math.inf if is_locked else stage.resume_at + SAMPLE
        elif people:
            read_clock(people)
        # A small body, or a dog's, walks at its own pace.
        paces = [rig.personae.member.pace * role.scale.size / role.scale.tempo * stage.metres_per_unit
                 for rig, role in own]
        orders = [CrowdOrder((order.frame - scene.frame_start) / rate, order.kind,
                             order.target.name_full if order.target and order.kind in ("GO", "FLEE") else "",
                             order.place.strip(), order.share) for order in ([] if is_locked else settings.orders)]
        return CrowdPlan(
            crowd.name, zlib.crc32(f"{stage.seed}/{settings.seed}".encode()), np.array(crowd.matrix_world.translation),
            settings.open_side, [role.name for _, role in own], marks.points, marks.headings,
            np.r_[np.array([rig.personae.member.party for rig, _ in own], int), marks.parties],
            settings.speed * np.r_[paces, marks.paces], comma_list(settings.goals), tuple(orders), kept, until)

    def _kept(self, crowd: Object) -> Trails:
        """On this bake's clock, which may start on another frame."""
        trails, (first, rate, _, _) = store.read_trails(crowd), read_clock(crowd.personae.crowd.people)
        frames = np.arange(self.scene.frame_start, self.scene.frame_end + frame_rate(self.scene) / 2,
                           SAMPLE * frame_rate(self.scene))
        samples = np.rint((frames - first) * rate).astype(int).clip(0, len(trails.points) - 1)
        return Trails(trails.points[samples], trails.heading[samples], trails.state[samples])

    def foresee(self, director: Director) -> list[str]:
        system = director.system(Crowds)
        return [note for errands in (system.errands if system else ()) for note in errands.notes]

    def draft(self, director: Director, seconds: np.ndarray) -> None:
        if (system := director.system(Crowds)) is None:
            return
        self._notes += self.foresee(director)
        for index, (crowd, errands) in enumerate(zip(self._crowds, system.errands, strict=True)):
            if len(errands.plan.marks) and errands.plan.kept_until < math.inf:
                trails = system.trails(index, math.ceil(seconds[-1] / SAMPLE) + 2)
                draft = store.TrackDraft.of(crowd, trails, 1 / director.stage.metres_per_unit)
                if errands.plan.kept is not None:
                    draft.keep(director.stage.resume_at, self.scene.frame_start, frame_rate(self.scene))
                self._drafts.append(draft)

    def commit(self) -> list[str]:
        for draft in self._drafts:
            draft.commit(self.scene.frame_start, frame_rate(self.scene))
        return self._notes

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        for crowd in filter(members.has_tracks, members.unlocked(scene)):
            members.check_version(crowd)
            store.clear_tracks(crowd)
        return []
