from dataclasses import asdict

import bpy
from bpy.props import IntProperty

from ..addon.blender.progress import Work
from ..addon.errors import Refusal
from .base import LongOperator, Operator


class CheckScene(LongOperator):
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


class SelectCulprit(Operator):
    """Select the object, and the node, that this is about"""

    bl_idname = "personae.select_culprit"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Problem", description="Its place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.mannequin import leave_mode

        problems, objects = context.scene.personae.checks.problems, context.view_layer.objects
        problem = problems[self.index] if self.index < len(problems) else None
        culprit = next((obj for obj in objects if problem and obj.name_full == problem.object), None)
        if culprit is None or problem is None:
            raise Refusal("That object is no longer in view, or has another name. Press Check Scene again")
        leave_mode(context)
        for obj in objects:
            obj.select_set(obj == culprit)
        objects.active = culprit
        tree = next((tree for tree in bpy.data.node_groups if tree.name_full == problem.tree), None)
        if tree and problem.node in tree.nodes:
            for node in tree.nodes:
                node.select = node.name == problem.node
            tree.nodes.active = tree.nodes[problem.node]


CLASSES = (CheckScene, SelectCulprit)
