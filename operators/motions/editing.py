"""Change the phases and moves of the motion that the Motions panel has chosen."""

import bpy
from bpy.props import StringProperty

from ...addon.blender.cast import require_character
from ...addon.errors import Refusal
from ...addon.motion.assemblies import editing
from ...addon.motion.assemblies.assembly import Assembly, Use
from ..base import MovesRow
from .library import OwnMotionOperator, chosen


class EditOperator(OwnMotionOperator):
    """Subclasses write `changed`, and may name another phase or move in `choosing`."""

    def changed(self, context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        raise NotImplementedError

    def choosing(self, _assembly: Assembly, phase: int, move: int) -> tuple[int, int]:
        return phase, move

    def run(self, context: bpy.types.Context) -> None:
        editor = context.scene.personae_motions
        phase, move = editor.place()
        assembly = self.changed(context, editor.assembly(), phase)
        editor.commit(assembly, self.choosing(assembly, phase, move))


class FreeFormOperator(EditOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        editing.require_free_form(chosen(context))


class PERSONAE_OT_mirror_motion(FreeFormOperator):
    """Swap left and right in the whole motion"""

    bl_idname = "personae.mirror_motion"
    bl_label = "Mirror"

    def changed(self, _context: bpy.types.Context, assembly: Assembly, _phase: int) -> Assembly:
        return editing.mirrored(assembly)


class PERSONAE_OT_add_phase(FreeFormOperator):
    """Add a phase after the chosen one. It holds the pose until it is given moves"""

    bl_idname = "personae.add_phase"
    bl_label = "Add Phase"

    def changed(self, _context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        return editing.adding_phase(assembly, phase)

    def choosing(self, _assembly: Assembly, phase: int, _move: int) -> tuple[int, int]:
        return phase + 1, 0


class PERSONAE_OT_remove_phase(FreeFormOperator):
    """Delete the chosen phase"""

    bl_idname = "personae.remove_phase"
    bl_label = "Remove Phase"

    def changed(self, _context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        return editing.removing_phase(assembly, phase)


class PERSONAE_OT_move_phase(MovesRow, FreeFormOperator):
    """Make the chosen phase come earlier or later"""

    bl_idname = "personae.move_phase"
    bl_label = "Move Phase"

    def changed(self, _context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        return editing.swapping_phases(assembly, phase, self.choosing(assembly, phase, 0)[0])

    def choosing(self, _assembly: Assembly, phase: int, move: int) -> tuple[int, int]:
        return phase + self.offset, move


class PERSONAE_OT_add_move(EditOperator):
    """Move this joint in the chosen phase"""

    bl_idname = "personae.add_move"
    bl_label = "Add Move"

    joint: StringProperty(name="Joint", description="The joint to move, such as forearm.R", options={"SKIP_SAVE"})
    use: StringProperty(name="Use", description="In place of a joint, the motion to nest", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        used = context.scene.personae_motions.library().get(properties.use)
        return used.description if used else cls.__doc__ or ""

    def changed(self, context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        from ...addon.motion.anatomy import joints_of

        if not self.use and self.joint not in joints_of(assembly.kind):
            raise Refusal(f'There is no joint "{self.joint}". Choose one of: {", ".join(joints_of(assembly.kind))}')
        move = Use(self.use) if self.use else editing.new_primitive(assembly, phase, self.joint)
        assembly = editing.with_move(assembly, phase, len(assembly.phases[phase].moves), move)
        return editing.charting(assembly, [move], context.scene.personae_motions.library())

    def choosing(self, assembly: Assembly, phase: int, _move: int) -> tuple[int, int]:
        return phase, len(assembly.phases[phase].moves) - 1


class PERSONAE_OT_remove_move(EditOperator):
    """Delete the chosen move"""

    bl_idname = "personae.remove_move"
    bl_label = "Remove Move"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if context.scene.personae_motions.place()[1] < 0:
            raise Refusal("This phase has no moves. Choose another, or add one")

    def changed(self, context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        return editing.with_move(assembly, phase, context.scene.personae_motions.place()[1], None)


class PERSONAE_OT_take_pose(EditOperator):
    """Take this phase from the current pose: the parts that you have posed, from rest or from the shown phase"""

    bl_idname = "personae.take_pose"
    bl_label = "Take From Pose"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        require_character(context)

    def changed(self, context: bpy.types.Context, assembly: Assembly, phase: int) -> Assembly:
        from ...addon.blender.motion_editor import preview as motion_preview

        assembly, groups = motion_preview.take_pose(context.scene, require_character(context), assembly, phase)
        self.report({"INFO"}, f"Took the {', '.join(groups)}")
        return assembly


CLASSES = (PERSONAE_OT_mirror_motion, PERSONAE_OT_add_phase, PERSONAE_OT_remove_phase, PERSONAE_OT_move_phase,
           PERSONAE_OT_add_move, PERSONAE_OT_remove_move, PERSONAE_OT_take_pose)
