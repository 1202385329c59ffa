"""The props' share of a bake. A prop's bake notes the bakes of those who moved it, so that their lock keeps it too."""

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...stage.director import Director
from ...stage.props.paths import prop_path
from ...stage.props.props import Thing
from ...stage.stage import Part
from ..cast import armature_of, cast, is_character
from ..objects import ancestors
from ..output import bakes
from ..units import metre_in
from .channels import channels, displacement, lever
from .read import Found

FAR_ORIGIN = 20  # metres. Turned about one that is further, a prop is right on each frame but swings out between them


def baked_props(scene: Scene) -> list[Object]:
    return [obj for obj in scene.objects if obj.type != "ARMATURE" and bakes.has_record(obj)]


def movers(obj: Object, rigs: list[Object]) -> list[Object]:
    """Those of `rigs` whose present bake moves a prop."""
    stamps = (bakes.stored_memo(obj) or {}).get("moved_by", "").split()
    return [rig for rig in rigs if bakes.stamp(rig.personae.bake.action) in stamps]


def free_props(scene: Scene, rigs: list[Object]) -> list[Object]:
    """The baked props that no character but `rigs` moves, in this scene or in another that shares them."""
    free = [obj for obj in baked_props(scene) if obj.library is None]
    for each in bpy.data.scenes if free else ():
        others, present = list(set(cast(each)) - set(rigs)), set(each.objects)
        free = [obj for obj in free if not (obj in present and movers(obj, others))]
    return free


class PropBake:
    """Note every part, then draft, and then commit or discard."""

    def __init__(
        self, scene: Scene, rigs: list[Object], found: dict[str, Found], seconds: np.ndarray, from_frame: int | None
    ) -> None:
        self._scene, self._found, self._seconds, self._from_frame = scene, found, seconds, from_frame
        self._things: dict[str, Thing] = {}
        self._parts: dict[str, Part] = {}  # only of those who move a prop: a crowd's would fill the memory
        self._stamps: dict[str, str] = {}
        self._drafts: list[bakes.Draft] = []
        self._unused = free_props(scene, rigs)
        self._kept = set(baked_props(scene)) - set(self._unused)
        self._notes: list[str] = []

    def note(self, part: Part, draft: bakes.Draft) -> None:
        self._things, name = part.props.moved, part.role.name
        if any(message.by == name for thing in self._things.values() for message in thing.messages):
            self._parts[name], self._stamps[name] = part, bakes.stamp(draft.action)

    def draft(self) -> None:
        scene, moved = self._scene, {}
        for name, thing in self._things.items():
            found = self._found[name]
            if found.obj in self._kept:
                self._notes.append(_why_kept(found.obj, thing))
            elif thing.messages[0].time <= self._seconds[-1]:
                moved[found.obj] = name, displacement(found, prop_path(thing, self._parts, self._seconds))
        for obj in sorted(moved, key=lambda obj: len(ancestors(obj))):
            name, matrices = moved[obj]
            messages, unmoved = self._things[name].messages, np.broadcast_to(np.eye(4), matrices.shape)
            carried = next((moved[each][1] for each in ancestors(obj) if each in moved), unmoved)
            untouched = self._seconds < messages[0].time
            matrices[untouched] = carried[untouched]  # exactly, where ticks only come near the animator's keys
            keys = channels(self._found[name], matrices, carried, metre_in(scene))
            memo = {"moved_by": " ".join(sorted({self._stamps[message.by] for message in messages}))}
            self._drafts.append(bakes.draft_bake(obj, keys, scene.frame_start, self._from_frame, memo))
            self._notes += _hindrances(obj, lever(self._found[name]) / metre_in(scene))
        self._unused = [obj for obj in self._unused if obj not in moved and obj.personae.smart.kind == "NONE"]
        for obj in self._unused:
            bakes.check_writable(obj)

    def discard(self) -> None:
        for draft in self._drafts:
            draft.discard()

    def commit(self) -> list[str]:
        """Returns notes for the animator."""
        notes = [note for draft in self._drafts for note in draft.commit()]
        return notes + [note for obj in self._unused for note in bakes.clear_bake(obj)] + self._notes


def foresee_props(scene: Scene, rigs: list[Object], found: dict[str, Found], director: Director) -> list[str]:
    """What a PropBake would warn of."""
    kept = set(baked_props(scene)) - set(free_props(scene, rigs))
    moved = [(found[name], thing) for name, thing in director.props.moved.items()]
    return [note for prop, thing in moved for note in (
        [_why_kept(prop.obj, thing)] if prop.obj in kept else _hindrances(prop.obj, lever(prop) / metre_in(scene)))]


def _why_kept(obj: Object, thing: Thing) -> str:
    return (f'"{obj.name}" keeps its keys, as a character that was not baked moves it. '
            f"Unlock that one, or clear its bake, to let {thing.messages[0].by} move it")


def _hindrances(obj: Object, metres_to_origin: float) -> list[str]:
    causes = {
        "is an active rigid body": (
            "Turn on Animated in its rigid body settings",
            obj.rigid_body and obj.rigid_body.type == "ACTIVE" and not obj.rigid_body.kinematic,
        ),
        "has constraints": ("Turn them off", any(each.enabled and each.influence for each in obj.constraints)),
        "hangs from a character": ("Clear its parent", is_character(armature_of(obj))),
        f"has its origin {metres_to_origin:,.0f} m away": (
            "Use Object > Set Origin > Origin to Geometry", metres_to_origin > FAR_ORIGIN),
    }
    return [f'"{obj.name}" {cause}, so it may stray from its baked path. {remedy}, and bake again'
            for cause, (remedy, holds) in causes.items() if holds]
