"""The leaf that causes a feeling."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ...mind.feelings import EMOTIONS, OCCASIONS
from .fields import Targeted
from .lookup import Lookup
from .speech import SpeechNode
from .tag import ref_in_words, ref_rows

if TYPE_CHECKING:
    from ...mind.tree import Node

FEELINGS = (
    *((name, name.title(), f"A stimulus to {name}", number) for number, name in enumerate(EMOTIONS)),
    None,
    *((name, name.title(), f"An occasion for {' and '.join(felt)}", 100 + number)
      for number, (name, felt) in enumerate(OCCASIONS.items())))


class FeelNode(Targeted, SpeechNode, bpy.types.Node):
    """Cause a feeling, in oneself or in another character. Its personality decides how deep it goes"""

    bl_idname = "PersonaeFeel"
    bl_label = "Feel"
    icon = "HEART"

    feeling: EnumProperty(name="Feeling", description="An emotion, or an occasion for some", items=FEELINGS,
                          options=set())
    strength: FloatProperty(
        name="Strength", default=1, min=-10, max=20, soft_min=-3, soft_max=5, step=10, options=set(),
        description="From calm, 1 brings an average character's emotion to 0.4 and 4 to 0.8. Below zero it lowers it")
    cause: StringProperty(name="Cause", description="Why, in the words of the story log")

    def target_need(self) -> str:
        return "optional"

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.running.feel import Feel

        if self.feeling in OCCASIONS and self.strength < 0:
            lookup.faults.append("Only an emotion can be lowered. Choose one, or give a strength above zero")
        return Feel(tree=tree, name=name, feeling=self.feeling, strength=self.strength, target=lookup.ref(self),
                    cause=self.cause)

    def summary(self) -> str:
        who, what = ref_in_words(self), f"{'Less ' * (self.strength < 0)}{self.feeling.title()}"
        return f"{who} Feels {what}" if who else f"Feel {what}"

    def field_rows(self) -> int:
        return 3 + ref_rows(self)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "feeling", text="")
        layout.prop(self, "strength")
        self.draw_target(layout, "In oneself")
        layout.prop(self, "cause", text="", placeholder="Cause")


CLASSES = (FeelNode,)
