import bpy
from bpy.props import BoolProperty, StringProperty

from ..addon.blender.cast import (
    cast,
    is_character,
    require_character,
    selected_others,
    selected_target,
)
from ..addon.blender.nodes.achieve import AchieveNode
from ..addon.blender.nodes.goal import GoalNode
from ..addon.blender.nodes.leaves import WaitNode
from ..addon.blender.objects import by_full_name
from ..addon.blender.trees import ownership
from ..addon.blender.trees.outline import chosen_step
from ..addon.errors import Refusal
from .base import GuardedOperator, MovesRow, Needless


def _motion_names(_operator: bpy.types.Operator, _context: bpy.types.Context, _text: str) -> list[str]:
    from ..addon.blender import motions
    from ..addon.blender.trees import steps

    return [*motions.entries(), steps.WAIT, steps.ACHIEVE, steps.GOAL]


def _tree_names(_operator: bpy.types.Operator, _context: bpy.types.Context, _text: str) -> list[str]:
    from ..addon.blender.trees import ready as ready_trees

    return list(ready_trees.shipped())


class StepOperator(GuardedOperator):
    """Changes the active character's tree."""

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if tree := require_character(context).personae.tree:
            ownership.check_editable(tree)


class PERSONAE_OT_add_step(StepOperator):
    """Add a step to the end of the active character's tree"""

    bl_idname = "personae.add_step"
    bl_label = "Add Step"

    motion: StringProperty(
        name="Motion", description="What to do", default="walk",
        search=_motion_names)
    target: StringProperty(
        name="Target", description="The name of the object to go to, follow or face", options={"SKIP_SAVE"},
        search=lambda _self, context, _text: [obj.name for obj in context.scene.objects])
    together: BoolProperty(name="Together", description="Run it beside the step before", options={"SKIP_SAVE"})
    partner: StringProperty(
        name="Partner", description="The name of the second character, where the target is a thing",
        options={"SKIP_SAVE"}, search=lambda _self, context, _text: [rig.name for rig in cast(context.scene)])

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender import motions
        from ..addon.blender.trees import steps

        motion = motions.entries().get(properties.motion)
        if motion is None:
            return {steps.ACHIEVE: AchieveNode, steps.GOAL: GoalNode}.get(properties.motion, WaitNode).__doc__ or ""
        return motion.description + (". The other selected object is the target" if motion.target != "none" else "")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ..addon.blender import motions
        from ..addon.blender.trees import steps

        if not self.properties.is_property_set("target"):
            motion, target = motions.entries().get(self.motion), selected_target(context)
            if motion and motion.partner and target is None:
                target = self._take_partner(context)
            if target and (self.motion == steps.GOAL or steps.takes_target(motion, target)):
                self.target = target.name_full
        return self.execute(context)

    def _take_partner(self, context: bpy.types.Context) -> bpy.types.Object | None:
        """Of the selection, a character is the partner. Returns the thing."""
        others = selected_others(context)
        characters = set(filter(is_character, others))
        if len(characters) == 1 and not self.partner:
            self.partner = next(iter(characters)).name_full
        things = others - characters
        return things.pop() if len(things) == 1 else None

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        target, partner = (_find(context.scene, name) if name else None for name in (self.target, self.partner))
        steps.add_step(require_character(context), self.motion, target, self.together, partner)


class PERSONAE_OT_add_ready_tree(StepOperator):
    """Add a ready-made branch to the active character's tree"""

    bl_idname = "personae.add_ready_tree"
    bl_label = "Add Ready Tree"

    name: StringProperty(
        name="Tree", description="Which to add", default="wander",
        search=_tree_names)
    target: StringProperty(
        name="Target", description="The name of the object that it is about", options={"SKIP_SAVE"},
        search=lambda _self, context, _text: [obj.name for obj in context.scene.objects])
    use_selection: BoolProperty(
        name="Use Selection", description="Without a target, take the other selected objects", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender.trees import ready as ready_trees

        ready = ready_trees.shipped().get(properties.name)
        return ready.description if ready else cls.__doc__ or ""

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import ready as ready_trees

        selected = sorted(selected_others(context), key=lambda obj: obj.name) if self.use_selection else []
        targets = [_find(context.scene, self.target)] if self.target else selected
        ready_trees.add_ready_tree(require_character(context), context.scene, self.name, targets)


class ChosenStepOperator(StepOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if chosen_step(context) is None:
            raise Refusal("No step is chosen. Click one in the list")


class PERSONAE_OT_move_step(MovesRow, ChosenStepOperator):
    """Make the chosen step happen earlier or later"""

    bl_idname = "personae.move_step"
    bl_label = "Move Step"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        if not steps.move_step(chosen_step(context), self.offset):
            raise Needless(f"This step is already the {'first' if self.offset < 0 else 'last'} of its branch")


class PERSONAE_OT_remove_step(ChosenStepOperator):
    """Delete the chosen step, and what lies under it"""

    bl_idname = "personae.remove_step"
    bl_label = "Remove Step"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        steps.remove_step(chosen_step(context))


def _find(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    target = by_full_name(scene.objects, name) or scene.objects.get(name)
    if target is None:
        raise Refusal(f'The scene has no object "{name}". Give the name of one that it has')
    return target


CLASSES = (PERSONAE_OT_add_step, PERSONAE_OT_add_ready_tree, PERSONAE_OT_move_step, PERSONAE_OT_remove_step)
