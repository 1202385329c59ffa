import bpy

from ..addon.blender import overlays
from ..addon.blender.redraw import redraw
from ..addon.progress import Work
from .base import LongOperator, Operator


class PERSONAE_OT_preview(LongOperator):
    """Draw the paths and footsteps that Bake would give, without writing any keys. Press again after a change"""

    bl_idname = "personae.preview"
    bl_label = "Preview"
    bl_options = set()

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.preview import preview

        return preview(context.scene)


class PERSONAE_OT_hide_preview(Operator):
    """Stop drawing the paths and footsteps"""

    bl_idname = "personae.hide_preview"
    bl_label = "Hide Preview"
    bl_options: set[str] = set()

    def run(self, context: bpy.types.Context) -> None:
        overlays.paths.pop(context.scene.name_full, None)
        redraw()


CLASSES = (PERSONAE_OT_preview, PERSONAE_OT_hide_preview)
