"""Fields that several kinds of node have: pins and targets, and the limits of numbers."""


import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..frames import frame_shown
from .tag import draw_ref, tag_field, tag_of

LAST_FRAME = 1_048_574  # Blender's own
FRAMES = {"soft_min": -LAST_FRAME, "soft_max": LAST_FRAME}
MOST_SECONDS = 86_400.0
MOST_LENGTH = 1e6  # world units; also a second, for speeds
SOFT_LENGTH = 10_000.0  # how far one is dragged: 100 m in a scene of centimetres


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
        name="Frame", description="The frame to pin it to", default=1, min=-LAST_FRAME, max=LAST_FRAME, options=set())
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


def labelled(layout: bpy.types.UILayout, label: str, share: float = 0.3) -> bpy.types.UILayout:
    """A row beside a label, which takes that share of the width."""
    split = layout.split(factor=share, align=True)
    split.label(text=label)
    return split.row(align=True)


CLASSES = (Pin,)
