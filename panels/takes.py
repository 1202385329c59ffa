"""The sub-panels of Capture: sensors, takes and their clean-up."""

import bpy

from ..addon.blender.cast import active_character, require_character
from ..addon.blender.nodes.fields import labelled
from ..addon.blender.takes.label import chosen_take, is_take, rig_of
from ..addon.body.rig.mapping import field_of
from ..addon.capture.captured import PARTS
from ..addon.capture.converter.wearable import WEARABLE, worn_on
from .base import SidebarPanel, fields, paragraph


class CharacterCapturePanel(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_capture"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        rig = active_character(context)
        return rig is not None and rig.personae.rig.kind == "human"


class PERSONAE_MT_layouts(bpy.types.Menu):
    """Say which sensor is worn where, from a preset"""

    bl_label = "Layout"

    def draw(self, _context: bpy.types.Context) -> None:
        from ..addon.blender.takes.settings import all_layouts

        self.layout.operator("personae.set_layout", text="Automatic").preset = ""
        for preset, layout in all_layouts().items():
            self.layout.operator("personae.set_layout", text=layout.name).preset = preset
        self.layout.separator()
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.layout.operator("personae.save_layout", text="Save as Preset…", icon="ADD")


class PERSONAE_PT_sensors(CharacterCapturePanel):
    bl_label = "Sensors"
    bl_description = "Which sensor is worn where"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.layout, require_character(context)
        layout.menu("PERSONAE_MT_layouts", icon="PRESET")
        paragraph(layout, context, "Choose a layout, or type each sensor's id. Left empty, one is chosen to fit")
        column = layout.column(align=True)
        for joint in WEARABLE:
            row = labelled(column, worn_on(joint), 0.6)
            row.prop(rig.personae.capture.sensors, field_of(joint), text="")
            row.operator("personae.assign_sensor", text="", icon="EYEDROPPER").joint = joint


class PERSONAE_PT_calibration(CharacterCapturePanel):
    bl_label = "Calibration"
    bl_description = "The performer's pose and size"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.takes.sensors import calibration_state
        from ..addon.capture.converter.performer import SEGMENT_ENDS

        layout, rig = self.layout, require_character(context)
        settings = rig.personae.capture
        paragraph(layout, context, calibration_state(rig), "INFO")
        layout.row().prop(settings, "pose", expand=True)
        row = layout.row(align=True)
        row.operator("personae.calibrate", text="Calibrate").facing = False
        row.operator("personae.calibrate", text="Set Facing").facing = True
        row.operator("personae.forget_calibration", text="", icon="X")
        paragraph(layout, context, "The performer's size, where you know it:")
        column = fields(layout)
        column.prop(settings, "height")
        lengths = column.column(align=True)
        for segment in SEGMENT_ENDS:
            lengths.prop(settings, segment)
        column.prop(settings, "emitter_height")
        layout.prop(settings, "knows_emitter")
        if settings.knows_emitter:
            layout.row().prop(settings, "emitter", text="")


class PERSONAE_UL_takes(bpy.types.UIList):
    def draw_item(self, context: bpy.types.Context, layout: bpy.types.UILayout, _data: object, take: bpy.types.Action,
                  _icon: int, _owner: object, _property: str) -> None:
        rig = active_character(context)
        playing = rig is not None and rig.animation_data is not None and rig.animation_data.action == take
        icon = "PLAY" if playing else "ACTION" if rig_of(take) == rig else "COMMUNITY"
        layout.prop(take, "name", text="", emboss=False, icon=icon)

    def filter_items(self, _context: bpy.types.Context, data: bpy.types.BlendData, _name: str) -> tuple[list, list]:
        wanted = self.filter_name.lower()
        return [self.bitflag_filter_item * (is_take(each) and wanted in each.name.lower()) for each in data.actions], []


class PERSONAE_PT_takes(CharacterCapturePanel):
    bl_label = "Takes"
    bl_description = "What has been recorded or imported"
    bl_order = 1
    bl_options: set[str] = set()

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.layout, require_character(context)
        layout.operator("personae.import_capture", text="Import BVH…", icon="IMPORT")
        if not any(map(is_take, bpy.data.actions)):
            paragraph(layout, context, "No takes yet. Record one, or drop a BVH file on the viewport")
            return
        layout.template_list("PERSONAE_UL_takes", "", bpy.data, "actions", rig.personae.capture, "take_row", rows=3)
        if chosen_take(rig) is None:
            paragraph(layout, context, "Click a take to play it or add it to the tree")
            return
        row = layout.row(align=True)
        row.operator("personae.play_take", text="Play")
        row.operator("personae.take_as_step")
        row.operator("personae.delete_take", text="", icon="TRASH")


class PERSONAE_PT_recorded_parts(CharacterCapturePanel):
    bl_label = "Body Parts"
    bl_description = "The parts that a take moves"
    bl_order = 4

    def draw(self, context: bpy.types.Context) -> None:
        settings = require_character(context).personae.capture
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for part in sorted(PARTS, key=lambda part: "_" in part):
            grid.prop(settings.parts, part, toggle=True)
        self.layout.prop(settings, "keep_others")


class PERSONAE_PT_cleanup(CharacterCapturePanel):
    bl_label = "Clean-up"
    bl_description = "How samples are made into keys"
    bl_order = 5

    def draw(self, context: bpy.types.Context) -> None:
        settings, column = require_character(context).personae.capture, fields(self.layout)
        for name in ("smoothing", "longest_gap", "thinning", "lock_feet", "joint_limits", "clear_arms"):
            column.prop(settings, name)
        self.layout.operator("personae.redo_take", icon="FILE_REFRESH")


CLASSES = (PERSONAE_MT_layouts, PERSONAE_UL_takes, PERSONAE_PT_takes, PERSONAE_PT_sensors, PERSONAE_PT_calibration,
           PERSONAE_PT_recorded_parts, PERSONAE_PT_cleanup)
