"""Calibrating and assigning sensors, which both need a performer."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, StringProperty

from ...addon.blender.cast import active_character
from ...addon.blender.recording import connection
from ...addon.errors import Refusal
from ..base import GuardedOperator
from .connect import keep_connected, require_idle

if TYPE_CHECKING:
    from ...addon.blender.recording.studio import Studio, Task


class TaskOperator(GuardedOperator):
    """Clicked, it starts a task and returns. From a script it runs to its end."""

    bl_options = {"UNDO"}

    @classmethod
    def require(cls, _context: bpy.types.Context) -> None:
        require_idle()

    def task(self, context: bpy.types.Context, studio: "Studio") -> "Task":
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        studio = require_idle()
        studio.task = self.task(context, studio)
        for note in studio.finish_task():
            self.report({"INFO"}, note)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        studio = require_idle()
        try:
            studio.task = self.task(context, studio)
        except Refusal as refusal:
            return self.refuse(refusal)
        connection.messages.clear()
        keep_connected(context)
        return {"CANCELLED"}  # the undo step comes when the task ends


def _meant(context: bpy.types.Context, studio: "Studio") -> str:
    """The active character if it is connected, or else the first that is."""
    active, characters = active_character(context), list(studio.session.feeds)
    return next((each for each in characters if studio.rig(each) == active), characters[0])


class PERSONAE_OT_calibrate(TaskOperator):
    """After the countdown, hold the calibration pose for a second. Do it again whenever a sensor has slipped"""

    bl_idname = "personae.calibrate"
    bl_label = "Calibrate"

    facing: BoolProperty(
        name="Facing", options={"SKIP_SAVE"},
        description="Take the second pose, a ski crouch, which tells sensors without positions where forward is")

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return properties.bl_rna.properties["facing"].description if properties.facing else ""

    def task(self, context: bpy.types.Context, studio: "Studio") -> "Task":
        from ...addon.blender.recording.tasks import calibrate

        return calibrate(studio, [_meant(context, studio)], self.facing)


class PERSONAE_OT_assign_sensor(TaskOperator):
    """After the countdown, shake this part of the body. The sensor that moves most is given to it"""

    bl_idname = "personae.assign_sensor"
    bl_label = "Assign by Moving"

    joint: StringProperty(name="Joint", description="The joint of the segment that wears it, such as forearm.L")

    def task(self, context: bpy.types.Context, studio: "Studio") -> "Task":
        from ...addon.blender.recording.tasks import assign
        from ...addon.capture.converter.wearable import WEARABLE

        if self.joint not in WEARABLE:
            raise Refusal(f'No sensor can be worn on "{self.joint}". Choose one of {", ".join(WEARABLE)}')
        return assign(studio, _meant(context, studio), self.joint)


CLASSES = (PERSONAE_OT_calibrate, PERSONAE_OT_assign_sensor)
