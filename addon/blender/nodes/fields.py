"""Fields that several kinds of node have: pins and targets, and the scene that gives them meaning."""

from functools import cached_property
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..cast import cast
from ..frames import frame_rate, frame_shown
from .tag import Among, draw_ref, is_lost, tag_field, tag_of

if TYPE_CHECKING:
    from ...mind.tags import Ref

MAX_FRAME = 1_048_574  # Blender's own
FRAMES = {"soft_min": -MAX_FRAME, "soft_max": MAX_FRAME}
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

    def pin(self, pin: "Pin") -> float | None:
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

    def target(self, node: "Targeted", need: str) -> str | None:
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


class Pin(bpy.types.PropertyGroup):
    """Ties the start or the end of a step to a moment."""

    def _offer_current_frame(self, context: bpy.types.Context) -> None:
        if self.mode == "frame" and not self.is_property_set("frame"):
            self.frame = frame_shown(context.scene)

    mode: EnumProperty(
        name="Pin", description="What decides this moment", options=set(), update=_offer_current_frame,
        items=(("free", "Free", "Whenever the character gets to it", "UNPINNED", 0),
               ("frame", "Frame", "At a frame", "KEYFRAME_HLT", 1),
               ("marker", "Marker", "At a timeline marker, wherever that is moved", "MARKER_HLT", 2)))
    frame: IntProperty(
        name="Frame", description="The frame to pin it to", default=1, min=-MAX_FRAME, max=MAX_FRAME, options=set())
    marker: StringProperty(name="Marker", description="The timeline marker to pin it to")

    def in_words(self) -> str:
        return f"frame {self.frame}" if self.mode == "frame" else self.marker or "…"

    def draw(self, context: bpy.types.Context, layout: bpy.types.UILayout, label: str) -> None:
        row = labelled(layout, label)
        row.prop(self, "mode", text="", icon_only=self.mode != "free")
        if self.mode == "frame":
            row.prop(self, "frame", text="")
        elif self.mode == "marker":
            row.prop_search(self, "marker", context.scene, "timeline_markers", text="", icon="NONE")


class Pinned:
    start: PointerProperty(name="Start", description="When it starts", type=Pin)
    end: PointerProperty(name="End", description="When it ends", type=Pin)

    def pins_in_words(self) -> str:
        pins = (("from", self.start), ("to", self.end))
        words = " ".join(f"{word} {pin.in_words()}" for word, pin in pins if pin.mode != "free")
        return words[:1].upper() + words[1:]

    def draw_pins(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        column = layout.column(align=True)
        self.start.draw(context, column, "Start")
        self.end.draw(context, column, "End")


class Targeted:
    def target_need(self) -> str:
        return "required"

    def _fits(self, target: bpy.types.Object) -> bool:
        return bool(target.users_scene) and (self.target_need() != "curve" or target.type == "CURVE")

    def _remember_target(self, _context: bpy.types.Context) -> None:
        self.needs_target = self.target is not None

    target: PointerProperty(
        name="Target", description="The object or character that this is about", type=bpy.types.Object,
        poll=_fits, update=_remember_target)
    target_tag: tag_field()
    # Removing an object empties the pointer without a word, and "walk to the door" must not become "walk ahead".
    needs_target: BoolProperty(
        name="Needs Target", description="Its target was deleted. Turn this off to go without one", options=set())

    def draw_target(self, layout: bpy.types.UILayout, without: str = "Straight ahead") -> None:
        is_optional = self.target_need() == "optional"
        draw_ref(self, layout, "target", without if is_optional else "Target")
        if is_optional and self.needs_target and self.target is None and not tag_of(self, "target"):
            layout.prop(self, "needs_target")


class AboutObjects:
    """Of a fact."""

    def _note_subject(self, _context: bpy.types.Context) -> None:
        self.needs_subject = self.subject is not None

    def _note_object(self, _context: bpy.types.Context) -> None:
        self.needs_object = self.object is not None

    subject: PointerProperty(
        name="Subject", description="Who or what the fact is about. Without one, it is about the world",
        type=bpy.types.Object, poll=lambda _node, obj: bool(obj.users_scene), update=_note_subject)
    object: PointerProperty(
        name="Object", description="The second one that the fact is about, if any", type=bpy.types.Object,
        poll=lambda _node, obj: bool(obj.users_scene), update=_note_object)
    # Removing an object empties the pointer without a word, and the fact would then be another.
    needs_subject: BoolProperty(
        name="Needs Subject", description="Its subject was deleted. Turn this off to go without one", options=set())
    needs_object: BoolProperty(
        name="Needs Object", description="Its object was deleted. Turn this off to go without one", options=set())

    def roles(self) -> tuple[str, ...]:
        return "subject", "object"

    def _lost(self) -> list[str]:
        return [role for role in self.roles() if getattr(self, f"needs_{role}") and getattr(self, role) is None]

    def losses(self) -> list[str]:
        return [f"Its {role} was deleted. Pick another, or turn off Needs {role.title()}" for role in self._lost()]

    def draw_losses(self, layout: bpy.types.UILayout) -> None:
        for role in self._lost():
            layout.prop(self, f"needs_{role}")


def when_field() -> EnumProperty:
    """A condition's mode."""
    return EnumProperty(
        name="When", description="When it is looked at", options=set(),
        items=(("once", "If", "Look once, and fail if it does not hold", 0),
               ("while", "While", "As If, and break off the parent's other children as soon as it no longer holds", 1),
               ("until", "Wait Until", "Wait for it to hold", 2)))


def labelled(layout: bpy.types.UILayout, label: str) -> bpy.types.UILayout:
    split = layout.split(factor=0.3, align=True)
    split.label(text=label)
    return split.row(align=True)


CLASSES = (Pin,)
