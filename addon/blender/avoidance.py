"""Has the cast go round things and each other, and finds what else there is to go round."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ..body.body import Mark
from ..errors import Refusal
from ..stage.avoidance.system import Avoidance
from ..stage.stage import Stage
from .addition import Addition
from .cast import armature_of, is_character
from .objects import SOLIDS, may_move
from .output.label import LABEL
from .rigs.fitting import read_fit
from .units import metre_in, metres_per_unit

LARGEST_THING = 25.0  # metres. What is larger and moves is a sky, a sea or a ship, and is not walked round
SMALLEST_ROOM, SHIN = 2.5, 0.3


class AvoidanceAddition(Addition):
    needs_whole_cast = True

    def read(self, stage: Stage) -> Stage:
        heedless = {rig.name_full for rig in self.rigs if not rig.personae.steering.avoids}
        return replace(stage, systems=(*stage.systems, partial(Avoidance, heedless=heedless)))


def bystanders(scene: Scene, acting: Container[Object]) -> dict[str, Object]:
    """Characters that are not being baked, and what the animator has set moving, by name."""
    return {obj.name_full: obj for obj in scene.objects
            if obj not in acting and not obj.hide_render and (_is_onlooker(obj) or _is_moving_thing(obj, scene))}


def swallowers(scene: Scene, marks: Sequence[Mark]) -> set[Object]:
    """Small closed solids that someone starts inside, such as the default cube. They would be a prison."""
    metre, found = metre_in(scene), set()
    shins = np.array([(*mark.position, 1) for mark in marks]).reshape(-1, 4) + np.array([0, 0, SHIN * metre, 0])
    for obj in scene.objects:
        if obj.type == "MESH" and max(obj.dimensions) < SMALLEST_ROOM * metre and not armature_of(obj):
            box, own = np.array(obj.bound_box), (shins @ np.array(obj.matrix_world.inverted_safe()).T)[:, :3]
            if any(_encloses(obj, point) for point in own[((own > box.min(axis=0)) & (own < box.max(axis=0))).all(1)]):
                found.add(obj)
    return found


def _encloses(obj: Object, point: np.ndarray) -> bool:
    """Whichever way one looks from there, it is at the back of a face."""
    ways = [*np.eye(3), *-np.eye(3)]
    hits = (obj.ray_cast(point, way) for way in ways) if obj.visible_get() else ()
    return sum(hit and way @ normal > 0 for (hit, _, normal, _), way in zip(hits, ways, strict=False)) == len(ways)


def _is_onlooker(obj: Object) -> bool:
    if not (is_character(obj) and obj.visible_get()):
        return False
    try:
        read_fit(obj)
    except Refusal:  # it has no part in this bake, and must not stop it
        return False
    return True


def _is_moving_thing(obj: Object, scene: Scene) -> bool:
    if obj.type not in SOLIDS or not may_move(obj) or armature_of(obj) or not obj.visible_get():
        return False
    return max(obj.dimensions) * metres_per_unit(scene) < LARGEST_THING and not _is_baked(obj)


def _is_baked(obj: Object | None) -> bool:
    """What an earlier bake moved must not change the next."""
    while obj is not None:
        if obj.animation_data and obj.animation_data.action and LABEL in obj.animation_data.action:
            return True
        obj = obj.parent
    return False
