import bpy

from ..addon.blender.cast import cast
from ..addon.blender.crowds import members
from .base import Operator


class PERSONAE_OT_clear_bake(Operator):
    """Remove the baked keys of all unlocked characters, their props and crowds. Earlier animation comes back"""

    bl_idname = "personae.clear_bake"
    bl_label = "Clear Bake"
    needs_true_poses = True

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.additions import ADDITIONS
        from ..addon.blender.output import output
        from ..addon.blender.props.bake import free_props

        baked = [rig for rig in cast(context.scene) if output.has_record(rig)]
        locked = [rig for rig in baked if rig.personae.locked]
        free = [rig for rig in baked if not rig.personae.locked and rig.library is None]
        rigs, free = free, free + free_props(context.scene, free)
        for rig in free:
            output.check_writable(rig)
        cleared = len(free) + sum(map(members.has_tracks, members.unlocked(context.scene)))
        notes = [note for kind in ADDITIONS for note in kind.clear(context.scene, rigs)]
        for note in notes + [note for rig in free for note in output.clear_bake(rig)]:
            self.report({"WARNING"}, note)
        context.scene.personae.notes = ""
        context.view_layer.update()
        summary = f"Cleared {cleared} bake{'s' * (cleared != 1)}" if baked or cleared else "Nothing is baked"
        if locked:
            summary += f". Locked, and left alone: {', '.join(rig.name for rig in locked)}"
        self.report({"INFO"}, summary)


CLASSES = (PERSONAE_OT_clear_bake,)
