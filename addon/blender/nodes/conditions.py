"""The leaf that tests."""

import math
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from .base import BehaviorNode
from .fields import LAST_FRAME, MOST_LENGTH, MOST_SECONDS, SOFT_LENGTH, Targeted, when_field
from .lookup import Lookup
from .tag import FEELINGS, draw_ref, noting, ref_in_words, ref_rows, tag_field

if TYPE_CHECKING:
    from ...mind.questions import Question
    from ...mind.tree import Node

# For each test that has a target: what it means when that is left empty, if it may be.
TARGETS = {"near": "", "inside": "", "sees": "", "is": "", "holds": "Anything", "feels": "Its own",
           "message": "From anyone"}
OF_ANOTHER = ("near", "inside", "is", "holds")  # tests that can be asked of something else than the character
SIGNS = {">": ">", ">=": "≥", "<": "<", "<=": "≤", "=": "=", "!=": "≠"}


class ConditionNode(Targeted, BehaviorNode, bpy.types.Node):
    """Go on only if something holds. First in a Sequence, it tells a Selector whether to choose that Sequence"""

    bl_idname = "PersonaeCondition"
    bl_label = "Condition"
    bl_width_default = 200
    icon = "QUESTION"
    tint = (0.25, 0.22, 0.15)

    test: EnumProperty(
        name="Test", description="What must hold", options=set(), update=lambda node, _: node.id_data.make_room(),
        items=(("near", "Near", "The character is within a distance of the target", 0),
               ("inside", "Inside", "Seen from above, it is within the target's box, or within 1 m of an empty", 6),
               ("sees", "Sees", "The target is in the cone of its gaze, with no scenery or door between", 7),
               ("holds", "Holds", "It has the target in its hands", 8),
               ("is", "Is", "It is the target. With the tag Any, it is one of those", 9),
               None,
               ("feels", "Feels", "An emotion, a mood or a trait compares with a level", 10),
               ("memory", "Memory", "A remembered number, or the ratio of two, compares with another", 11),
               ("message", "Message", "A message has come. It is used up, and its sender is Whoever Asked", 12),
               ("chance", "Chance", "Luck, drawn anew each time from the scene's seed", 1),
               None,
               ("before_frame", "Before Frame", "The frame is still to come", 2),
               ("after_frame", "After Frame", "The frame has been reached", 3),
               ("before_marker", "Before Marker", "The timeline marker is still to come", 4),
               ("after_marker", "After Marker", "The timeline marker has been reached", 5)))
    mode: when_field()
    invert: BoolProperty(name="Not", description="Go on only if the test does not hold", options=set())
    of: PointerProperty(
        name="Of", description="Ask it of this object, in place of the character", type=bpy.types.Object,
        update=noting("of"))
    of_tag: tag_field()
    distance: FloatProperty(
        name="Within", description="How close it must be", unit="LENGTH", default=2, min=0, soft_max=SOFT_LENGTH,
        max=MOST_LENGTH, step=10, options=set())
    cone: FloatProperty(
        name="Cone", description="How wide the character sees, from one side to the other", subtype="ANGLE",
        default=math.radians(140), min=0, max=math.tau, step=500, precision=0, options=set())
    feeling: EnumProperty(name="Feeling", description="What to compare", items=FEELINGS, options=set())
    compare: EnumProperty(
        name="Compare", description="How the two must compare", options=set(),
        items=[(name, sign, words, number) for number, ((name, sign), words) in enumerate(zip(
            SIGNS.items(), ("More than", "At least", "Less than", "At most", "Equal to", "Other than"), strict=True))])
    value: FloatProperty(
        name="Value", description="What to compare with, unless another memory is named. Feelings go from 0 to 1",
        default=0.5, min=-1e9, max=1e9, soft_min=-100, soft_max=100, step=5, options=set())
    key: StringProperty(name="Name", description="The remembered number. One that was never set is zero")
    over: StringProperty(
        name="Divided By", description="Another remembered number, for a ratio. Over zero, that is zero")
    other: StringProperty(name="Other", description="A remembered number to compare with, in place of the value")
    shared: BoolProperty(name="Shared", description="Look in the memory that all characters share", options=set())
    subject: StringProperty(
        name="Message", description='What was told or asked, or a step\'s aim. Each step also releases its motion with '
                                    '"done" or "failed", such as "pick_up done"')
    within: FloatProperty(
        name="No Older Than", description="Seconds for which a message counts. At zero, until it is used",
        unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())
    chance: FloatProperty(
        name="Chance", description="How often it holds", subtype="PERCENTAGE", default=50, min=0, max=100,
        precision=0, options=set())
    frame: IntProperty(
        name="Frame", description="The frame to compare with", default=100, min=-LAST_FRAME, max=LAST_FRAME,
        options=set())
    marker: StringProperty(name="Marker", description="The timeline marker to compare with")

    def target_need(self) -> str:
        return "none" if self.test not in TARGETS else "optional" if TARGETS[self.test] else "required"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.questions import Near
        from ...mind.tree import Condition

        test, _, moment = self.test.partition("_")
        question, target, value = None, None, 0.0
        if test == "chance":
            value = self.chance / 100
        elif moment:
            value = lookup.seconds(self.frame) if moment == "frame" else lookup.marker(self.marker) or 0.0
        else:
            question = self._question(lookup)
            if isinstance(question, Near) and isinstance(question.target, str) and question.of is None:
                target, value = question.target, self.distance
                question = None
        return Condition(
            tree=tree, name=name, test=question or test, value=value, target=target, invert=self.invert, mode=self.mode)

    def _question(self, lookup: Lookup) -> "Question":
        from ...mind.questions import Feels, Heard, Holds, Inside, Is, Near, Recalls, Sees

        target = lookup.ref(self, self.target_need(), places=("home",) if self.test == "near" else ())
        of = lookup.ref(self, role="of") if self.test in OF_ANOTHER else None
        if self.test == "near":
            return Near(target=target, of=of, distance=self.distance)
        if self.test == "sees":
            return Sees(target=target, distance=self.distance, cone=self.cone)
        if self.test == "feels":
            return Feels(target=target, feeling=self.feeling, compare=self.compare, value=self.value)
        if self.test == "memory":
            return Recalls(key=lookup.word(self.key, "name"), compare=self.compare, value=self.value,
                           over=self.over.strip(), other=self.other.strip(), shared=self.shared)
        if self.test == "message":
            return Heard(target=target, subject=lookup.subject(self.subject), within=self.within or math.inf)
        return {"inside": Inside, "is": Is, "holds": Holds}[self.test](target=target, of=of)

    def summary(self) -> str:
        test, _, moment = self.test.partition("_")
        target, sign = ref_in_words(self), SIGNS[self.compare]
        if moment:
            words = f"{test} frame {self.frame}" if moment == "frame" else f"{test} {self.marker or '…'}"
        elif test == "chance":
            words = f"lucky ({self.chance:.0f}%)"
        elif test == "feels":
            words = f"{self.feeling}{f' of {target}' if target else ''} {sign} {self.value:.3g}"
        elif test == "memory":
            number = " / ".join(filter(None, (self.key or "…", self.over)))
            words = f"{number} {sign} {self.other or f'{self.value:g}'}"
        elif test == "message":
            words = f'told "{self.subject}"'
        else:
            words = f"{test} {target or TARGETS[test].lower() or '…'}"
        of = ref_in_words(self, "of") if test in OF_ANOTHER else ""
        when = "If" if self.mode == "once" else self.mode.title()
        return " ".join(filter(None, (when, of, "not" * self.invert, words)))

    def field_rows(self) -> int:
        own = {"inside": 0, "is": 0, "holds": 0, "sees": 2, "feels": 2, "message": 2, "memory": 4}.get(self.test, 1)
        return 2 + own + ref_rows(self) * (self.test in TARGETS) + ref_rows(self, "of") * (self.test in OF_ANOTHER)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        test, row = self.test, layout.split(factor=0.7, align=True)
        row.prop(self, "mode", text="")
        row.prop(self, "invert", toggle=True)
        if test in OF_ANOTHER:
            draw_ref(self, layout, "of", "The character")
        layout.prop(self, "test", text="")
        if test in TARGETS:
            self.draw_target(layout, TARGETS[test])
        if test in ("near", "sees"):
            layout.prop(self, "distance")
        if test in ("feels", "memory"):
            self._draw_comparison(layout)
        elif test == "message":
            layout.prop(self, "subject", text="", placeholder="Message")
            layout.prop(self, "within", text="No Older Than" if self.within else "Of Any Age")
        elif test.endswith("marker"):
            layout.prop_search(self, "marker", context.scene, "timeline_markers", text="", icon="MARKER_HLT")
        elif test in ("sees", "chance") or test.endswith("frame"):
            layout.prop(self, {"sees": "cone", "chance": "chance"}.get(test, "frame"))

    def _draw_comparison(self, layout: bpy.types.UILayout) -> None:
        if self.test == "feels":
            layout.prop(self, "feeling", text="")
        else:
            row = layout.row(align=True)
            row.prop(self, "key", text="", placeholder="Name")
            row.prop(self, "over", text="", placeholder="Divided by")
        row = layout.split(factor=0.3, align=True)
        row.prop(self, "compare", text="")
        number = row.row(align=True)
        number.active = self.test == "feels" or not self.other
        number.prop(self, "value", text="")
        if self.test == "memory":
            layout.prop(self, "other", text="", placeholder="Or with a name")
            layout.prop(self, "shared")


CLASSES = (ConditionNode,)
