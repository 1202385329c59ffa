"""Add, bake and clear a rig's muscles."""

import bpy
from bpy.props import EnumProperty

from ..addon.blender.cast import require_rig
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import GuardedOperator, LongOperator


class RigOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if require_rig(context).mode == "EDIT":
            raise Refusal("The armature is in Edit Mode. Leave that first")


class MusclesOperator(RigOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        rig = require_rig(context)
        if not rig.personae.muscles.muscles:
            raise Refusal(f'"{rig.name}" has no muscles. Press Add Muscles first')


class AddMuscles(RigOperator):
    """Fit a ready set of muscles under the character's skin. Muscles of the same names start afresh"""

    bl_idname = "personae.add_muscles"
    bl_label = "Add Muscles"

    preset: EnumProperty(name="Set", description="Which muscles to add", options={"SKIP_SAVE"}, items=[
        ("body", "Whole Body", "Trunk, arms and legs"), ("arms", "Arms", "Shoulders, upper arms and forearms"),
        ("legs", "Legs", "Buttocks, thighs and calves")])

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import editing

        count = editing.add_preset(context, require_rig(context), self.preset)
        self.report({"INFO"}, f"Added {count} muscles. Press Bake Muscles to see them in the skin")


class BakeMuscles(MusclesOperator, LongOperator):
    """Simulate the muscles over the scene's frame range, and key the skin's flexing and jiggling as shape keys"""

    bl_idname = "personae.bake_muscles"
    bl_label = "Bake Muscles"
    bl_options = {"UNDO"}

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.muscles import bake

        return bake.bake_muscles(context.scene, require_rig(context))


class ClearMuscleBake(RigOperator):
    """Take the muscles' shape keys off the character's meshes. The muscles, and your own shape keys, stay"""

    bl_idname = "personae.clear_muscle_bake"
    bl_label = "Clear Muscle Bake"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import meshes, shape_keys

        super().require(context)
        rig = require_rig(context)
        if not any(map(shape_keys.has_keys, meshes.attached(context.scene, rig))):
            raise Refusal(f'"{rig.name}" has no baked muscles. Press Bake Muscles first')

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import bake

        for note in bake.clear_muscle_bake(context.scene, require_rig(context)):
            self.report({"WARNING"}, note)


class RemoveMuscles(MusclesOperator):
    """Remove all of the character's muscles, and their shape keys"""

    bl_idname = "personae.remove_muscles"
    bl_label = "Remove All Muscles"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import bake, store

        rig = require_rig(context)
        store.check_editable(rig)
        for note in bake.clear_muscle_bake(context.scene, rig):
            self.report({"WARNING"}, note)
        store.remove_muscles(rig, range(len(rig.personae.muscles.muscles)))


CLASSES = (AddMuscles, BakeMuscles, ClearMuscleBake, RemoveMuscles)
