import bpy

from ..addon.blender import output
from ..addon.blender.additions import ADDITIONS
from ..addon.blender.cast import cast
from ..addon.blender.live import running
from ..addon.blender.prop_bake import free_props
from .base import Operator


class PERSONAE_OT_clear_bake(Operator):
    """Remove the baked keys of every character that is not locked, and of their props. Earlier animation comes back"""

    bl_idname = "personae.clear_bake"
    bl_label = "Clear Bake"

    def run(self, context: bpy.types.Context) -> None:
        running.discard()
        baked = [rig for rig in cast(context.scene) if output.has_record(rig)]
        locked = [rig for rig in baked if rig.personae.locked]
        free = [rig for rig in baked if not rig.personae.locked and rig.library is None]
        rigs, free = free, free + free_props(context.scene, free)
        for rig in free:
            output.check_writable(rig)
        notes = [note for kind in ADDITIONS for note in kind.clear(context.scene, rigs)]
        for note in notes + [note for rig in free for note in output.clear_bake(rig)]:
            self.report({"WARNING"}, note)
        context.view_layer.update()
        summary = f"Cleared {len(free)} bake{'s' * (len(free) != 1)}" if baked or free else "Nothing is baked"
        if locked:
            summary += f". Locked, and left alone: {', '.join(rig.name for rig in locked)}"
        self.report({"INFO"}, summary)


CLASSES = (PERSONAE_OT_clear_bake,)
