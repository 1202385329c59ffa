"""Connecting, recording and stopping. What does the work is imported on first use, to keep registration quick."""

import time
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ..addon.blender.cast import require_character
from ..addon.blender.properties.recording import ALL_SOURCES, FORMAT_VERSION
from ..addon.blender.recording import connection
from ..addon.blender.redraw import redraw
from ..addon.capture.captured import LONGEST_RECORDING
from ..addon.errors import Refusal
from ..addon.progress import Work, finish
from .base import GuardedOperator, LongOperator

if TYPE_CHECKING:
    from ..addon.blender.recording.studio import Studio

REDRAW_EVERY = 0.2  # seconds


def connect(context: bpy.types.Context, source: str = "", address: str = "") -> "Studio":
    from ..addon.blender.recording.inputs import read_inputs
    from ..addon.blender.recording.studio import Studio

    if connection.studio:
        raise Refusal("Sources are connected already. Press Disconnect first")
    studio = Studio(context.scene, read_inputs(context, source, address))
    connection.adopt(studio)
    return studio


def keep_connected(context: bpy.types.Context) -> None:
    settings = context.scene.personae.recording
    settings.follow, settings.version = True, FORMAT_VERSION
    if not bpy.app.background and context.window:
        bpy.ops.personae.poll_sources("INVOKE_DEFAULT")


def require_characters(context: bpy.types.Context) -> None:
    if not all(row.character for row in context.scene.personae.recording.sources):
        require_character(context)


def require_idle() -> "Studio":
    studio = connection.require_studio()
    if studio.recording or studio.task:
        raise Refusal("A recording or a countdown is under way. Press Stop first")
    return studio


class PERSONAE_OT_connect(GuardedOperator):
    """Open the sources, and let the character follow its performer. Nothing is keyed until you record"""

    bl_idname = "personae.connect"
    bl_label = "Connect"
    bl_options = set()

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        require_characters(context)

    def run(self, context: bpy.types.Context) -> None:
        connect(context)
        keep_connected(context)


class PERSONAE_OT_disconnect(GuardedOperator):
    """Close the sources, and give the character its own pose back"""

    bl_idname = "personae.disconnect"
    bl_label = "Disconnect"
    bl_options = set()

    @classmethod
    def require(cls, _context: bpy.types.Context) -> None:
        if connection.require_studio().recording:
            raise Refusal("A recording is under way. Press Stop first")

    def run(self, context: bpy.types.Context) -> None:
        connection.disconnect()
        redraw("VIEW_3D")


class PERSONAE_OT_record(GuardedOperator):
    """Record the performer as a new take, after a countdown. Earlier takes are kept"""

    bl_idname = "personae.record"
    bl_label = "Record"
    bl_options = {"UNDO"}

    source: EnumProperty(
        name="Source", description="The kind of device. Without one, the sources of the Capture panel",
        items=ALL_SOURCES, options={"SKIP_SAVE"})
    address: StringProperty(
        name="Address", options={"SKIP_SAVE"},
        description="host:port for VMC, a pyserial name or URL for a serial source, or for the simulated performer "
                    "the source that it imitates. Part several with commas")
    seconds: FloatProperty(
        name="Seconds", min=0, max=LONGEST_RECORDING, unit="TIME_ABSOLUTE", options={"SKIP_SAVE"},
        description="How long to record, from the first packet. With 0, a script records the scene's length")

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if connection.studio:
            require_idle()
        else:
            require_characters(context)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.frames import frame_rate
        from ..addon.blender.recording.keep import keep_recording
        from ..addon.blender.recording.tasks import record_at_once

        scene, earlier = context.scene, connection.studio
        studio = self._studio(context)
        try:
            if earlier:
                studio.drain()  # what has been waiting is no part of the take
            seconds = self.seconds or max(scene.frame_end - scene.frame_start, 1) / frame_rate(scene)
            studio.task = record_at_once(studio, seconds)
            studio.advance_task()
            studio.finish_task()
            warnings = finish(keep_recording(studio))
        finally:
            studio.end_recording()
            if not earlier:
                connection.disconnect()
        for warning in warnings:
            self.report({"WARNING"}, warning)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ..addon.blender.recording.tasks import start_recording

        if bpy.app.background:
            return self.execute(context)
        try:
            studio = self._studio(context)
        except Refusal as refusal:
            return self.refuse(refusal)
        connection.messages.clear()
        studio.task = start_recording(studio, self.seconds or context.scene.personae.recording.seconds)
        keep_connected(context)
        return {"CANCELLED"}  # so that the take is one undo step, which Stop makes

    def _studio(self, context: bpy.types.Context) -> "Studio":
        if self.address or self.properties.is_property_set("source"):
            return connect(context, self.source, self.address)
        return connection.studio or connect(context)


