"""Has the cast go round things and each other, and finds what else there is to go round."""

from collections.abc import Container
from dataclasses import replace
from functools import partial

from bpy.types import Object, Scene

from ..errors import Refusal
from ..stage.avoidance.system import Avoidance
from ..stage.stage import Stage
from .addition import Addition
from .cast import armature_of, is_character
from .read_targets import SOLIDS, may_move
from .rigs import read_fit

LARGEST_THING = 25.0  # metres. What is larger and moves is a sky, a sea or a ship, and is not walked round


class Avoiding(Addition):
    def read(self, stage: Stage) -> Stage:
        heedless = {rig.name_full for rig in self.rigs if not rig.personae.steering.avoids}
        return replace(stage, systems=(*stage.systems, partial(Avoidance, heedless=heedless)))


def bystanders(scene: Scene, acting: Container[Object]) -> dict[str, Object]:
    """Characters that are not being baked, and what the animator has set moving, by name."""
    return {obj.name_full: obj for obj in scene.objects
            if obj not in acting and not obj.hide_render and (_is_onlooker(obj) or _is_moving_thing(obj, scene))}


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
    return max(obj.dimensions) * scene.unit_settings.scale_length < LARGEST_THING and not _is_baked(obj)


def _is_baked(obj: Object | None) -> bool:
    """What an earlier bake moved must not change the next."""
    while obj is not None:
        if obj.animation_data and obj.animation_data.action and "personae" in obj.animation_data.action:
            return True
        obj = obj.parent
    return False
