"""Whether a bake is out of date, by comparing digests. No handler watches the scene."""

import json
from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..addition import Addition
from ..wording import some_of
from .digests import DIRECTION, Digests

VERSION = 2


class InputsAddition(Addition):
    needs_whole_cast = True

    def commit(self) -> list[str]:
        """The locked were not baked, so they go on following from what they did."""
        now, earlier = Digests(self.scene), _stored(self.scene).get("digests", {})
        digests = now.by_name | {name: earlier.get(name) for name in now.locked}
        checks = self.scene.personae.checks
        checks.inputs = json.dumps({"version": VERSION, "digests": digests, "roots": now.roots})
        checks.forget_problems()  # the bake's own notes take their place
        return [note for other in bpy.data.scenes if other != self.scene for note in self._outdate(other)]

    def _outdate(self, other: Scene) -> list[str]:
        """An object has one bake, however many scenes it is in."""
        then, present = _stored(other), set(other.objects)
        shared = [rig for rig in self.rigs if rig in present]
        if other.library or not (then and shared):
            return []
        then["digests"] |= {f'"{rig.name_full}"{DIRECTION}': None for rig in shared}
        other.personae.checks.inputs = json.dumps(then)
        return [f'"{shared[0].name}" is in scene "{other.name}" too, where it now plays this bake. To give each scene '
                "its own, use Object > Relations > Make Single User > Object"]

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        scene.personae.checks.inputs = ""
        return []


def changed_since_bake(scene: Scene) -> str:
    """In words. Empty if nothing has, or if that is not known."""
    if not (then := _stored(scene)):
        return ""
    now = Digests(scene)
    changed = {name for name in now.by_name.keys() - now.locked if then["digests"].get(name) != now.by_name[name]}
    names = sorted({name.removesuffix(DIRECTION) for name in changed} | (set(then["roots"]) - set(now.roots)))
    return some_of(names, 1)


def _stored(scene: Scene) -> dict[str, Any]:
    stored = json.loads(scene.personae.checks.inputs or "{}")
    return stored if stored.get("version") == VERSION else {}
