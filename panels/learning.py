"""The Learning panel, and the learning curve over the viewport."""

from typing import TYPE_CHECKING

import bpy

from ..addon.blender import overlays
from ..addon.blender.cast import active_character
from ..addon.blender.crowds.members import crowds
from ..addon.blender.nodes.goal import GoalNode
from ..addon.blender.trees import outline
from ..addon.errors import Refusal
from .base import SidebarPanel, fault, main_row, paragraph
from .overlays.chart import draw_chart

if TYPE_CHECKING:
    from ..addon.mind.learning.brain import Brain


class PERSONAE_PT_learning(SidebarPanel):
    bl_label = "Learning"
    bl_description = "Train a character to meet its wishes"
    bl_parent_id = "PERSONAE_PT_plans"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        layout, node = self.layout, _node(context)
        if context.object in crowds(context.scene):
            paragraph(layout, context, "The crowd thinks like this character, which needs a Goal:")
            layout.prop(context.object.personae.learning, "model", text="")
            return
        if active_character(context) is None:
            paragraph(layout, context, "Select a character to give it wishes, or a crowd to have it think like one")
            return
        if node is None:
            paragraph(layout, context, "A Goal says what a character wants. Add one, and set its wishes under Steps")
            layout.operator("personae.add_step", text="Add Goal", icon="ADD").motion = steps.GOAL
            return
        layout.label(text=node.label or node.summary(), icon=node.icon, translate=False)
        row = main_row(layout)
        row.operator("personae.teach")
        row.operator("personae.practise")
        try:
            _draw_brain(context, layout, node)
        except Refusal as refusal:
            fault(layout, context, str(refusal))
        row = layout.row(align=True)
        row.operator("personae.load_brain", text="Load…")
        row.operator("personae.save_brain", text="Save…")
        row.operator("personae.forget_brain")


class PERSONAE_PT_learning_settings(SidebarPanel):
    bl_label = "Training"
    bl_description = "How long Teach and Practise go on, and what they make"
    bl_parent_id = "PERSONAE_PT_learning"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _node(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        settings = context.scene.personae.learning
        for title, names in (("Teach", ("form", "decisions")), ("Practise", ("rounds",)),
                             ("Hidden Layers (0: Auto)", ("hidden",))):
            column = self.layout.column(align=True)
            column.label(text=title)
            for name in names:
                column.row(align=True).prop(settings, name, **{"text": ""} if name in ("form", "hidden") else {})
        self.layout.prop(settings, "seed")


def _node(context: bpy.types.Context) -> GoalNode | None:
    rig = active_character(context)
    return outline.goal_node(rig) if rig else None


def _title(brain: "Brain") -> str:
    form = "nearest neighbours" if brain.form == "neighbours" else f"a {brain.form} network"
    return f"{'Practised' if brain.practised else 'Taught'}: {form}"


def _draw_brain(context: bpy.types.Context, layout: bpy.types.UILayout, node: GoalNode) -> None:
    from ..addon.blender.learning import training

    if overlays.training:
        paragraph(layout, context, f"{overlays.training[0].doing}. Esc cancels", "TIME")
    elif (brain := node.stored_brain()) is None:
        paragraph(layout, context, f"No brain yet: it {'plans each move' if node.depth else 'acts on impulse'}. "
                  "You can bake it as it is")
    elif reason := training.misfit(brain, node, context.scene):
        fault(layout, context, f"{reason}. Teach it again, or press Forget")
    else:
        box = layout.box()
        box.label(text=_title(brain))
        if verdict := brain.verdict:
            paragraph(box, context, f"{verdict.words}. Success in {verdict.episodes} fresh episodes:")
            column = box.column(align=True)
            for name, share in (("Brain", verdict.brain), ("Planner", verdict.planner), ("Random", verdict.random)):
                column.progress(factor=share, text=f"{name} {share:.0%}")
        if brain.form != "policy":
            layout.prop(node, "chance")
        layout.prop(context.scene.personae.learning, "show_curve")


def _draw_curve() -> None:
    context = bpy.context
    if not overlays.training and not context.scene.personae.learning.show_curve:
        return
    from ..addon.mind.learning.curve import HEIGHT, WIDTH, chart

    if overlays.training:
        progress = overlays.training[0]
        draw_chart(context, chart(progress.doing, progress.curve, progress.points), WIDTH, HEIGHT)
    elif context.space_data.show_region_ui and (node := _node(context)):
        try:
            brain = node.stored_brain()
        except Refusal:  # the panel says why
            return
        if brain:
            draw_chart(context, chart(_title(brain), brain.curve, len(brain.curve), brain.verdict), WIDTH, HEIGHT)


CLASSES = (PERSONAE_PT_learning, PERSONAE_PT_learning_settings)
OVERLAY = (bpy.types.SpaceView3D, "POST_PIXEL", _draw_curve)
