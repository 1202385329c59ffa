import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty

from ..addon.blender import modes
from ..addon.blender.cast import require_character
from ..addon.blender.live import running
from ..addon.blender.modes import check_object_mode
from ..addon.blender.recording import connection
from ..addon.blender.redraw import redraw
from ..addon.errors import Refusal
from ..addon.progress import Work, finish

SLICE = 0.1  # seconds of work between two looks at the keyboard
NAVIGATION = ("MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM")  # events


class Needless(Exception):
    """There is nothing to do, which is no error and no undo step."""


class Operator(bpy.types.Operator):
    """One undo step that reports a Refusal as an error. Subclasses write `run`."""

    bl_options = {"REGISTER", "UNDO"}
    needs_true_poses = False  # Live ends if it goes through, performers let go of their rigs, and Edit mode pauses
    changes_scene = True  # if it is an undo step

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        def whole() -> set[str]:
            with self.ready(context):
                self.run(context)
            return {"FINISHED"}

        return self.attempt(whole)

    @contextmanager
    def ready(self, context: bpy.types.Context) -> Iterator[None]:
        scene, is_undone = context.scene, "UNDO" in type(self).bl_options
        if self.changes_scene and is_undone and (scene.library or scene.override_library):
            raise Refusal(f'Scene "{scene.name}" is linked from another file. Open that file, or work in a local scene')
        with ExitStack() as meanwhile:
            if self.needs_true_poses:
                meanwhile.enter_context(running.set_aside())
                if connection.studio:
                    connection.studio.let_go()
                meanwhile.enter_context(modes.poses_evaluated(context))
            yield
        if is_undone:
            modes.widen_undo_step(context)

    def attempt(self, step: Callable[[], set[str]]) -> set[str]:
        try:
            return step()
        except Refusal as refusal:
            return self.refuse(refusal)
        except Needless as reason:
            self.report({"INFO"}, str(reason))
            return {"CANCELLED"}
        except Exception as error:  # noqa: BLE001
            return self.own_up(error)

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)

    def refuse(self, refusal: Refusal) -> set[str]:
        self.report({"ERROR"}, str(refusal))
        return {"CANCELLED"}

    def own_up(self, error: Exception) -> set[str]:
        """For a fault of ours. It may have left half its work, so it counts as an undo step. Tests raise it again."""
        where = traceback.extract_tb(error.__traceback__)[-1]
        if bpy.app.debug_python:
            traceback.print_exception(error)
        undo = "Undo once to take back what it began, and report" if "UNDO" in type(self).bl_options else "Report"
        self.report({"ERROR"}, f"{self.bl_label} met a fault in Personae ({type(error).__name__}: {error}, in "
                    f"{Path(where.filename).name} line {where.lineno}). {undo} this with the file")
        return {"FINISHED"}


class GuardedOperator(Operator):
    """Disabled, with the reason in its tooltip, while `require` refuses."""

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        try:
            cls.require(context)
        except Refusal as refusal:
            cls.poll_message_set(str(refusal))
            return False
        return True


class LongOperator(Operator):
    """Clicked, it shows its progress and Esc cancels it. From a script it runs to its end."""

    bl_options = {"UNDO"}  # no redo panel, which would do the work again on each change
    needs_true_poses = True

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        raise NotImplementedError

    def conclude(self, context: bpy.types.Context, warnings: list[str]) -> None:
        self.warn(warnings)
        redraw()

    def run(self, context: bpy.types.Context) -> None:
        self.conclude(context, finish(self.work(context)))

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        return self.attempt(lambda: self._begin(context))

    def _begin(self, context: bpy.types.Context) -> set[str]:
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._work = self._whole_work(context)
        next(self._work)
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.progress_begin(0, 100)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _whole_work(self, context: bpy.types.Context) -> Work[None]:
        with self.ready(context):
            work = self.work(context)
            yield 0
            self.conclude(context, (yield from work))

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        """Swallows all other input, since the scene must not change under the work."""
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Cancelled. Nothing was changed")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        result = {"CANCELLED"}
        try:
            result = self.attempt(lambda: self._advance(context))
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        return result

    def cancel(self, context: bpy.types.Context) -> None:
        self._work.close()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        context.workspace.status_text_set(None)

    def _advance(self, context: bpy.types.Context) -> set[str]:
        pause_at = time.monotonic() + SLICE
        try:
            share = next(self._work)
            while time.monotonic() < pause_at:
                share = next(self._work)
        except StopIteration:
            return {"FINISHED"}
        context.window_manager.progress_update(100 * share)
        context.workspace.status_text_set(f"{self.bl_label}: {share:.0%}. Esc cancels")
        return {"RUNNING_MODAL"}


class AskingOperator(LongOperator):
    """Asks before it works. The answer calls `execute`, which could show no progress, so that starts it again."""

    _asking = False

    def start_again(self, **answers: object) -> set[str]:
        again = getattr(bpy.ops.personae, type(self).bl_idname.removeprefix("personae."))
        again("INVOKE_DEFAULT", True, **self.as_keywords() | answers)
        return {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        if not self._asking:
            super().cancel(context)


class ImportOperator(AskingOperator):
    """Works on its `filepath`. Clicked without one, it opens the file browser."""

    wanted = ""  # the kind of file, as a refusal names it

    def path(self) -> Path:
        if not self.filepath:
            raise Refusal(f"No file was chosen. Choose {self.wanted}")
        return Path(bpy.path.abspath(self.filepath))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.filepath or bpy.app.background:
            return super().invoke(context, event)
        self._asking = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.start_again() if self._asking and self.filepath else super().execute(context)


class Confirmed:
    """Blender takes properties only from bases that are no operators."""

    confirmed: BoolProperty(description="Start without the dialog", options={"HIDDEN", "SKIP_SAVE"})


class DialogOperator(Confirmed, AskingOperator):
    """Clicked, it first shows its settings."""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.confirmed or bpy.app.background:
            return super().invoke(context, event)
        self._asking = True
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.start_again(confirmed=True) if self._asking else super().execute(context)


class CharacterOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        require_character(context)


class ObjectModeOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        check_object_mode(context)


class MovesRow:
    """For an operator that moves a row of a list."""

    direction: EnumProperty(
        name="Direction", description="Which way to move it",
        items=(("up", "Up", "Earlier"), ("down", "Down", "Later")))

    @property
    def offset(self) -> int:
        return -1 if self.direction == "up" else 1
