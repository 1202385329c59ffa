"""Who the active character is, what it feels, and the plot of that in the viewport."""

from collections.abc import Sequence
from contextlib import suppress

import bpy

from ..addon.blender.cast import active_character, armature_of, is_character, require_character
from ..addon.blender.frames import frame_shown
from ..addon.blender.nodes.fields import labelled
from ..addon.errors import Refusal
from ..addon.mind.feelings import EMOTIONS, TRAITS, presets
from .base import SidebarPanel, paragraph
from .overlays.chart import draw_chart

GROUP_SPREAD = 0.2


class PERSONAE_MT_personalities(bpy.types.Menu):
    bl_label = "Personality"
    bl_description = "Give the active character a personality"
    for_group = False

    def draw(self, _context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        for number, found in enumerate((presets.shipped(), personality.saved())):
            if number and found:
                self.layout.separator()
            for name, preset in found.items():
                button = self.layout.operator("personae.set_personality", text=preset.label, translate=False)
                button.preset, button.selected, button.spread = name, self.for_group, GROUP_SPREAD * self.for_group


class PERSONAE_MT_group_personalities(bpy.types.Menu):
    bl_label = "Spread over Selected"
    bl_description = "Give all selected characters a personality, each a little differently"
    for_group = True
    draw = PERSONAE_MT_personalities.draw


class PERSONAE_MT_personality_files(bpy.types.Menu):
    bl_label = "Presets"
    bl_description = "Save, share and delete personalities"

    def draw(self, _context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("personae.save_personality", text="Save as Preset…", icon="ADD")
        layout.operator("personae.import_personality", text="Import…", icon="IMPORT")
        layout.operator("personae.export_personality", text="Export…", icon="EXPORT")
        layout.operator("personae.save_casting", text="Save Casting…", icon="COMMUNITY")
        for name, text in personality.saved_texts().items():
            layout.operator("personae.delete_personality", text=f'Delete "{text.name}"', icon="X").preset = name


class PERSONAE_PT_personality(SidebarPanel):
    bl_label = "Personality"
    bl_description = "Its traits, and what it feels"
    bl_parent_id = "PERSONAE_PT_character"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(active_character(context) or context.scene.personae.feelings.castings or _is_group(context))

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.layout, active_character(context)
        _draw_castings(layout, context.scene)
        if _is_group(context):
            layout.menu("PERSONAE_MT_group_personalities", icon="COMMUNITY")
        if rig is None:
            paragraph(layout, context, "Select a character to give it a personality")
            return
        own, column = rig.personae.personality, layout.column(align=True)
        for name in TRAITS:
            column.prop(own, name)
        table = layout.column(align=True)
        _headings(labelled(table, "", 0.36), ("At Start", "At Rest"))
        for name in EMOTIONS:
            row = labelled(table, name.title(), 0.36)
            row.prop(own.start, name, text="")
            row.prop(own.resting, name, text="")
        layout.popover("PERSONAE_PT_matrix", text="Matrix of Traits and Emotions")


class PersonalityPart(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_personality"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_character(context) is not None


class PERSONAE_PT_feelings(PersonalityPart):
    bl_label = "Feelings"
    bl_description = "What it feels on the current frame of the bake, and a plot of that"
    bl_options = set()

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import curves

        layout, scene, rig = self.layout, context.scene, active_character(context)
        if curves.curves_of(rig):
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for name, level in zip(curves.NAMES, curves.sample(rig, [frame_shown(scene)])[0].tolist(), strict=True):
                grid.progress(text=f"{name.split()[0].title()} {level:.2f}", factor=level)
        else:
            paragraph(layout, context, "Press Bake to see what this character feels")
        row = layout.row(align=True)
        row.prop(scene.personae.feelings, "show_plot", icon="GRAPH")
        row.prop(scene.personae.feelings, "plotted", text="")
        row = layout.row(align=True)
        row.operator("personae.save_feelings_plot", text="Save Plot…")
        row.operator("personae.export_feelings", text="Export CSV…")


class PERSONAE_PT_overrides(PersonalityPart):
    bl_label = "Keyed Emotions"
    bl_description = "Set an emotion yourself, by keyframes"

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, context, "Key one to set it yourself, from its first key to its last")
        column = self.layout.column(align=True)
        column.use_property_split = column.use_property_decorate = True
        for name in EMOTIONS:
            column.prop(require_character(context).personae.personality.override, name)


class PERSONAE_PT_matrix(bpy.types.Panel):
    """A popover, since the sidebar is too narrow for five numbers in a row."""

    bl_label = "Matrix"
    bl_description = "How each trait makes each emotion stronger or briefer"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 34

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_character(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        own = require_character(context).personae.personality
        for group, title in ((own.gain, "Stronger"), (own.fading, "Briefer")):
            table = self.layout.column(align=True)
            _headings(labelled(table, title, 0.11), [name.title() for name in TRAITS])
            for name in EMOTIONS:
                labelled(table, name.title(), 0.11).prop(group, name, text="", slider=True)
        self.layout.operator("personae.reset_matrix", icon="LOOP_BACK")


def draw_presets(layout: bpy.types.UILayout, rig: bpy.types.Object) -> None:
    row = layout.row(align=True)
    row.menu("PERSONAE_MT_personalities", text=_preset_label(rig), icon="HEART", translate=False)
    row.menu("PERSONAE_MT_personality_files", text="", icon="DOWNARROW_HLT")


def _is_group(context: bpy.types.Context) -> bool:
    return sum(map(is_character, {armature_of(obj) for obj in context.view_layer.objects.selected})) > 1


def _draw_castings(layout: bpy.types.UILayout, scene: bpy.types.Scene) -> None:
    from ..addon.blender.feelings import personality

    column = layout.column(align=True)
    for casting in scene.personae.feelings.castings:
        row, in_use = column.row(align=True), False
        with suppress(Refusal):  # applying it says what is wrong
            in_use = personality.is_cast(scene, casting.name)
        row.operator("personae.apply_casting", text=casting.name, depress=in_use, translate=False).name = casting.name
        row.operator("personae.delete_casting", text="", icon="X").name = casting.name


def _preset_label(rig: bpy.types.Object) -> str:
    from ..addon.blender.feelings import personality

    with suppress(Refusal):
        preset = personality.find(rig.personae.personality.preset)[1]
        is_same = personality.is_like(preset.temperament, personality.temperament_of(rig))
        return preset.label if is_same else f"{preset.label}, changed"
    return "Custom"


def _headings(row: bpy.types.UILayout, headings: Sequence[str]) -> None:
    for heading in headings:
        row.label(text=heading)


def _draw_plot() -> None:
    context = bpy.context
    if context.scene.personae.feelings.show_plot and context.space_data.overlay.show_overlays:
        from ..addon.blender.feelings import report
        from ..addon.mind.feelings.plot import HEIGHT, WIDTH

        with suppress(Refusal):  # nothing is baked, as the panel says
            draw_chart(context, report.chart(context.scene, active_character(context), True), WIDTH, HEIGHT)


CLASSES = (PERSONAE_MT_personalities, PERSONAE_MT_group_personalities, PERSONAE_MT_personality_files,
           PERSONAE_PT_personality, PERSONAE_PT_feelings, PERSONAE_PT_overrides, PERSONAE_PT_matrix)
OVERLAY = (bpy.types.SpaceView3D, "POST_PIXEL", _draw_plot)
