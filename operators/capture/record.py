"""Recording and stopping."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ...addon.blender.properties.recording import ALL_SOURCES
from ...addon.blender.recording import connection
from ...addon.capture.captured import LONGEST_RECORDING
from ...addon.errors import Refusal
from ...addon.progress import Work, finish
from ..base import GuardedOperator, LongOperator
from .connect import check_characters, connect, keep_connected, require_idle

if TYPE_CHECKING:
    from ...addon.blender.recording.studio import Studio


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
            check_characters(context)

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.frames import frame_rate
        from ...addon.blender.recording.keep import keep_recording
        from ...addon.blender.recording.tasks import record_at_once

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
        self.warn(warnings)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        from ...addon.blender.recording.tasks import start_recording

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
        from ...addon.blender.recording.keep import keep_recording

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


CLASSES = (PERSONAE_OT_record, PERSONAE_OT_stop_recording)
