"""The leaf that shows and hides."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatProperty

from .fields import MOST_SECONDS, Targeted
from .lookup import Lookup
from .speech import SpeechNode
from .tag import ref_in_words, ref_rows

if TYPE_CHECKING:
    from ...mind.tree import Node


class ShowNode(Targeted, SpeechNode, bpy.types.Node):
    """Make an object appear or vanish, such as a sign. Showing a camera cuts to it"""

    bl_idname = "PersonaeShow"
    bl_label = "Show"
    icon = "HIDE_OFF"

    visible: BoolProperty(name="Visible", description="Show it, or else hide it", default=True, options=set())
    seconds: FloatProperty(
        name="Duration", description="Seconds after which it is the other way round. At zero it stays so",
        unit="TIME_ABSOLUTE", min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...stage.showing import Show

        return Show(tree=tree, name=name, target=lookup.ref(self, "required"), visible=self.visible,
                    seconds=self.seconds)

    def summary(self) -> str:
        return f"{'Show' if self.visible else 'Hide'} {ref_in_words(self) or '…'}"

    def field_rows(self) -> int:
        return 2 + ref_rows(self)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_target(layout)
        layout.prop(self, "visible")
        layout.prop(self, "seconds")


CLASSES = (ShowNode,)
