"""Copy, show, bake and share a motion."""

import time
from pathlib import Path

import bpy
from bpy.props import StringProperty

from ...addon.blender.cast import armature_of, is_character, require_character
from ...addon.blender.redraw import redraw
from ...addon.errors import Refusal
from ...addon.motion.assemblies.assembly import Assembly
from ...addon.progress import Work
from ..base import NAVIGATION, CharacterOperator, GuardedOperator, LongOperator, Operator
from ..files import FileOperator, SaveOperator


def chosen(context: bpy.types.Context, name: str = "") -> Assembly:
    """The motion of this name, or else the one in the Motions panel."""
    editor = context.scene.personae_motions
    if name and name not in editor.library():
        raise Refusal(f'There is no motion "{name}". Choose one of: {", ".join(editor.library())}')
    return editor.library()[name] if name else editor.assembly()


class NamesMotion:
    motion: StringProperty(
        name="Motion", description="Without a name, the one in the Motions panel", options={"SKIP_SAVE", "HIDDEN"})


class OwnMotionOperator(GuardedOperator):
    bl_options = {"UNDO"}

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if reason := context.scene.personae_motions.why_read_only():
            raise Refusal(reason)


class PERSONAE_OT_duplicate_motion(NamesMotion, Operator):
    """Make a copy to edit. It is kept in this file, and is at once in Add Step"""

    bl_idname = "personae.duplicate_motion"
    bl_label = "Duplicate Motion"
    bl_options = {"UNDO"}
    bl_property = "label"

    label: StringProperty(name="Name", description="What to call the copy", maxlen=64, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.label = self.label or f"My {chosen(context).label}"
        return context.window_manager.invoke_props_dialog(self, confirm_text="Duplicate")

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender import motions

        original = chosen(context, self.motion)
        copy = motions.duplicate(original, self.label.strip() or f"My {original.label}"[:64])
        context.scene.personae_motions.choose(copy.name)
        redraw()


class PERSONAE_OT_delete_motion(OwnMotionOperator):
    """Remove this motion from the file. A copy in your library folder stays"""

    bl_idname = "personae.delete_motion"
    bl_label = "Delete Motion"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender import motions

        motions.delete(chosen(context))
        context.scene.personae_motions.refresh()


class PERSONAE_OT_show_phase(Operator):
    """Pose the character as the chosen phase leaves it, and follow the sliders. Press again to get its pose back"""

    bl_idname = "personae.show_phase"
    bl_label = "Show Phase"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.motion_editor import preview as motion_preview

        editor = context.scene.personae_motions
        if editor.shown_on:
            motion_preview.end(context.scene)
        else:
            motion_preview.show_phase(context.scene, require_character(context), chosen(context), editor.place()[0])


class PERSONAE_OT_play_motion(CharacterOperator):
    """Play the motion on the character, without keys. Any click or key stops it"""

    bl_idname = "personae.play_motion"
    bl_label = "Play"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        raise Refusal("A motion plays only when its button is pressed. From a script, use Show Phase or Bake Motion")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ...addon.blender.motion_editor import preview as motion_preview

        try:
            self._channels, self._frames = motion_preview.playback(
                context.scene, require_character(context), chosen(context))
        except Refusal as refusal:
            return self.refuse(refusal)
        self._was_shown, self._began = bool(context.scene.personae_motions.shown_on), time.monotonic()
        self._timer = context.window_manager.event_timer_add(1 / motion_preview.FPS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...addon.blender.motion_editor import preview as motion_preview

        if event.type in NAVIGATION:
            return {"PASS_THROUGH"}
        frame = int((time.monotonic() - self._began) * motion_preview.FPS)
        if event.value == "PRESS" or frame >= self._frames:
            self.cancel(context)
            return {"FINISHED"}
        if event.type == "TIMER":
            motion_preview.show(context.scene, require_character(context), self._channels, frame)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        from ...addon.blender.motion_editor import preview as motion_preview

        context.window_manager.event_timer_remove(self._timer)
        if self._was_shown:
            context.scene.personae_motions.refresh()
        else:
            motion_preview.end(context.scene)


class PERSONAE_OT_bake_motion(NamesMotion, LongOperator):
    """Key just this motion on the active armature from the first frame, in place of its last bake. No tree is needed"""

    bl_idname = "personae.bake_motion"
    bl_label = "Bake Motion"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("No armature is active. Select one")
        return armature_of(context.active_object) is not None

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender import motions
        from ...addon.blender.bake import bake
        from ...addon.blender.motion_editor import preview as motion_preview
        from ...addon.blender.rigs.fitting import make_character

        rig, assembly = armature_of(context.active_object), chosen(context, self.motion)
        assert rig is not None
        if assembly.target == "required":
            raise Refusal(f'"{assembly.label}" needs a target. Add it as a step, and press Bake')
        if rig.personae.locked:
            raise Refusal(f'"{rig.name}" is locked. Turn off its Lock')
        motions.check(assembly)
        if not is_character(rig):
            make_character(rig)
        warnings = yield from bake(context.scene, trees={rig: motion_preview.step_of(assembly)})
        motion_preview.end(context.scene)
        return warnings


class PERSONAE_OT_save_motion(NamesMotion, OwnMotionOperator):
    """Save it to your library folder too, so that all your files have it. It replaces one of the same name there"""

    bl_idname = "personae.save_motion"
    bl_label = "Save to Library"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender import motions

        assembly = chosen(context, self.motion)
        path = motions.user_folder(create=True) / f"{assembly.name}.json"
        motions.export_file(assembly, path)
        self.report({"INFO"}, f'Saved "{path}"')


class PERSONAE_OT_export_motion(NamesMotion, SaveOperator):
    """Write it to a file to share, with your own motions that it uses"""

    bl_idname = "personae.export_motion"
    bl_label = "Export Motion"

    def suggestion(self, context: bpy.types.Context) -> str:
        return str(Path(self.filepath).parent / f"{chosen(context).name}.json")

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ...addon.blender import motions

        motions.export_file(chosen(context, self.motion), path)


class PERSONAE_OT_import_motion(FileOperator):
    """Add a motion from a file to this file's own"""

    bl_idname = "personae.import_motion"
    bl_label = "Import Motion"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender import motions

        assembly = motions.import_file(self.path())
        context.scene.personae_motions.choose(assembly.name)
        self.report({"INFO"}, f'Imported "{assembly.label}", a motion for a {assembly.kind}')


CLASSES = (PERSONAE_OT_duplicate_motion, PERSONAE_OT_delete_motion, PERSONAE_OT_show_phase, PERSONAE_OT_play_motion,
           PERSONAE_OT_bake_motion, PERSONAE_OT_save_motion, PERSONAE_OT_export_motion, PERSONAE_OT_import_motion)
