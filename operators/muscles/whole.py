"""A rig's muscles as a whole: add, bake, clear, save and load them."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty

from ...addon.blender.cast import require_rig
from ...addon.blender.wording import some_of
from ...addon.errors import Refusal
from ...addon.progress import Work
from ..base import GuardedOperator, ImportOperator, LongOperator
from ..files import SaveOperator


class ArmatureOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if require_rig(context).mode == "EDIT":
            raise Refusal("The armature is in Edit Mode. Leave that first")


class MusclesOperator(ArmatureOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        rig = require_rig(context)
        if not rig.personae.muscles.muscles:
            raise Refusal(f'"{rig.name}" has no muscles. Press Add Muscles first')


class PERSONAE_OT_add_muscles(ArmatureOperator, LongOperator):
    """Fit a ready set of muscles under the character's skin. Muscles of the same names start afresh"""

    bl_idname = "personae.add_muscles"
    bl_label = "Add Muscles"
    needs_true_poses = False

    preset: EnumProperty(name="Set", description="Which muscles to add", options={"SKIP_SAVE"}, items=[
        ("body", "Whole Body", "Trunk, arms and legs"), ("arms", "Arms", "Shoulders, upper arms and forearms"),
        ("legs", "Legs", "Buttocks, thighs and calves")])

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.muscles import editing

        count = yield from editing.add_preset(context, require_rig(context), self.preset)
        self.report({"INFO"}, f"Added {count} muscles. Press Bake Muscles to see them in the skin")
        return []


class PERSONAE_OT_bake_muscles(MusclesOperator, LongOperator):
    """Simulate the muscles over the scene's frame range, and key the skin's flexing and jiggling as shape keys"""

    bl_idname = "personae.bake_muscles"
    bl_label = "Bake Muscles"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.muscles import bake

        return bake.bake_muscles(context.scene, require_rig(context))


class PERSONAE_OT_clear_muscle_bake(ArmatureOperator):
    """Take the muscles' shape keys off the character's meshes. The muscles, and your own shape keys, stay"""

    bl_idname = "personae.clear_muscle_bake"
    bl_label = "Clear Muscle Bake"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import meshes, shape_keys

        super().require(context)
        rig = require_rig(context)
        if not any(map(shape_keys.has_keys, meshes.attached(context.scene, rig))):
            raise Refusal(f'"{rig.name}" has no baked muscles. Press Bake Muscles first')

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import bake

        self.warn(bake.clear_muscle_bake(context.scene, require_rig(context)))


class PERSONAE_OT_remove_muscles(MusclesOperator):
    """Remove all of the character's muscles, and their shape keys"""

    bl_idname = "personae.remove_muscles"
    bl_label = "Remove All Muscles"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import bake, store

        rig = require_rig(context)
        store.check_editable(rig)
        self.warn(bake.clear_muscle_bake(context.scene, rig))
        store.remove_muscles(rig, range(len(rig.personae.muscles.muscles)))


class PERSONAE_OT_save_muscles(SaveOperator, MusclesOperator):
    """Save the muscles relative to the limbs, as a set that fits other rigs"""

    bl_idname = "personae.save_muscles"
    bl_label = "Save Muscles"

    def suggestion(self, context: bpy.types.Context) -> str:
        return self.filepath or "muscles.json"

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ...addon.blender.muscles import editing

        editing.save_set(context, require_rig(context), path)


class PERSONAE_OT_load_muscles(ArmatureOperator, ImportOperator):
    """Fit a saved set of muscles to this rig. Muscles of the same names are replaced"""

    bl_idname = "personae.load_muscles"
    bl_label = "Load Muscles"
    wanted = "a file made by Save Muscles"
    needs_true_poses = False

    filepath: StringProperty(
        name="File Path", description="The file to read", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.muscles import editing

        rig = require_rig(context)
        left = yield from editing.load_set(context, rig, self.path())
        return [f'"{rig.name}" lacks the bones of {some_of(left, 4)}'] if left else []


CLASSES = (PERSONAE_OT_add_muscles, PERSONAE_OT_bake_muscles, PERSONAE_OT_clear_muscle_bake, PERSONAE_OT_remove_muscles,
           PERSONAE_OT_save_muscles, PERSONAE_OT_load_muscles)
