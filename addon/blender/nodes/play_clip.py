"""The leaf that plays an action made for any recognised rig."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

from ...motion.parts import Chart
from ..clips.sources import follow_action, is_armature, source_fault
from .fields import MOST_SECONDS
from .leaves import StepNode
from .lookup import Lookup

if TYPE_CHECKING:
    from ...mind.tree import Node

FIELDS = {"legs": "legs", "trunk": "trunk", "head": "head", "arm.L": "left_arm", "arm.R": "right_arm"}
NEEDS = (("essential", "Essential", "The clip can't do without this part, and nothing else may use it", 2),
         ("optional", "Optional", "The clip moves this part unless another step needs it", 1),
         ("unused", "Unused", "The clip leaves this part alone", 0))


def _need(name: str) -> EnumProperty:
    return EnumProperty(name=name, description=f"Whether the clip moves the {name.lower()}", items=NEEDS,
                        default="optional", options=set())


class ClipNode(StepNode, bpy.types.Node):
    """Play an action that was made for any humanoid rig"""

    bl_idname = "PersonaeClip"
    bl_label = "Clip"
    icon = "ACTION"

    def _find_source(self, context: bpy.types.Context) -> None:
        follow_action(self, context)
        self.name = self.summary()

    action: PointerProperty(name="Action", description="The action to play", type=bpy.types.Action, update=_find_source)
    source: PointerProperty(
        name="Source", type=bpy.types.Object, poll=is_armature,
        description="The armature that the action was made for. It need not be a character, and is left as it is")
    times: IntProperty(
        name="Times", min=0, soft_max=20, max=10_000, options=set(),
        description="How often to play it. At zero once, or beside a walk for as long as that lasts if it is a loop")
    seconds: FloatProperty(
        name="Duration", description="Loop it for so many seconds. At zero, Times decides", unit="TIME_ABSOLUTE", min=0,
        soft_max=60, max=MOST_SECONDS, step=10, options=set())
    hold: BoolProperty(
        name="Hold Last Pose", options=set(),
        description="Stay as the clip ends, as after a fall: for the Duration, or else until the step is broken off")
    pace: FloatProperty(
        name="Speed", description="How fast to play it; 1 is as it was made", default=1, min=0.1, max=10, soft_max=3,
        options=set())
    blend: FloatProperty(
        name="Blend", description="Seconds to flow into the clip, and out of it", unit="TIME_ABSOLUTE", default=0.5,
        min=0.05, max=5, step=5, options=set())
    legs: _need("Legs")
    trunk: _need("Trunk")
    head: _need("Head")
    left_arm: _need("Left Arm")
    right_arm: _need("Right Arm")

    def chart(self) -> Chart:
        return {part: getattr(self, field) for part, field in FIELDS.items() if getattr(self, field) != "unused"}

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.clip_step import ClipStep
        from ...motion.catalog import Motion

        if fault := source_fault(self.action, self.source):
            lookup.faults.append(fault)
        elif not self.chart():
            lookup.faults.append("All its body parts are unused. Make one optional or essential")
        entry = Motion("clip", self.summary(), "", parts=self.chart(), category="Clip", kinds=("human",),
                       held=not self.times)
        action, source = (each.name_full if each else "" for each in (self.action, self.source))
        return ClipStep(
            tree=tree, name=name, motion="clip", own=entry, clip=(action, source), side="right", times=self.times,
            seconds=self.seconds, pace=self.pace, blend=self.blend, hold=self.hold, start=lookup.pin(self.start),
            end=lookup.pin(self.end))

    def summary(self) -> str:
        return self.action.name if self.action else self.bl_label

    def folded_settings(self) -> tuple[str, ...]:
        return ("source", "times", "seconds", "hold", "pace", "blend", *FIELDS.values())

    def draw_setting(self, layout: bpy.types.UILayout, setting: str) -> None:
        if setting == "hold":
            layout.prop(self, setting)
        else:
            super().draw_setting(layout, setting)

    def draw_main_field(self, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "action", text="")


CLASSES = (ClipNode,)
