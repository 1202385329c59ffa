import bpy
from bpy.props import IntProperty

from ..addon.blender import overlays
from ..addon.blender.nodes.fields import FRAMES
from ..addon.progress import Work
from .base import LongOperator, Operator


class PERSONAE_OT_bake(LongOperator):
    """Act out every unlocked character's steps over the scene's frame range, as keyframes"""

    bl_idname = "personae.bake"
    bl_label = "Bake"

    from_frame: IntProperty(
        name="From Frame", description="Keep the baked frames before this one. Unset, all frames are baked",
        options={"SKIP_SAVE"}, **FRAMES)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.is_property_set("from_frame"):
            return "Keep the baked frames before the current one, and act on from there with the steps as they are now"
        return cls.__doc__ or ""

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.bake import bake

        return bake(context.scene, self.from_frame if self.properties.is_property_set("from_frame") else None)

    def conclude(self, context: bpy.types.Context, warnings: list[str]) -> None:
        scene = context.scene
        overlays.paths.pop(scene.name_full, None)
        scene.personae.notes = "\n".join(warnings)
        self.report({"INFO"}, f"Baked to frame {scene.frame_end}")
        super().conclude(context, warnings)


class PERSONAE_OT_clear_bake(Operator):
    """Remove the baked keys of all unlocked characters, their props and crowds. Earlier animation comes back"""

    bl_idname = "personae.clear_bake"
    bl_label = "Clear Bake"
    needs_true_poses = True

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.clearing import clear

        summary, notes = clear(context.scene)
        self.warn(notes)
        context.view_layer.update()
        self.report({"INFO"}, summary)


CLASSES = (PERSONAE_OT_bake, PERSONAE_OT_clear_bake)
