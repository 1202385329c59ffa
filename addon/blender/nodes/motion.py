"""The leaf that acts a motion."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from ...errors import Refusal
from ...motion.assemblies.assembly import Assembly
from ..cast import armature_of, is_character
from ..motion_editor.fields import choice
from ..motion_editor.words import Item, active_kind, menu_items
from .fields import MOST_LENGTH, MOST_SECONDS, SOFT_LENGTH, Targeted
from .leaves import StepNode
from .lookup import Lookup
from .tag import draw_ref, noting, ref_in_words, ref_rows, tag_field

if TYPE_CHECKING:
    from ...mind.tree import Node
    from ...motion.catalog import Motion


class MotionNode(Targeted, StepNode, bpy.types.Node):
    """Move the character"""

    bl_idname = "PersonaeMotion"
    bl_label = "Motion"
    icon = "ARMATURE_DATA"

    def _name_after_motion(self, _context: bpy.types.Context) -> None:
        from .. import motions

        self.source = motions.embed(self.motion)
        self.name = self.entry().label

    def _choices(self) -> list[Item]:
        from .. import motions

        kind, name = active_kind(bpy.context), self.entry().name
        return menu_items(each for each in motions.entries().values() if kind in each.kinds or each.name == name)

    # A string, because an enum is saved by position and the catalog grows. `choice` is its menu, and is not saved.
    motion: StringProperty(name="Motion", description="The motion to act", default="walk", update=_name_after_motion)
    choice: choice(_choices, lambda node: node.entry().name, lambda node, name: setattr(node, "motion", name),
                   name="Motion", description="The motion to act")
    source: PointerProperty(type=bpy.types.Text, options={"HIDDEN"})  # of an own motion, so that Append brings it along
    speed: FloatProperty(
        name="Speed", description="How fast to go. At zero it follows from the length of the legs",
        unit="VELOCITY", min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())
    seconds: FloatProperty(
        name="Duration", description="How long to go on, in seconds. At zero the motion decides",
        unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())
    distance: FloatProperty(
        name="Distance", unit="LENGTH", min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set(),
        description="How far from the target to stay; at zero, on an empty, or a natural way from a mesh or a person. "
                    "Without a target, how far to go")
    angle: FloatProperty(
        name="Angle", description="How far to turn to the left. A negative angle turns right", subtype="ANGLE",
        default=math.pi / 2, soft_min=-math.tau, soft_max=math.tau, min=-10 * math.tau, max=10 * math.tau,
        step=500, precision=0, options=set())
    ending: EnumProperty(
        name="Ending", description="What to do on arriving", options=set(),
        items=(("auto", "Auto", "Keep moving if the next step travels on, and stop if not", 0),
               ("stop", "Stop", "Come to a stand before the next step", 1),
               ("pass", "Pass", "Go by without slowing down", 2)))
    side: EnumProperty(
        name="Side", description="Which hand or foot leads", options=set(),
        items=(("auto", "Auto", "Whichever is free", 0), ("left", "Left", "The left, even if it is busy", 1),
               ("right", "Right", "The right, even if it is busy", 2)))
    pace: FloatProperty(
        name="Speed", description="How fast to act it: 2 takes half the time", default=1, min=0.1, soft_min=0.4,
        soft_max=2.5, max=10, step=5, options=set())
    size: FloatProperty(
        name="Size", description="How large to act it: less is restrained, more is broad. Joints keep to their limits",
        default=1, min=0.1, soft_max=1.6, max=3, step=5, options=set())
    times: IntProperty(
        name="Times", description="How often to repeat it, unless it has a duration. At zero the motion decides",
        min=0, soft_max=20, max=1000, options=set())
    partner: PointerProperty(
        name="Partner", description="The character to do it with", type=bpy.types.Object, update=noting("partner"),
        poll=lambda _node, obj: bool(obj.users_scene) and is_character(armature_of(obj)))
    destination: PointerProperty(
        name="To", description="Where to take the target. Without one, straight ahead", type=bpy.types.Object,
        poll=lambda _node, obj: bool(obj.users_scene), update=noting("destination"))
    partner_tag: tag_field()
    destination_tag: tag_field()

    def _own(self) -> Assembly | None:
        from ...motion.catalog import MOTIONS
        from .. import motions

        text = self.source or (None if self.motion in MOTIONS else motions.texts().get(self.motion))
        return motions.read(text) if text else None

    def _known(self) -> "Motion | None":
        from ...motion.catalog import MOTIONS, entry_of

        try:
            own = self._own()
        except Refusal:
            return None
        return entry_of(own) if own else MOTIONS.get(self.motion)

    def entry(self) -> "Motion":
        from ...motion.catalog import Motion

        return self._known() or Motion(self.motion, self.motion or self.bl_label, "")

    def target_need(self) -> str:
        return self.entry().target

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tags import PLACES, Tag
        from ...mind.tree import Step
        from .. import motions

        entry, own = self.entry(), None
        try:
            if own := self._own():
                motions.check(own)
        except Refusal as refusal:
            lookup.faults.append(str(refusal))
        settings = {setting: getattr(self, setting) for setting in entry.settings}
        goes_there = (entry.travels and entry.target == "optional") or entry.name == "face"
        refs = {"target": lookup.ref(self, self.target_need(), places=PLACES if goes_there else ()),
                "partner": lookup.ref(self, role="partner") if entry.partner else None,
                "destination": lookup.ref(self, role="destination") if "destination" in settings else None}
        settings |= {role: None if isinstance(ref, Tag) else ref for role, ref in refs.items()}
        if entry.leads_left:  # to a Step, "right" is as written
            settings["side"] = {"auto": "auto", "left": "right", "right": "left"}[self.side]
        tags = tuple((role, ref) for role, ref in refs.items() if isinstance(ref, Tag))
        return Step(tree=tree, name=name, motion=entry.name, own=entry if own else None, tags=tags,
                    start=lookup.pin(self.start), end=lookup.pin(self.end), **settings)

    def summary(self) -> str:
        entry = self.entry()
        if (target := ref_in_words(self)) and entry.target != "none":
            return f"{entry.label} → {target}"
        return f"{entry.label} {math.degrees(self.angle):.0f}°" if "angle" in entry.settings else entry.label

    def folded_settings(self) -> tuple[str, ...]:
        return self.entry().settings[1:] if self.target_need() == "none" else self.entry().settings

    def draw_main_field(self, layout: bpy.types.UILayout) -> None:
        if not self._known():
            layout.prop_menu_enum(self, "choice", text="Choose a Motion")
        elif self.target_need() != "none":
            self.draw_target(layout, "Straight ahead" if self.entry().travels else "No target")
        elif self.entry().settings:
            self.draw_setting(layout, self.entry().settings[0])
        if self.entry().partner:
            draw_ref(self, layout, "partner", "Partner")

    def field_rows(self) -> int:
        return super().field_rows() + ref_rows(self) - 1 + ref_rows(self, "partner") * self.entry().partner

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        if self._known():
            layout.prop(self, "choice", text="")
        super().draw_fields(context, layout)


CLASSES = (MotionNode,)
