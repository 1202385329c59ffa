"""The scene that gives a node's fields their meaning."""

from functools import cached_property
from typing import TYPE_CHECKING

import bpy

from ..cast import cast
from ..frames import frame_rate
from .fields import Pin, Targeted
from .tag import Among, is_lost, tag_of

if TYPE_CHECKING:
    from ...mind.tags import Ref

MOST_MEMBERS = 2_000  # of a collection that a tag chooses among


class Lookup:
    """Turns frames, markers and objects into plain data. What it can't find goes into `faults`."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.targets: dict[str, bpy.types.Object] = {}
        self.used: set[str] = set()  # the names of the targets, as `faults` for the node that is being read
        self.faults: list[str] = []

    @cached_property
    def objects(self) -> set[bpy.types.Object]:
        return set(self.scene.objects)

    def seconds(self, frame: int) -> float:
        return (frame - self.scene.frame_start) / frame_rate(self.scene)

    def marker(self, name: str) -> float | None:
        frames = {marker.frame for marker in self.scene.timeline_markers if marker.name == name}
        if len(frames) == 1:
            return self.seconds(frames.pop())
        if frames:
            self.faults.append(f'Several markers are named "{name}". Rename all but one')
        elif name:
            self.faults.append(f'The scene has no marker "{name}". Add it, or choose another')
        else:
            self.faults.append("It has no marker. Choose one")
        return None

    def pin(self, pin: Pin) -> float | None:
        if pin.mode == "free":
            return None
        return self.seconds(pin.frame) if pin.mode == "frame" else self.marker(pin.marker)

    def word(self, text: str, what: str) -> str:
        if not text.strip():
            self.faults.append(f"It has no {what}. Type {'them' if what.endswith('s') else 'one'}")
        return text.strip()

    def subject(self, text: str) -> str:
        """Of a message. Case does not count."""
        return self.word(text, "message").lower()

    def ref(
        self, node: bpy.types.Node, need: str = "optional", role: str = "target", places: tuple[str, ...] = ()
    ) -> "Ref | None":
        """The object's name, or the tag. `places` are the tags for places that the node can use."""
        from ...mind.tags import CHOOSING, PLACES

        tag = tag_of(node, role)
        if is_lost(node, role):
            self.faults.append(f'The object of its "{node.bl_rna.properties[role].name}" was deleted. '
                               "Pick another, or turn off Needs Object")
        if tag is None or need == "none":
            return self.target(node, need) if role == "target" else self.named(getattr(node, role), role)
        if tag.kind in PLACES and tag.kind not in places:
            self.faults.append(f'"{tag.kind.title()}" is a place to walk to, and no object. Choose another {role}')
        if tag.kind == "remembered":
            self.word(tag.key, "name for what is remembered")
        return tag.plain(self.members(tag) if tag.kind in CHOOSING else ())

    def members(self, choice: Among) -> tuple[str, ...]:
        """The names of a collection's objects, without their parts. Whatever may be chosen becomes a target."""
        if choice.among == "people":
            self.targets |= self._cast
            self.used |= self._cast.keys()
        if choice.among != "collection":
            return ()
        if choice.collection is None:
            self.faults.append("It has no collection. Choose one")
            return ()
        objects = {obj for obj in choice.collection.all_objects if obj in self.objects and obj.type != "LIGHT"}
        wholes = [obj for obj in objects if obj.parent not in objects]
        if not 0 < len(wholes) <= MOST_MEMBERS:
            self.faults.append(f'The collection "{choice.collection.name}" has {len(wholes):,} objects in this scene. '
                               f"Give it from 1 to {MOST_MEMBERS:,}")
            return ()
        return tuple(sorted({name for obj in wholes if (name := self.named(obj, "member"))}))

    @cached_property
    def _cast(self) -> dict[str, bpy.types.Object]:
        return {rig.name_full: rig for rig in cast(self.scene)}

    def target(self, node: Targeted, need: str) -> str | None:
        """`need` is a Motion's `target`."""
        if need == "none":
            return None
        if node.target is None:
            if need != "optional":
                self.faults.append("Its target was deleted. Pick another" if node.needs_target else
                                   "It has no target. Pick one")
            elif node.needs_target:
                self.faults.append("Its target was deleted. Pick another, or turn off Needs Target")
            return None
        if need == "curve" and node.target.type != "CURVE":
            self.faults.append(f'Its target "{node.target.name}" is not a curve. Pick a curve')
        return self.named(node.target, "target")

    def named(self, picked: bpy.types.Object | None, role: str) -> str | None:
        if picked is None:
            return None
        target = self._in_scene(picked)
        if target is None:  # a node's pointer keeps a deleted object alive
            remedy = "Pick another" if not picked.users_scene else (
                f'Press Make Own Copy if "{picked.users_scene[0].name}" shares the tree, or pick another')
            self.faults.append(f'Its {role} "{picked.name}" is not in the scene. {remedy}')
            return None
        target = target.find_armature() or target  # a click on a character picks its skin
        self.targets[target.name_full] = target
        self.used.add(target.name_full)
        return target.name_full

    def _in_scene(self, target: bpy.types.Object) -> bpy.types.Object | None:
        """A linked tree goes on pointing at a linked object when the scene has its override instead."""
        if target in self.objects:
            return target
        overrides = [obj for obj in self.objects if obj.override_library and obj.override_library.reference == target]
        return overrides[0] if len(overrides) == 1 else None
