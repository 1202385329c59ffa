import bpy
from bpy.props import EnumProperty

from ..addon.blender.examples import EXAMPLES, build_example
from .base import Operator


class PERSONAE_OT_add_example(Operator):
    """Build an example in a new scene, ready to bake. Your own scenes stay as they are"""

    bl_idname = "personae.add_example"
    bl_label = "Add Example"
    bl_options = {"UNDO"}  # no redo panel: it would belong to the scene that was left
    changes_scene = False

    name: EnumProperty(
        name="Example", description="The example to build",
        items=[(name, name.title(), tooltip) for name, tooltip in EXAMPLES.items()])

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.examples.look import look_through_camera

        build_example(context, self.name)
        if context.area and context.area.type == "VIEW_3D":
            look_through_camera(context.space_data)


CLASSES = (PERSONAE_OT_add_example,)
