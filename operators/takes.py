"""Capture files, takes and sensor layouts. The heavy modules are imported on first use, to keep registering quick."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Action, Context, Object

from ..addon.blender.cast import require_character
from ..addon.blender.takes.label import chosen_take, is_take, rig_of
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import GuardedOperator, ImportOperator, LongOperator
from .steps import StepOperator

TAKE = "The take's action. Left empty, the one that is chosen in the list"


def _performer(context: Context) -> Object:
    from ..addon.blender.takes.settings import check_human

    rig = require_character(context)
    check_human(rig)
    return rig


def _take(context: Context, name: str) -> Action:
    take = bpy.data.actions.get(name) if name else chosen_take(_performer(context))
    if not is_take(take):
        raise Refusal(f'There is no take "{name}". Choose one from the list' if name else
                      "No take is chosen. Choose one from the list")
    return take


class TakeOperator(GuardedOperator):
    take: StringProperty(name="Take", description=TAKE, options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def require(cls, context: Context) -> None:
        _performer(context)
        if not any(map(is_take, bpy.data.actions)):
            raise Refusal("This file has no takes. Record one, or import a BVH file")


class ImportCapture(GuardedOperator, ImportOperator):
    """Put a BVH file onto the active character as a new take, from the scene's first frame"""

    bl_idname = "personae.import_capture"
    bl_label = "Import Capture"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", description="The BVH file", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})

    @classmethod
    def require(cls, context: Context) -> None:
        _performer(context)

    def work(self, context: Context) -> Work[list[str]]:
        from ..addon.blender.takes.make import import_take

        rig, scene = _performer(context), context.scene
        if not self.filepath:
            raise Refusal("No file was chosen. Choose a BVH file")
        notes = yield from import_take(rig, scene, Path(bpy.path.abspath(self.filepath)))
        take = rig.animation_data.action
        last = round(take.frame_range[1])
        beyond = f". The scene ends at {scene.frame_end}" if last > scene.frame_end else ""
        self.report({"INFO"}, f'Made the take "{take.name}", to frame {last}{beyond}')
        return notes


class DroppedCapture(bpy.types.FileHandler):
    bl_idname = "PERSONAE_FH_capture"
    bl_label = "Capture onto Character"
    bl_import_operator = ImportCapture.bl_idname
    bl_file_extensions = ".bvh"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER", "DOPESHEET_EDITOR")


class RedoTake(TakeOperator, LongOperator):
    """Key the take again from its raw samples, with the clean-up as it is set now. Keys that you edited are kept"""

    bl_idname = "personae.redo_take"
    bl_label = "Redo Clean-up"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[list[str]]:
        from ..addon.blender.takes.make import redo_take

        return (yield from redo_take(_performer(context), context.scene, _take(context, self.take)))


class PlayTake(TakeOperator, LongOperator):
    """Make the take the character's active action. Another character's take is first keyed anew for this one"""

    bl_idname = "personae.play_take"
    bl_label = "Play Take"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[list[str]]:
        from ..addon.blender.takes.make import play_take

        return (yield from play_take(_performer(context), context.scene, _take(context, self.take)))


class TakeAsStep(TakeOperator, StepOperator):
    """Add a step to the character's tree that plays the take as a clip"""

    bl_idname = "personae.take_as_step"
    bl_label = "Add as Step"

    @classmethod
    def require(cls, context: Context) -> None:
        StepOperator.require(context)
        super().require(context)

    def run(self, context: Context) -> None:
        from ..addon.blender.trees import steps

        take = _take(context, self.take)
        if rig_of(take) is None:
            raise Refusal(f'The rig that "{take.name}" was keyed for is gone. Press Play Take to key it for this one')
        node = steps.add_step(_performer(context), steps.CLIP)
        node.action, node.source = take, rig_of(take)


class DeleteTake(TakeOperator):
    """Delete the take, with its raw samples"""

    bl_idname = "personae.delete_take"
    bl_label = "Delete Take"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        from ..addon.blender.takes.make import delete_take

        for note in delete_take(_take(context, self.take)):
            self.report({"WARNING"}, note)


class SetLayout(GuardedOperator):
    """Say which sensor is worn where, from a preset"""

    bl_idname = "personae.set_layout"
    bl_label = "Set Sensor Layout"

    preset: StringProperty(name="Layout", description="The preset. Left empty, one is chosen to fit the sensors")

    @classmethod
    def description(cls, _context: Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender.takes.settings import all_layouts

        layout = all_layouts().get(properties.preset)
        return layout.description if layout else "Clear the list. A layout is then chosen by the number of sensors"

    @classmethod
    def require(cls, context: Context) -> None:
        _performer(context)

    def run(self, context: Context) -> None:
        from ..addon.blender.takes.settings import find_layout, store_layout

        store_layout(_performer(context), find_layout(self.preset).joints if self.preset else {})


class SaveLayout(GuardedOperator):
    """Keep this list of sensors as a preset, for any character in any file"""

    bl_idname = "personae.save_layout"
    bl_label = "Save Sensor Layout"
    bl_options: set[str] = set()

    name: StringProperty(name="Name", description="What the Layout menu calls it", default="My Sensors", maxlen=60)

    @classmethod
    def require(cls, context: Context) -> None:
        from ..addon.blender.takes.settings import layout_of

        if not layout_of(_performer(context)):
            raise Refusal("No sensor has a place yet. Choose a layout, or type in their ids")

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        from ..addon.blender.takes.settings import save_layout

        self.report({"INFO"}, f"Saved {save_layout(_performer(context), self.name)}")


class ForgetCalibration(GuardedOperator):
    """Forget the calibration. Takes keep their own"""

    bl_idname = "personae.forget_calibration"
    bl_label = "Forget Calibration"

    @classmethod
    def require(cls, context: Context) -> None:
        if not _performer(context).personae.capture.calibration:
            raise Refusal("There is no calibration to forget. Calibrate makes one")

    def run(self, context: Context) -> None:
        _performer(context).personae.capture.calibration = ""


def _import_entry(menu: bpy.types.Menu, _context: Context) -> None:
    menu.layout.operator(ImportCapture.bl_idname, text="Capture onto Character (.bvh)")


CLASSES = (ImportCapture, DroppedCapture, RedoTake, PlayTake, TakeAsStep, DeleteTake, SetLayout, SaveLayout,
           ForgetCalibration)
MENU_ENTRIES = {bpy.types.TOPBAR_MT_file_import: _import_entry}
