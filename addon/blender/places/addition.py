"""Gives a bake the scene's places, smart objects and vehicles."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...progress import Work
from ...stage.director import Director
from ...stage.places.system import Places
from ...stage.stage import Stage
from ...stage.system import Starter
from ...stage.transit.system import Transit
from ...world.transit.machinery import Equipment, Machinery
from ...world.walkable import Walkable
from ..addition import Addition
from ..cast import cast
from ..clips.read import read_named_clip
from ..crowds.members import crowds
from ..objects import view_layer
from ..transit.keys import TransitKeys
from ..transit.marks import marked
from ..transit.read import equip
from .read import Survey, read_places


class PlacesAddition(Addition):
    _found: tuple[Survey | None, Equipment | None] | None = None
    _keys: TransitKeys | None = None

    def prepare(self, stage: Stage) -> Work[None]:
        survey, _ = self._set(stage)
        if survey and survey.walkable.is_tagged:
            yield from survey.walkable.prepare()

    def read(self, stage: Stage) -> Stage:
        survey, equipment = self._set(stage)
        if survey is None:
            return stage
        transit: tuple[Starter, ...] = ()
        if equipment:
            machinery = Machinery(survey.walkable, equipment, stage.seconds, stage.seed)
            self._keys, transit = TransitKeys(self.scene, machinery), (partial(Transit, machinery),)
        clips = {key: read_named_clip(key, self.scene) for key in sorted({lure.clip for lure in survey.clips})}
        roles = [replace(role, clips={**role.clips, **clips}) if role.body.kind == "human" else role
                 for role in stage.roles]
        step_free = {rig.name_full for rig in self.rigs if rig.personae.smart.wheelchair}
        roles = [replace(role, mover="wheelchair") if role.name in step_free else role for role in roles]
        return replace(stage, roles=roles, ground=survey.ground,
                       systems=(partial(Places, survey.walkable, survey.clips), *transit, *stage.systems))

    def _set(self, stage: Stage) -> tuple[Survey | None, Equipment | None]:
        if self._found is None:
            layer = view_layer(self.scene)
            survey = read_places(self.scene, layer.depsgraph, stage.ground, self._asks_for_places())
            self._found = survey, None
            if marked(self.scene):
                survey = survey or Survey(Walkable(stage.ground, 1 / stage.metres_per_unit), stage.ground)
                equipped = equip(self.scene, layer.depsgraph, survey.walkable, survey.ground)
                self._found = replace(survey, walkable=equipped.walkable, ground=equipped.ground), equipped.equipment
        return self._found

    def _asks_for_places(self) -> bool:
        """What another scene's trees ask for has no say."""
        rows = (row for event in self.scene.personae.events.all for row in (*event.rules, *event.steps))
        trees = [*{*(rig.personae.tree for rig in cast(self.scene)), *(row.tree for row in rows)} - {None}]
        seen = set(trees)
        for node in (node for tree in trees for node in tree.nodes):  # `trees` grows on the way
            if getattr(node, "menu", "") == "Places":
                return True
            if (subtree := getattr(node, "tree", None)) is not None and subtree not in seen:
                seen.add(subtree)
                trees.append(subtree)
        return bool(marked(self.scene) or crowds(self.scene))

    def foresee(self, director: Director) -> list[str]:
        return self._keys.notes if self._keys else []

    def draft(self, director: Director, seconds: np.ndarray) -> None:
        if self._keys:
            self._keys.draft(seconds, self.from_frame)

    def discard(self) -> None:
        if self._keys:
            self._keys.discard()

    def commit(self) -> list[str]:
        return self._keys.commit() if self._keys else []

    def show(self, director: Director, seconds: float) -> None:
        if self._keys and director.tick:
            self._keys.show(seconds)

    def hide(self) -> None:
        if self._keys:
            self._keys.hide()
