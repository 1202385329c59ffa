"""Connecting, and reading the sources for as long as they are connected."""

import time
from typing import TYPE_CHECKING

import bpy

from ...addon.blender.cast import require_character
from ...addon.blender.properties.recording import FORMAT_VERSION
from ...addon.blender.recording import connection
from ...addon.blender.redraw import redraw
from ...addon.errors import Refusal
from ..base import GuardedOperator

if TYPE_CHECKING:
    from ...addon.blender.recording.studio import Studio

REDRAW_EVERY = 0.2  # seconds


def connect(context: bpy.types.Context, source: str = "", address: str = "") -> "Studio":
    from ...addon.blender.recording.inputs import read_inputs
    from ...addon.blender.recording.studio import Studio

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


def check_characters(context: bpy.types.Context) -> None:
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
        check_characters(context)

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


class PERSONAE_OT_poll_sources(bpy.types.Operator):
    """Read the connected sources, for as long as they are connected"""

    bl_idname = "personae.poll_sources"
    bl_label = "Capture"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ...addon.blender.recording.studio import TICK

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


CLASSES = (PERSONAE_OT_connect, PERSONAE_OT_disconnect, PERSONAE_OT_poll_sources)
HANDLERS, unregister = connection.HANDLERS, connection.disconnect
