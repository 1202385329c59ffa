"""The Motions panel: the library, and an editor for the file's own motions."""

import bpy

from ..addon.blender.motion_editor.fields import slider_name
from ..addon.blender.motion_editor.words import joint_label
from ..addon.blender.nodes.fields import labelled
from ..addon.blender.properties.motion_editor import need_name
from ..addon.motion import parts
from ..addon.motion.assemblies.assembly import Primitive, Use
from .base import SidebarPanel, fault, paragraph
from .columns import draw_columns, headed_column

MOST_ROWS = 9  # a longer list folds into a menu


class PERSONAE_PT_motions(SidebarPanel):
    bl_label = "Motions"
    bl_description = "Look through the motions, and make your own"
    bl_parent_id = "PERSONAE_PT_library"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, editor = self.layout, context.scene.personae_motions
        row = layout.row(align=True)
        row.prop(editor, "motion", text="")
        row.operator("personae.delete_motion", text="", icon="X")
        row.menu("PERSONAE_MT_share_motion", text="", icon="DOWNARROW_HLT")
        paragraph(layout, context, editor.assembly().description)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("personae.duplicate_motion", text="Duplicate…", icon="DUPLICATE")
        row.operator("personae.mirror_motion", icon="MOD_MIRROR")
        row = column.row(align=True)
        row.operator("personae.play_motion", icon="PLAY")
        row.operator("personae.bake_motion")
        if editor.problem:
            fault(layout, context, editor.problem)


class MotionSubpanel(SidebarPanel):
    bl_parent_id = "PERSONAE_PT_motions"


class PERSONAE_PT_motion_phases(MotionSubpanel):
    bl_label = "Phases"
    bl_description = "The poses that the motion passes through, and the moves that make each"

    def draw(self, context: bpy.types.Context) -> None:
        layout, editor = self.layout, context.scene.personae_motions
        assembly, (phase, move) = editor.assembly(), editor.place()
        _say_read_only(layout, editor)
        buttons = _draw_list(layout, editor, "phase", len(assembly.phases))
        buttons.operator("personae.add_phase", text="", icon="ADD")
        buttons.operator("personae.remove_phase", text="", icon="REMOVE")
        row = _editable(layout, editor).row(align=True)
        if assembly.is_free_form:
            row.prop(editor, "phase_name", text="")
        else:
            row.label(text=assembly.phases[phase].name, translate=False)
        row.prop(editor, "phase_seconds", text="")
        row.operator("personae.move_phase", text="", icon="TRIA_UP").direction = "up"
        row.operator("personae.move_phase", text="", icon="TRIA_DOWN").direction = "down"
        column = layout.column(align=True)
        column.operator("personae.show_phase", icon="HIDE_OFF", depress=bool(editor.shown_on))
        column.operator("personae.take_pose", icon="POSE_HLT")

        layout.label(text="Moves" if move >= 0 else "No moves: it holds the pose")
        buttons = _draw_list(layout, editor, "move", len(assembly.phases[phase].moves))
        _editable(buttons, editor).menu("PERSONAE_MT_add_move", text="", icon="ADD")
        buttons.operator("personae.remove_move", text="", icon="REMOVE")
        fields = _editable(layout, editor)
        if primitive := editor.part(Primitive):
            _draw_primitive(fields, editor, primitive, assembly.kind)
        elif editor.part(Use):
            fields.row(align=True).prop(editor, "use_side", expand=True)
            fields.prop(editor, "use_speed", text="Speed")
            fields.prop(editor, "use_size", text="Size")


class PERSONAE_PT_motion_chart(MotionSubpanel):
    bl_label = "Body Parts"
    bl_description = "What the motion needs. Two run side by side unless both find one part essential"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.motion.catalog import BUILT_IN, catalog

        layout, editor = self.layout, context.scene.personae_motions
        _say_read_only(layout, editor)
        assembly, column = editor.assembly(), layout.column(align=True)
        heading = column.split(factor=0.27, align=True)
        heading.label()
        words = heading.row(align=True)
        for need in ("Essential", "Optional", "Unused"):
            words.label(text=need)
        rows = _editable(column, editor)
        for part, label in parts.PARTS.items():
            if part != "tail" or assembly.kind == "dog":
                row = rows.split(factor=0.27, align=True)
                row.label(text=label.title())
                cells = row.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
                for need in ("essential", "optional", "unused"):
                    is_set = assembly.parts.get(part, "unused") == need
                    cells.prop_enum(editor, need_name(part), need, text="●" if is_set else " ")
        others = [BUILT_IN["walk"], *(each for each in catalog(editor.library()).values() if each.name not in BUILT_IN)]
        clashes = [each.label for each in others if not parts.combine(assembly.parts, each.parts)]
        fits = [each.label for each in others if each.label not in clashes]
        if len(fits) < len(clashes):
            paragraph(layout, context, f"Combines with {', '.join(fits) or 'nothing'}")
        else:
            paragraph(layout, context, "Combines with all" + f" but {', '.join(clashes)}" * bool(clashes))


