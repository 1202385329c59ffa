"""What all steps share, and the one that waits."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatProperty

from .base import BehaviorNode
from .fields import MOST_SECONDS, Pinned, labelled
from .lookup import Lookup
from .tag import draw_ref

if TYPE_CHECKING:
    from ...mind.tree import Node


class StepNode(Pinned, BehaviorNode):
    """All but the main field is folded away, so that a whole tree fits on a screen."""

    bl_width_default = 200
    tint = (0.15, 0.22, 0.19)

    unfolded: BoolProperty(
        name="Settings", description="Show all the settings and the pins on the node", options=set(),
        update=lambda node, _context: node.id_data.make_room())

    def draw_main_field(self, layout: bpy.types.UILayout) -> None:
        raise NotImplementedError

    def folded_settings(self) -> tuple[str, ...]:
        return ()

    def shows_factors(self) -> bool:
        return self.unfolded

    def field_rows(self) -> int:
        return 2 + (len(self.folded_settings()) + 2 if self.unfolded else 0)

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_main_field(layout)

    def draw_buttons_ext(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_faults(layout)
        self.draw_fields(context, layout)
        self.draw_folded(context, layout)
        self.draw_factors(layout)

    def draw_on_node(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_main_field(layout)
        row = layout.row()
        row.alignment = "LEFT"
        row.prop(self, "unfolded", text=self.pins_in_words() or "Settings", emboss=False,
                 icon="DOWNARROW_HLT" if self.unfolded else "RIGHTARROW")
        if self.unfolded:
            self.draw_folded(context, layout)

    def draw_setting(self, layout: bpy.types.UILayout, setting: str) -> None:
        field = self.bl_rna.properties[setting]
        if hasattr(self, f"{setting}_tag"):
            layout.separator()
            draw_ref(self, labelled(layout, field.name), setting, "")
        elif field.type in ("ENUM", "POINTER"):
            layout.separator()
            labelled(layout, field.name).prop(self, setting, text="")
        else:
            is_automatic = getattr(self, setting) == field.default == 0
            layout.prop(self, setting, text=f"{field.name}: Auto" if is_automatic else field.name)

    def draw_folded(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        column = layout.column(align=True)
        for setting in self.folded_settings():
            self.draw_setting(column, setting)
        self.draw_pins(context, layout)


class WaitNode(StepNode, bpy.types.Node):
    """Let time pass: some seconds, or until a frame or marker"""

    bl_idname = "PersonaeWait"
    bl_label = "Wait"
    icon = "TIME"

    seconds: FloatProperty(
        name="Duration", description="How long to wait, in seconds, unless the end is pinned",
        unit="TIME_ABSOLUTE", default=1, min=0, soft_max=60, max=MOST_SECONDS, step=10, options=set())
    extra: FloatProperty(
        name="Extra", description="Wait up to so many seconds longer, by chance", unit="TIME_ABSOLUTE", min=0,
        soft_max=10, max=MOST_SECONDS, step=10, options=set())

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.tree import Wait

        return Wait(tree=tree, name=name, seconds=self.seconds, extra=self.extra, start=lookup.pin(self.start),
                    end=lookup.pin(self.end))

    def folded_settings(self) -> tuple[str, ...]:
        return ("extra",)

    def draw_setting(self, layout: bpy.types.UILayout, setting: str) -> None:
        layout.prop(self, setting)

    def summary(self) -> str:
        if self.end.mode == "free":
            most = f" to {round(self.seconds + self.extra, 2):g}" if self.extra else ""
            return f"Wait {round(self.seconds, 2):g}{most} s"
        return f"Wait until {self.end.in_words()}"

    def draw_main_field(self, layout: bpy.types.UILayout) -> None:
        row = layout.row()
        row.active = self.end.mode == "free"
        row.prop(self, "seconds")


CLASSES = (WaitNode,)
