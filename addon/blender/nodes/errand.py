"""The leaf by which a character goes with its crowd."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import FloatProperty, StringProperty

from ..wording import comma_list
from .base import BehaviorNode
from .fields import MOST_SECONDS
from .lookup import Lookup

if TYPE_CHECKING:
    from ...mind.tree import Node


class ErrandNode(BehaviorNode, bpy.types.Node):
    """For a member of a crowd: walk with its group to their next goal, or as the crowd is ordered, and stay a while"""

    bl_idname = "PersonaeErrand"
    bl_label = "Errand"
    bl_width_default = 200
    icon = "COMMUNITY"
    menu = "Places"
    tint = (0.15, 0.22, 0.19)

    seconds: FloatProperty(name="Stay", description="About how long it stays at the goal", unit="TIME_ABSOLUTE",
                           default=4, min=0, soft_max=30, max=MOST_SECONDS, step=10, options=set())
    pastimes: StringProperty(name="Pastimes", description="Motions to choose from where the place has no activities, "
                             "with commas between. Without any, it stands")

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...stage.crowds.errand import Errand

        pastimes = tuple(word.lower().replace(" ", "_") for word in comma_list(self.pastimes))
        return Errand(tree=tree, name=name, seconds=self.seconds, pastimes=pastimes)

    def field_rows(self) -> int:
        return 2

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "seconds")
        layout.prop(self, "pastimes", text="", placeholder="Pastimes")


CLASSES = (ErrandNode,)