class PERSONAE_PT_motion_settings(MotionSubpanel):
    bl_label = "Name and Timing"
    bl_description = "What the motion is called, and whether it plays once, repeats or is held"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        editor = context.scene.personae_motions
        _say_read_only(self.layout, editor)
        assembly, layout = editor.assembly(), _editable(self.layout, editor)
        for name, label in (("label", "Name"), ("about", "Tooltip"), ("category", "Menu")):
            layout.prop(editor, name, text=label)
        layout.separator()
        if not assembly.is_free_form:
            paragraph(layout, context, "It deals with the world, which decides how it repeats")
        modes = layout.row(align=True)
        modes.enabled = assembly.is_free_form
        modes.prop(editor, "mode", expand=True)
        if assembly.mode != "once":
            loop = layout.column(align=True)
            loop.enabled = assembly.is_free_form
            loop.prop(editor, "loop_first")
            loop.prop(editor, "loop_last")
            name, label = ("times", "Times") if assembly.mode == "iterated" else ("seconds", "Duration")
            layout.prop(editor, name, text=label)
        layout.prop(editor, "recovery", text="Recovery")


def _say_read_only(layout: bpy.types.UILayout, editor: bpy.types.PropertyGroup) -> None:
    if editor.why_read_only():
        layout.label(text="Duplicate it to edit it", icon="LOCKED")


def _editable(layout: bpy.types.UILayout, editor: bpy.types.PropertyGroup) -> bpy.types.UILayout:
    column = layout.column(align=True)
    column.enabled = not editor.why_read_only()
    return column


def _draw_list(layout: bpy.types.UILayout, editor: bpy.types.PropertyGroup, name: str, rows: int) -> bpy.types.UILayout:
    """Returns the place for its buttons."""
    row = layout.row()
    items = row.column(align=True)
    if rows > MOST_ROWS:
        items.prop(editor, name, text="")
    elif rows:
        items.prop(editor, name, expand=True)
    else:
        items.label()
    return row.column(align=True) if 1 < rows <= MOST_ROWS else row.row(align=True)


def _draw_primitive(layout: bpy.types.UILayout, editor: bpy.types.PropertyGroup, move: Primitive, kind: str) -> None:
    from ..addon.motion.anatomy import axes_of, limits, takes_landmark

    if not move.release:
        if takes_landmark(move.joint, kind):
            layout.prop(editor, "at", text="")
            layout.separator()
        for axis in axes_of(move.joint, kind, bool(move.at)):
            if any(limits(move.joint, axis, kind)):
                row = layout.row(align=True)
                row.prop(editor, f"has_{axis}", text="")
                slider = row.row(align=True)
                slider.active = axis in move.goal
                slider.prop(editor, slider_name(move.joint, axis, kind), slider=True)
        for name in ("palm", "fingers") if move.at else ():
            labelled(layout, name.title(), 0.27).prop(editor, name, text="")
    layout.prop(editor, "release", text="Release")


class PERSONAE_MT_add_move(bpy.types.Menu):
    """Move another joint in this phase, or nest another motion in it"""

    bl_label = "Add Move"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.motion.anatomy import joints_of
        from ..addon.motion.assemblies.from_pose import group_of

        groups: dict[str, list[str]] = {}
        for joint in joints_of(context.scene.personae_motions.assembly().kind):
            group = group_of(joint)
            heading = group.title() if group.startswith(("legs", "left", "right")) else "Trunk and Head"
            groups.setdefault(heading, []).append(joint)
        row = self.layout.row()
        for heading, joints in groups.items():
            column = headed_column(row, heading)
            for joint in joints:
                column.operator("personae.add_move", text=joint_label(joint)).joint = joint
        headed_column(row, "Nested").menu("PERSONAE_MT_nest_motion")


class PERSONAE_MT_nest_motion(bpy.types.Menu):
    """Use a hand shape or a whole motion in this phase"""

    bl_label = "Motion"

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.motion.catalog import entry_of

        editor = context.scene.personae_motions
        others = [entry_of(each) for each in editor.library().values() if each.name != editor.assembly().name
                  and each.is_free_form]
        for column, motion in draw_columns(self.layout.row(), others):
            column.operator("personae.add_move", text=motion.label, translate=False).use = motion.name


class PERSONAE_MT_share_motion(bpy.types.Menu):
    """Save, export or import a motion"""

    bl_label = "Share"

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.operator("personae.save_motion", icon="FILE_TICK")
        self.layout.operator("personae.export_motion", text="Export Motion…", icon="EXPORT")
        self.layout.operator("personae.import_motion", text="Import Motion…", icon="IMPORT")


CLASSES = (PERSONAE_PT_motions, PERSONAE_PT_motion_phases, PERSONAE_PT_motion_chart, PERSONAE_PT_motion_settings,
           PERSONAE_MT_add_move, PERSONAE_MT_nest_motion, PERSONAE_MT_share_motion)
