import bpy

from ..addon.blender.cast import require_character
from ..addon.blender.guards import check_unlinked
from ..addon.errors import Refusal
from .base import GuardedOperator


class PERSONAE_OT_add_fix_layer(GuardedOperator):
    """Push the character's bake down the NLA, and start an action above it. Keys set there outlast the next bake"""

    bl_idname = "personae.add_fix_layer"
    bl_label = "Add Fix Layer"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.output import stack

        rig = require_character(context)
        bake = rig.personae.bake.action
        check_unlinked(rig)
        if stack.strips_playing(rig, bake):
            raise Refusal(f'The bake of "{rig.name}" is in the NLA already. Key your fixes above it, in Pose Mode')
        if bake is None or stack.active_action(rig) != bake:
            raise Refusal(f'"{rig.name}" plays no bake. Press Bake first')

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.output import stack

        rig = require_character(context)
        layer = stack.add_layer(rig)
        if rig.visible_get() and context.mode == "OBJECT":  # a click on a character usually takes its mesh
            rig.select_set(True)
            context.view_layer.objects.active = rig
            with context.temp_override(active_object=rig, object=rig):
                bpy.ops.object.mode_set(mode="POSE")
        self.report({"INFO"}, f'Pose a bone and press I. The keys go to "{layer.name}", and add to the bake')


CLASSES = (PERSONAE_OT_add_fix_layer,)
