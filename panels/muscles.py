"""The Muscles panel."""


import bpy

from ..addon.blender.cast import active_rig, require_rig
from ..addon.muscle.tissue import Tissue
from .base import SidebarPanel, main_row, paragraph


class PERSONAE_MT_muscles(bpy.types.Menu):
    bl_label = "Sets"
    bl_description = "Smaller sets, files and single muscles"

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("personae.add_muscles", text="Add Arms").preset = "arms"
        layout.operator("personae.add_muscles", text="Add Legs").preset = "legs"
        layout.operator("personae.add_muscle", text="Add Between Bones…")
        layout.separator()
        layout.operator("personae.load_muscles", text="Load Muscles…", icon="IMPORT")
        layout.operator("personae.save_muscles", text="Save Muscles…", icon="EXPORT")
        layout.separator()
        layout.operator("personae.remove_muscles", icon="X")


class PERSONAE_PT_muscles(SidebarPanel):
    bl_label = "Muscles"
    bl_description = "Make the skin bulge and jiggle"
    bl_order = 80
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.layout, active_rig(context)
        if rig is None:
            paragraph(layout, context, "Select a character, or any armature, to give it muscles")
            return
        settings, row = rig.personae.muscles, layout.row(align=True)
        row.operator("personae.add_muscles", icon="ADD")
        row.menu("PERSONAE_MT_muscles", text="", icon="DOWNARROW_HLT")
        row = main_row(layout)
        row.operator("personae.bake_muscles", icon="SHAPEKEY_DATA")
        row.operator("personae.clear_muscle_bake", text="", icon="X")
        if not settings.muscles:
            paragraph(layout, context, "Press Add Muscles, and then Bake Muscles once the character is animated")
            return
        for number, line in enumerate(settings.summary.splitlines()):
            paragraph(layout, context, line, "ERROR" if number else "NONE")
        layout.prop(settings, "show_anatomy", icon="XRAY")
        layout.prop(settings, "tissue")
        _sliders(layout, settings)
        column = layout.column(align=True)
        column.prop(settings, "use_drivers")
        column.prop(settings, "with_bake")


class MusclesPart(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_muscles"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        rig = active_rig(context)
        return rig is not None and bool(rig.personae.muscles.muscles)


class PERSONAE_PT_each_muscle(MusclesPart):
    bl_label = "Each Muscle"
    bl_description = "Add, remove and adjust single muscles"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import handles

        layout, rig = self.layout, require_rig(context)
        settings, row = rig.personae.muscles, layout.row()
        row.template_list("UI_UL_list", "muscles", settings, "muscles", settings, "active", rows=4)
        column = row.column(align=True)
        column.operator("personae.add_muscle", text="", icon="ADD")
        column.operator("personae.remove_muscle", text="", icon="REMOVE")
        column.operator("personae.mirror_muscle", text="", icon="MOD_MIRROR")
        if settings.active < len(settings.muscles):
            _sliders(layout, settings.muscles[settings.active])
        editing = bool(handles.handles_of(rig))
        layout.operator("personae.edit_muscle_points", text="Done" if editing else "Edit Points", depress=editing,
                        icon="CHECKMARK" if editing else "EMPTY_AXIS")


class PERSONAE_PT_action_line(MusclesPart):
    bl_label = "Action Line"
    bl_description = "The bones that the chosen muscle holds on to, and its belly's shape"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender.muscles import handles

        layout, rig = self.layout, require_rig(context)
        settings = rig.personae.muscles
        if settings.active >= len(settings.muscles):
            paragraph(layout, context, "Choose a muscle under Each Muscle")
            return
        bellies = settings.muscles[settings.active].bellies
        if len(bellies) > 1:
            layout.prop(settings, "belly", text=f"Belly, of {len(bellies)}")
        belly, column = bellies[min(settings.belly, len(bellies)) - 1], layout.column(align=True)
        column.enabled = not handles.handles_of(rig)
        if not column.enabled:
            paragraph(layout, context, "Press Done, under Each Muscle, to choose other bones")
        last = len(belly.line) - 1
        for index, point in enumerate((*belly.line, belly.bed)):
            split = column.split(factor=0.3, align=True)
            split.label(text={0: "Origin", last: "Insertion", last + 1: "Bed"}.get(index, f"Point {index}"))
            row = split.row(align=True)
            row.prop_search(point, "bone", rig.data, "bones", text="")
            if 0 < index < last:
                row.operator("personae.remove_muscle_point", text="", icon="REMOVE").index = index
        layout.operator("personae.add_muscle_point", icon="ADD")
        column = layout.column(align=True)
        for name in ("origin_tendon", "insertion_tendon", "width", "thickness"):
            column.prop(belly, name)
        layout.operator("personae.resample_muscle", icon="MESH_UVSPHERE")


class PERSONAE_PT_muscle_simulation(MusclesPart):
    bl_label = "Simulation"
    bl_description = "How the flesh springs and settles"

    def draw(self, context: bpy.types.Context) -> None:
        for names in (Tissue._fields, ("slices", "points")):
            column = self.layout.column(align=True)
            for name in names:
                column.prop(require_rig(context).personae.muscles, name)


def _sliders(layout: bpy.types.UILayout, owner: bpy.types.PropertyGroup) -> None:
    column = layout.column(align=True)
    column.use_property_split = column.use_property_decorate = True
    for name in ("bulk", "tone", "tension"):
        column.prop(owner, name)


CLASSES = (PERSONAE_MT_muscles, PERSONAE_PT_muscles, PERSONAE_PT_each_muscle, PERSONAE_PT_action_line,
           PERSONAE_PT_muscle_simulation)
