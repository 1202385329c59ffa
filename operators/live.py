import bpy
from bpy.props import IntProperty

from ..addon.blender import loans
from ..addon.blender.live import running
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import GuardedOperator, LongOperator


class PERSONAE_OT_live(GuardedOperator, LongOperator):
    """Let the cast act in the viewport now. Drag a ball or a target, and they react"""

    bl_idname = "personae.live"
    bl_label = "Live"
    bl_options = {"REGISTER"}

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.read.stage import why_nothing_to_bake

        if reason := why_nothing_to_bake(context.scene):
            raise Refusal(reason)

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        yield from running.start(context.scene)
        return []


class LiveOperator(GuardedOperator):
    bl_options: set[str] = set()

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if running.now.session is None:
            raise Refusal("Nothing is running. Press Live")


class PERSONAE_OT_pause_live(LiveOperator):
    """Stop the clock, or let it go on"""

    bl_idname = "personae.pause_live"
    bl_label = "Pause"

    def run(self, context: bpy.types.Context) -> None:
        running.pause(not running.now.paused)


class PERSONAE_OT_step_live(LiveOperator):
    """Pause, and act one frame on"""

    bl_idname = "personae.step_live"
    bl_label = "Next Frame"

    frames: IntProperty(name="Frames", description="How many frames to act", default=1, min=1, soft_max=1000,
                        options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        running.pause(True)
        for _ in range(self.frames):
            running.advance()
        context.view_layer.update()


class PERSONAE_OT_keep_live(LiveOperator, LongOperator):
    """Make this run the bake, and key what you dragged. The scene grows to hold a long run"""

    bl_idname = "personae.keep_live"
    bl_label = "Keep"
    bl_options = {"UNDO"}
    needs_true_poses = False

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        warnings = yield from running.keep()
        self.report({"INFO"}, f"Baked to frame {context.scene.frame_end}")
        return warnings


class PERSONAE_OT_discard_live(LiveOperator):
    """End this run, and put everything back as it was"""

    bl_idname = "personae.discard_live"
    bl_label = "Discard"
    bl_options = {"UNDO"}  # the drags before it were undo steps, and hold the run's poses

    def run(self, context: bpy.types.Context) -> None:
        running.discard()


def unregister() -> None:
    running.discard()


CLASSES = (PERSONAE_OT_live, PERSONAE_OT_pause_live, PERSONAE_OT_step_live, PERSONAE_OT_keep_live,
           PERSONAE_OT_discard_live)
HANDLERS = loans.HANDLERS
