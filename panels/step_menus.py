"""The menus that add steps."""

import bpy

from ..addon.blender.cast import require_character, selected_target
from ..addon.blender.nodes.leaves import WaitNode
from ..addon.blender.nodes.tree import is_behavior_tree
from ..addon.blender.trees import outline
from .columns import draw_columns, headed_column


class PERSONAE_MT_add_step(bpy.types.Menu):
    """Add a step to the end of the tree. The other selected object is its target"""

    bl_label = "Add Step"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_motions(context, self.layout, together=False)


class PERSONAE_MT_ready_tree(bpy.types.Menu):
    """Add a whole behavior, made of ordinary nodes. The other selected object is its target"""

    bl_label = "Ready Tree"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import ready as ready_trees

        for name, ready in ready_trees.shipped().items():
            if require_character(context).personae.rig.kind in ready.kinds:
                button = self.layout.operator("personae.add_ready_tree", text=ready.label)
                button.name, button.use_selection = name, True


class PERSONAE_MT_add_beside(bpy.types.Menu):
    """Add a step that runs together with the last one. Those that need the same body part are left out"""

    bl_label = "Beside the Last Step"

    def draw(self, context: bpy.types.Context) -> None:
        _draw_motions(context, self.layout, together=True)


def _draw_motions(context: bpy.types.Context, layout: bpy.types.UILayout, together: bool) -> None:
    from ..addon.blender import motions
    from ..addon.blender.trees import steps

    layout.operator_context = "INVOKE_DEFAULT"
    rig, target = require_character(context), selected_target(context)
    kind, tree = rig.personae.rig.kind, rig.personae.tree
    offered = [motion for motion in motions.entries().values() if kind in motion.kinds]
    row = layout.row()
    for column, motion in draw_columns(row, steps.fits_beside_last(tree, offered) if together else offered):
        button = column.operator("personae.add_step", text=motion.label, translate=False)
        button.motion, button.together = motion.name, together
    column = headed_column(row, "Other")
    button = column.operator("personae.add_step", text=WaitNode.bl_label)
    button.motion, button.together = steps.WAIT, together
    button = column.operator("personae.add_step", text="Achieve")
    button.motion, button.together = steps.ACHIEVE, together
    if not together:
        column.operator("personae.add_step", text="Goal").motion = steps.GOAL
    if kind == "human":
        column.operator("personae.add_clip", text="Clip…").together = together
    if not together and is_behavior_tree(tree) and outline.listed(tree):
        column.menu("PERSONAE_MT_add_beside")
    column.separator()
    column.label(text=f"Target: {target.name}" if target else "No target selected", translate=False)


CLASSES = (PERSONAE_MT_add_step, PERSONAE_MT_ready_tree, PERSONAE_MT_add_beside)
