"""The leaves that remember, tell, ask, answer and say."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from .base import BehaviorNode
from .fields import MOST_SECONDS, Targeted
from .lookup import Lookup
from .tag import draw_ref, noting, ref_in_words, ref_rows, tag_field

if TYPE_CHECKING:
    from ...mind.tree import Node


class SpeechNode(BehaviorNode):
    bl_width_default = 200
    menu = "speech"
    tint = (0.14, 0.21, 0.27)


class RememberNode(Targeted, SpeechNode, bpy.types.Node):
    """Set or count a number in memory, or remember an object, for Conditions, Scores and tags to use"""

    bl_idname = "PersonaeRemember"
    bl_label = "Remember"
    icon = "BOOKMARKS"

    key: StringProperty(name="Name", description="What to remember it under")
    change: EnumProperty(
        name="Change", description="What to do", options=set(),
        items=(("set", "Set To", "Store the number", 0), ("add", "Add", "Add the number to what is stored", 1),
               ("thing", "Object", "Store the target. As a number it is 1", 2),
               ("forget", "Forget", "Store nothing, which as a number is 0", 3)))
    value: FloatProperty(name="Value", description="The number", default=1, min=-1e9, max=1e9, soft_min=-100,
                         soft_max=100, step=100, options=set())
    shared: BoolProperty(name="Shared", description="In the memory that all characters share", options=set())

    def target_need(self) -> str:
        return "required" if self.change == "thing" else "none"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.speech import Remember

        return Remember(tree=tree, name=name, slot=lookup.word(self.key, "name"), change=self.change, value=self.value,
                        shared=self.shared, target=lookup.ref(self, self.target_need()))

    def summary(self) -> str:
        key = self.key or "…"
        return {"set": f"Set {key} to {self.value:g}", "add": f"Add {self.value:g} to {key}", "forget": f"Forget {key}",
                "thing": f"Remember {ref_in_words(self) or '…'} as {key}"}[self.change]

    def field_rows(self) -> int:
        return 3 + ref_rows(self) * (self.change == "thing")

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "key", text="", placeholder="Name")
        row = layout.row(align=True)
        row.prop(self, "change", text="")
        if self.change == "thing":
            self.draw_target(layout)
        elif self.change != "forget":
            row.prop(self, "value", text="")
        layout.prop(self, "shared")


class Sending(Targeted, SpeechNode):
    subject: StringProperty(name="Message", description="The word that a Condition or a trigger waits for")
    about: PointerProperty(
        name="About", description="What the hearer then has as the tag What Was Asked About", type=bpy.types.Object,
        update=noting("about"))
    about_tag: tag_field()

    def target_need(self) -> str:
        return "optional"

    def contents(self, lookup: Lookup) -> dict:
        return {"subject": lookup.subject(self.subject), "target": lookup.ref(self),
                "about": lookup.ref(self, role="about")}

    def summary(self) -> str:
        return f'{self.bl_label} {ref_in_words(self) or "everyone"} "{self.subject}"'

    def field_rows(self) -> int:
        return 1 + ref_rows(self) + ref_rows(self, "about")

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "subject", text="", placeholder="Message")
        self.draw_target(layout, "To everyone")
        draw_ref(self, layout, "about", "About nothing")


class TellNode(Sending, bpy.types.Node):
    """Send a message to a character, or to everyone"""

    bl_idname = "PersonaeTell"
    bl_label = "Tell"
    icon = "EXPORT"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.speech import Tell

        return Tell(tree=tree, name=name, **self.contents(lookup))


class AskNode(Sending, bpy.types.Node):
    """Send a message and wait for an Answer. Succeed if it agrees, and fail if it refuses or none comes"""

    bl_idname = "PersonaeAsk"
    bl_label = "Ask"
    icon = "HELP"

    patience: FloatProperty(
        name="Patience", description="Seconds to wait for the answer", unit="TIME_ABSOLUTE", default=5, min=0.1,
        soft_max=60, max=MOST_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.speech import Ask

        return Ask(tree=tree, name=name, patience=self.patience, **self.contents(lookup))

    def field_rows(self) -> int:
        return super().field_rows() + 1

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        super().draw_fields(context, layout)
        layout.prop(self, "patience")


class AnswerNode(SpeechNode, bpy.types.Node):
    """Agree to whoever asked, or refuse. Both feel it"""

    bl_idname = "PersonaeAnswer"
    bl_label = "Answer"
    bl_width_default = 160
    icon = "IMPORT"

    agree: BoolProperty(name="Agree", description="Agree, or else refuse", default=True, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.speech import Answer

        return Answer(tree=tree, name=name, agree=self.agree)

    def summary(self) -> str:
        return "Agree" if self.agree else "Refuse"

    def field_rows(self) -> int:
        return 1

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "agree")


class SayNode(Targeted, SpeechNode, bpy.types.Node):
    """Say something. The words go into the story"""

    bl_idname = "PersonaeSay"
    bl_label = "Say"
    icon = "OUTLINER_OB_SPEAKER"

    words: StringProperty(
        name="Words", description="What is said. A name in braces, such as {errors}, shows what is remembered under it",
        maxlen=1000)
    seconds: FloatProperty(
        name="Duration", description="How long it takes, in seconds", unit="TIME_ABSOLUTE", default=2, min=0,
        soft_max=60, max=MOST_SECONDS, step=10, options=set())
    gesture: BoolProperty(name="Gesture", description="Talk meanwhile, or bark", default=True, options=set())

    def target_need(self) -> str:
        return "optional"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.speech import Say

        return Say(tree=tree, name=name, words=lookup.word(self.words, "words"), seconds=self.seconds,
                   gesture=self.gesture, target=lookup.ref(self))

    def summary(self) -> str:
        return f'Say "{self.words}"'

    def field_rows(self) -> int:
        return 3 + ref_rows(self)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "words", text="", placeholder="Words")
        self.draw_target(layout, "To nobody")
        layout.prop(self, "seconds")
        layout.prop(self, "gesture")


CLASSES = (RememberNode, TellNode, AskNode, AnswerNode, SayNode)
