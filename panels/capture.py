import time
from contextlib import suppress
from typing import TYPE_CHECKING

import blf
import bpy

from ..addon.blender.cast import active_character
from ..addon.blender.recording import connection
from ..addon.capture.devices import SOURCES
from ..addon.capture.devices.serial_port import list_ports
from ..addon.capture.raw import SENSORS
from .base import SidebarPanel, fault, fields, main_row, paragraph

if TYPE_CHECKING:
    from ..addon.blender.recording.studio import Studio

MOST_MESSAGES = 3
PROMPT_SIZE = 34  # points, to be read from across the room


class PERSONAE_MT_ports(bpy.types.Menu):
    bl_label = "Serial Ports"
    bl_description = "The serial ports that are there now"

    def draw(self, context: bpy.types.Context) -> None:
        index, ports = context.scene.personae.recording.sources.index(context.capture_source), list_ports()
        for name, device in ports:
            choice = self.layout.operator("personae.choose_port", text=f"{name}: {device}" if device else name)
            choice.index, choice.port = index, name
        if not ports:
            self.layout.label(text="No port was found. Plug a device in", icon="INFO")


class PERSONAE_PT_capture(SidebarPanel):
    bl_label = "Capture"
    bl_description = "Record a performer, or import a BVH file"
    bl_order = 70
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, studio = self.layout, context.scene.personae.recording, connection.studio
        if studio:
            _draw_health(layout, context, studio)
            row = layout.row(align=True)
            row.operator("personae.disconnect", icon="UNLINKED")
            row.prop(settings, "follow", toggle=True, icon="ARMATURE_DATA")
            layout.operator("personae.calibrate", icon="OUTLINER_OB_ARMATURE")
        else:
            rig = settings.first.character or active_character(context)
            if rig is None or rig.personae.rig.kind != "human":
                paragraph(layout, context, "Select a human character to record onto, or to import a BVH file for")
            for index, source in enumerate(settings.sources):
                _draw_source(layout.box() if settings.more else layout, source, index, bool(settings.more))
            row = layout.row(align=True)
            row.operator("personae.connect", icon="LINKED")
            row.operator("personae.add_source", text="", icon="ADD")

        row, busy = main_row(layout), bool(studio and (studio.recording or studio.task))
        row.alert = bool(studio and studio.recording)
        if busy:
            row.operator("personae.stop_recording", icon="SNAP_FACE")
        else:
            row.operator("personae.record", icon="REC")
        if studio and (prompt := _prompt(studio)):
            paragraph(layout, context, prompt, "TIME")
        for message in connection.messages[:MOST_MESSAGES]:
            paragraph(layout.box(), context, message, "INFO")

        if not busy:
            column = fields(layout)
            column.prop(settings, "countdown")
            column.prop(settings, "in_range")
            if not settings.in_range:
                column.prop(settings, "seconds")
        _draw_orphans(layout, context)


def _draw_source(layout: bpy.types.UILayout, source: bpy.types.PropertyGroup, index: int, several: bool) -> None:
    row = layout.row(align=True)
    row.prop(source, "source", text="")
    if index:
        row.operator("personae.remove_source", text="", icon="X").index = index
    column, device = fields(layout), SOURCES.get(source.source)
    if device is None:
        layout.prop(source, "imitates", text="")
    else:
        row = column.row(align=True)
        row.prop(source, "address", text="Port" if device.is_serial else "Listen On")
        if device.is_serial:
            row.context_pointer_set("capture_source", source)
            row.menu("PERSONAE_MT_ports", text="", icon="DOWNARROW_HLT")
        for setting in device.settings:
            column.prop(source, setting)
    if several or source.character:
        column.prop(source, "character")


def _draw_health(layout: bpy.types.UILayout, context: bpy.types.Context, studio: "Studio") -> None:
    for character, feed in studio.session.feeds.items():
        box, sensors = layout.box(), feed.sensors(studio.now)
        column = box.column(align=True)
        formats = dict.fromkeys(port.format for port in feed.ports)
        column.label(text=f"{character}: {', '.join(formats)}", icon="OUTLINER_OB_ARMATURE")
        if any(port.starting and not port.fault for port in feed.ports):
            column.label(text="Starting up", icon="TIME")
            continue
        parts = f"{sum(sensors.values())} {'sensors' if feed.kind == SENSORS else 'bones'}, " if sensors else ""
        column.label(text=f"{parts}{feed.rate(studio.now):.0f} Hz, {feed.lost} lost")
        if feed.kind == SENSORS and sensors and character not in studio.calibrated:
            column.label(text="Not calibrated since connecting")
        silent = [name for name, live in sensors.items() if not live]
        if silent and len(silent) < len(sensors):
            paragraph(box, context, f"Silent: {', '.join(silent[:16])}", "ERROR")
    for problem in studio.problems()[:MOST_MESSAGES]:
        fault(layout, context, problem)
    for note in studio.session.notes()[:MOST_MESSAGES]:
        paragraph(layout.box(), context, note, "INFO")


def _draw_orphans(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    for path in connection.orphans()[:MOST_MESSAGES]:
        with suppress(OSError):  # another Blender may just have deleted it
            when = time.strftime("%d %b, %H:%M", time.localtime(path.stat().st_mtime))
            box = layout.box()
            paragraph(box, context, f"A recording was cut short on {when}", "ERROR")
            row = box.row(align=True)
            row.operator("personae.recover_take", icon="RECOVER_LAST").journal = path.name
            row.operator("personae.discard_journal", text="", icon="TRASH").journal = path.name


def _prompt(studio: "Studio") -> str:
    if studio.recording:
        minutes, seconds = divmod(int(studio.recording.elapsed(studio.now)), 60)
        return f"Recording {minutes}:{seconds:02}"
    return studio.prompt


def _draw_prompt() -> None:
    if connection.studio and (prompt := _prompt(connection.studio)):
        region = bpy.context.region
        free = region.width - sum(each.width for each in bpy.context.area.regions if each.type == "UI")
        size = PROMPT_SIZE * bpy.context.preferences.system.ui_scale
        blf.size(0, size)
        blf.size(0, size * min(1, max(0.9 * free / blf.dimensions(0, prompt)[0], 0.2)))
        blf.color(0, *((1, 0.3, 0.25, 1) if connection.studio.recording else (1, 1, 1, 1)))
        blf.position(0, (free - blf.dimensions(0, prompt)[0]) / 2, size, 0)
        blf.draw(0, prompt)


CLASSES = (PERSONAE_MT_ports, PERSONAE_PT_capture)
OVERLAY = (bpy.types.SpaceView3D, "POST_PIXEL", _draw_prompt)
