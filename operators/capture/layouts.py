"""What is known of the sensors between sessions: their layout and their calibration."""

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from ...addon.errors import Refusal
from ..base import GuardedOperator
from .takes import require_performer


class PERSONAE_OT_set_layout(GuardedOperator):
    """Say which sensor is worn where, from a preset"""

    bl_idname = "personae.set_layout"
    bl_label = "Set Sensor Layout"
    bl_options = {"UNDO"}

    preset: StringProperty(name="Layout", description="The preset. Left empty, one is chosen to fit the sensors")

    @classmethod
    def description(cls, _context: Context, properties: bpy.types.OperatorProperties) -> str:
        from ...addon.blender.takes.settings import all_layouts

        layout = all_layouts().get(properties.preset)
        return layout.description if layout else "Clear the list. A layout is then chosen by the number of sensors"

    @classmethod
    def require(cls, context: Context) -> None:
        require_performer(context)

    def run(self, context: Context) -> None:
        from ...addon.blender.takes.settings import find_layout, store_layout

        store_layout(require_performer(context), find_layout(self.preset).joints if self.preset else {})


class PERSONAE_OT_save_layout(GuardedOperator):
    """Keep this list of sensors as a preset, for any character in any file"""

    bl_idname = "personae.save_layout"
    bl_label = "Save Sensor Layout"
    bl_options: set[str] = set()

    name: StringProperty(name="Name", description="What the Layout menu calls it", default="My Sensors", maxlen=60)

    @classmethod
    def require(cls, context: Context) -> None:
        from ...addon.blender.takes.settings import layout_of

        if not layout_of(require_performer(context)):
            raise Refusal("No sensor has a place yet. Choose a layout, or type in their ids")

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        from ...addon.blender.takes.settings import save_layout

        self.report({"INFO"}, f"Saved {save_layout(require_performer(context), self.name)}")


class PERSONAE_OT_forget_calibration(GuardedOperator):
    """Forget the calibration. Takes keep their own"""

    bl_idname = "personae.forget_calibration"
    bl_label = "Forget Calibration"

    @classmethod
    def require(cls, context: Context) -> None:
        if not require_performer(context).personae.capture.calibration:
            raise Refusal("There is no calibration to forget. Calibrate makes one")

    def run(self, context: Context) -> None:
        require_performer(context).personae.capture.calibration = ""


CLASSES = (PERSONAE_OT_set_layout, PERSONAE_OT_save_layout, PERSONAE_OT_forget_calibration)
