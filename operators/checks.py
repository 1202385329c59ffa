from dataclasses import asdict

import bpy
from bpy.props import IntProperty

from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import LongOperator, Operator


class PERSONAE_OT_check_scene(LongOperator):
    """List what would stop a bake or go wrong in it, without writing keys"""

    bl_idname = "personae.check_scene"
    bl_label = "Check Scene"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.checks.problems import find_problems

        checks = context.scene.personae.checks
        problems = yield from find_problems(context.scene)
        checks.problems.clear()
        checks.has_run = True
        for problem in problems:
            row = checks.problems.add()
            for name, value in asdict(problem).items():
                setattr(row, name, value)
        return []


class PERSONAE_OT_hide_problems(Operator):
    """Put the list away"""

    bl_idname = "personae.hide_problems"
    bl_label = "Hide Problems"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        context.scene.personae.checks.forget_problems()


class PERSONAE_OT_select_culprit(Operator):
    """Select the object, the node or the event that this is about"""

    bl_idname = "personae.select_culprit"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Problem", description="Its place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.checks.culprits import select_culprit

        problems = context.scene.personae.checks.problems
        if self.index >= len(problems):
            raise Refusal("The list has no such problem. Press Check Scene again")
        unlisted = select_culprit(context, problems[self.index])
        if unlisted and context.area:
            bpy.ops.personae.open_tree(tree=unlisted.name_full)
        if problems[self.index].event:
            self.report({"INFO"}, "It is chosen under Events and Learning > Events")


CLASSES = (PERSONAE_OT_check_scene, PERSONAE_OT_hide_problems, PERSONAE_OT_select_culprit)