class PERSONAE_OT_stop_recording(LongOperator, GuardedOperator):
    """End the recording and key it as a new take, or call off a countdown"""

    bl_idname = "personae.stop_recording"
    bl_label = "Stop"
    needs_true_poses = False

    @classmethod
    def require(cls, _context: bpy.types.Context) -> None:
        if not (connection.studio and (connection.studio.recording or connection.studio.task)):
            raise Refusal("Nothing is being recorded. Press Record first")

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.recording.keep import keep_recording

        studio = connection.require_studio()
        studio.cancel_task()
        if not studio.recording:
            return []
        earlier = set(bpy.data.actions.keys())
        warnings = yield from keep_recording(studio)
        studio.scene.personae.recording.follow = False  # so that the take is seen
        made = ", ".join(f'"{action.name}"' for action in bpy.data.actions if action.name not in earlier)
        connection.messages[:] = [f"Recorded {made}. Press Play to see it", *warnings]
        return warnings


class PERSONAE_OT_poll_sources(bpy.types.Operator):
    """Read the connected sources, for as long as they are connected"""

    bl_idname = "personae.poll_sources"
    bl_label = "Capture"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ..addon.blender.recording.studio import TICK

        studio, manager = connection.studio, context.window_manager
        if studio is None or studio.is_polled:
            return {"CANCELLED"}
        self._studio, self._drawn_at, self._saw_escape, studio.is_polled = studio, 0.0, False, True
        studio.on_close.callback(manager.event_timer_remove, manager.event_timer_add(TICK, window=context.window))
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        studio = self._studio
        if connection.studio is studio and event.type == "ESC" and (studio.recording or studio.task):
            # On release, which would otherwise cancel the keying. Not so if the press ended something else.
            if event.value == "RELEASE" and self._saw_escape:
                bpy.ops.personae.stop_recording("INVOKE_DEFAULT", True)
            self._saw_escape = event.value == "PRESS"
            return {"RUNNING_MODAL"}
        if connection.studio is studio and event.type == "TIMER":
            try:
                self._tick(context, studio)
            except Refusal as refusal:
                connection.disconnect(str(refusal))
                self.report({"ERROR"}, str(refusal))
        if connection.studio is not studio or time.monotonic() - self._drawn_at > REDRAW_EVERY:
            self._drawn_at = time.monotonic()
            redraw("VIEW_3D")
        return {"PASS_THROUGH"} if connection.studio is studio else {"CANCELLED", "PASS_THROUGH"}

    def cancel(self, _context: bpy.types.Context) -> None:
        if connection.studio is self._studio:
            connection.disconnect("Closing its window closed the connection")

    def _tick(self, context: bpy.types.Context, studio: "Studio") -> None:
        studio.drain()
        try:
            if notes := studio.advance_task():
                connection.messages[:] = notes
                bpy.ops.ed.undo_push(message="Calibrate Sensors")
        except Refusal as refusal:  # the connection is as good as it was
            connection.messages[:] = [str(refusal)]
            self.report({"WARNING"}, str(refusal))
        studio.show()
        forbidden = not bpy.app.online_access and any(device.is_remote for device in studio.session.devices)
        if recording := studio.recording:
            paused = studio.playing and not context.screen.is_animation_playing
            if recording.is_over(studio.now) or studio.session.is_lost or paused or forbidden:
                bpy.ops.personae.stop_recording("INVOKE_DEFAULT", True)
        elif forbidden:
            raise Refusal("Online access was turned off, which closed the connection. Allow it, or use 127.0.0.1")
        elif studio.session.is_lost:
            connection.disconnect(studio.problems()[0])


CLASSES = (PERSONAE_OT_connect, PERSONAE_OT_disconnect, PERSONAE_OT_record, PERSONAE_OT_stop_recording,
           PERSONAE_OT_poll_sources)
HANDLERS, unregister = connection.HANDLERS, connection.disconnect
