"""Capture files and takes."""


import bpy
from bpy.props import StringProperty
from bpy.types import Action, Context, Object

from ...addon.blender.cast import require_character
from ...addon.blender.takes.label import chosen_take, is_take, rig_of
from ...addon.errors import Refusal
from ...addon.progress import Work
from ..base import GuardedOperator, ImportOperator, LongOperator
from ..steps import StepOperator

TAKE = "The take's action. Left empty, the one that is chosen in the list"


def require_performer(context: Context) -> Object:
    from ...addon.blender.takes.settings import check_human

    rig = require_character(context)
    check_human(rig)
    return rig


def _take(context: Context, name: str) -> Action:
    take = bpy.data.actions.get(name) if name else chosen_take(require_performer(context))
    if not is_take(take):
        raise Refusal(f'There is no take "{name}". Choose one from the list' if name else
                      "No take is chosen. Choose one from the list")
    return take


class TakeOperator(GuardedOperator):
    take: StringProperty(name="Take", description=TAKE, options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def require(cls, context: Context) -> None:
        require_performer(context)
        if not any(map(is_take, bpy.data.actions)):
            raise Refusal("This file has no takes. Record one, or import a BVH file")


class PERSONAE_OT_import_capture(GuardedOperator, ImportOperator):
    """Put a BVH file onto the active character as a new take, from the scene's first frame"""

    bl_idname = "personae.import_capture"
    bl_label = "Import Capture"
    wanted = "a BVH file"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", description="The BVH file", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})

    @classmethod
    def require(cls, context: Context) -> None:
        require_performer(context)

    def work(self, context: Context) -> Work[list[str]]:
        from ...addon.blender.takes.make import import_take

        rig, scene = require_performer(context), context.scene
        notes = yield from import_take(rig, scene, self.path())
        take = rig.animation_data.action
        last = round(take.frame_range[1])
        beyond = f". The scene ends at {scene.frame_end}" if last > scene.frame_end else ""
        self.report({"INFO"}, f'Made the take "{take.name}", to frame {last}{beyond}')
        return notes


class PERSONAE_FH_capture(bpy.types.FileHandler):
    bl_idname = "PERSONAE_FH_capture"
    bl_label = "Capture onto Character"
    bl_import_operator = PERSONAE_OT_import_capture.bl_idname
    bl_file_extensions = ".bvh"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER", "DOPESHEET_EDITOR")


class PERSONAE_OT_redo_take(TakeOperator, LongOperator):
    """Key the take again from its raw samples, with the clean-up as it is set now. Keys that you edited are kept"""

    bl_idname = "personae.redo_take"
    bl_label = "Redo Clean-up"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[list[str]]:
        from ...addon.blender.takes.make import redo_take

        return (yield from redo_take(require_performer(context), context.scene, _take(context, self.take)))


class PERSONAE_OT_play_take(TakeOperator, LongOperator):
    """Make the take the character's active action. Another character's take is first keyed anew for this one"""

    bl_idname = "personae.play_take"
    bl_label = "Play Take"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[list[str]]:
        from ...addon.blender.takes.make import play_take

        return (yield from play_take(require_performer(context), context.scene, _take(context, self.take)))


class PERSONAE_OT_take_as_step(TakeOperator, StepOperator):
    """Add a step to the character's tree that plays the take as a clip"""

    bl_idname = "personae.take_as_step"
    bl_label = "Add as Step"

    @classmethod
    def require(cls, context: Context) -> None:
        StepOperator.require(context)
        super().require(context)

    def run(self, context: Context) -> None:
        from ...addon.blender.trees import steps

        take = _take(context, self.take)
        if rig_of(take) is None:
            raise Refusal(f'The rig that "{take.name}" was keyed for is gone. Press Play Take to key it for this one')
        node = steps.add_step(require_performer(context), steps.CLIP)
        node.action, node.source = take, rig_of(take)


class PERSONAE_OT_delete_take(TakeOperator):
    """Delete the take, with its raw samples"""

    bl_idname = "personae.delete_take"
    bl_label = "Delete Take"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        from ...addon.blender.takes.make import delete_take

        self.warn(delete_take(_take(context, self.take)))


def _import_entry(menu: bpy.types.Menu, _context: Context) -> None:
    menu.layout.operator(PERSONAE_OT_import_capture.bl_idname, text="Capture onto Character (.bvh)")


CLASSES = (PERSONAE_OT_import_capture, PERSONAE_FH_capture, PERSONAE_OT_redo_take, PERSONAE_OT_play_take,
           PERSONAE_OT_take_as_step, PERSONAE_OT_delete_take)
MENU_ENTRIES = {bpy.types.TOPBAR_MT_file_import: _import_entry}
