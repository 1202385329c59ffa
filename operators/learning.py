from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, IntProperty

from ..addon.blender.cast import require_character
from ..addon.blender.nodes.goal import WISH_ITEMS, GoalNode
from ..addon.blender.redraw import redraw
from ..addon.blender.trees import outline, ownership
from ..addon.errors import Refusal
from ..addon.mind.learning.menu import MOST_WISHES
from ..addon.progress import Work
from .base import GuardedOperator, LongOperator
from .files import FileOperator, SaveOperator

if TYPE_CHECKING:
    from ..addon.mind.learning.brain import Brain
    from ..addon.mind.learning.episodes import Lesson
    from ..addon.mind.learning.trial import Progress


def require_goal(context: bpy.types.Context) -> GoalNode:
    """The node whose button it is, or else the active character's."""
    if isinstance(node := getattr(context, "node", None), GoalNode):
        return node
    rig = require_character(context)
    if (node := outline.goal_node(rig)) is None:
        raise Refusal(f'"{rig.name}" has no Goal. Add one with Add Step')
    return node


class GoalOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        ownership.check_editable(require_goal(context).id_data)


class PERSONAE_OT_add_wish(GoalOperator):
    """Give the Goal another wish"""

    bl_idname = "personae.add_wish"
    bl_label = "Add Wish"

    kind: EnumProperty(name="Wish", description="What the character wants", items=WISH_ITEMS)

    def run(self, context: bpy.types.Context) -> None:
        node = require_goal(context)
        if len(node.wishes) >= MOST_WISHES:
            raise Refusal(f'"{node.name}" has the {MOST_WISHES} wishes that a Goal can have. Remove one first')
        node.add_wish(self.kind)
        node.id_data.make_room()


class PERSONAE_OT_remove_wish(GoalOperator):
    """Take this wish from the Goal"""

    bl_idname = "personae.remove_wish"
    bl_label = "Remove Wish"
    bl_options = {"UNDO"}

    index: IntProperty(name="Wish", description="Its place in the list, from 0", min=0)

    def run(self, context: bpy.types.Context) -> None:
        node = require_goal(context)
        if self.index >= len(node.wishes):
            raise Refusal(f'"{node.name}" has no wish number {self.index}. Count from 0')
        node.wishes.remove(self.index)


class TrainingOperator(GoalOperator, LongOperator):
    bl_options = LongOperator.bl_options

    def learn(self, settings: bpy.types.PropertyGroup, lesson: "Lesson", progress: "Progress",
              ) -> Work["Brain"]:
        raise NotImplementedError

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        return self._train(context.scene, require_character(context), require_goal(context))

    def _train(self, scene: bpy.types.Scene, rig: bpy.types.Object, node: GoalNode) -> Work[list[str]]:
        from ..addon.blender.learning import training

        settings = scene.personae.learning
        brain = yield from training.train(scene, rig, node, lambda *given: self.learn(settings, *given))
        settings.show_curve = True
        self.report({"INFO"}, str(brain.verdict))
        return []

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        result = super().modal(context, event)
        redraw("VIEW_3D")
        return result


class PERSONAE_OT_teach(TrainingOperator):
    """Run the Goal's planner through many varied episodes in this scene, and train a brain to take its place"""

    bl_idname = "personae.teach"
    bl_label = "Teach"

    def learn(self, settings: bpy.types.PropertyGroup, lesson: "Lesson", progress: "Progress",
              ) -> Work["Brain"]:
        from ..addon.mind.learning.teach import teach

        return teach(lesson, progress, settings.seed, settings.decisions, settings.form, tuple(settings.hidden))


class PERSONAE_OT_practise(TrainingOperator):
    """Let the character learn by trial and error in this scene, with no planner and its wishes as rewards"""

    bl_idname = "personae.practise"
    bl_label = "Practise"

    def learn(self, settings: bpy.types.PropertyGroup, lesson: "Lesson", progress: "Progress",
              ) -> Work["Brain"]:
        from ..addon.mind.learning.practise import practise

        return practise(lesson, progress, settings.seed, settings.rounds, tuple(settings.hidden))


class PERSONAE_OT_forget_brain(GoalOperator):
    """Delete the Goal's brain, so that it plans again"""

    bl_idname = "personae.forget_brain"
    bl_label = "Forget"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if not require_goal(context).brain:
            raise Refusal("The Goal has no brain to forget. Teach and Practise make one")

    def run(self, context: bpy.types.Context) -> None:
        require_goal(context).brain = ""


class PERSONAE_OT_save_brain(SaveOperator, GuardedOperator):
    """Write the Goal's brain to a data file, for other scenes and other people"""

    bl_idname = "personae.save_brain"
    bl_label = "Save Brain"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if require_goal(context).stored_brain() is None:
            raise Refusal("The Goal has no brain yet. Press Teach or Practise")

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ..addon.mind.learning import brain_file

        if brain := require_goal(context).stored_brain():
            brain_file.save(brain, path)


class PERSONAE_OT_load_brain(FileOperator, GoalOperator):
    """Give the Goal a brain from a file. It must have been trained for the same kinds of wish, and the same moves"""

    bl_idname = "personae.load_brain"
    bl_label = "Load Brain"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.learning import training

        training.load_brain(self.path(), require_goal(context), context.scene)


CLASSES = (PERSONAE_OT_add_wish, PERSONAE_OT_remove_wish, PERSONAE_OT_teach, PERSONAE_OT_practise,
           PERSONAE_OT_forget_brain, PERSONAE_OT_save_brain, PERSONAE_OT_load_brain)
