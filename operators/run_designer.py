import bpy
from bpy.props import BoolProperty

from ..addon.blender.cast import require_character
from ..addon.blender.guards import check_unlinked
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import GuardedOperator, LongOperator, Operator


class PERSONAE_OT_reset_run(Operator):
    """Put every slider back to the paper's jog"""

    bl_idname = "personae.reset_run"
    bl_label = "Reset to Jog"

    def run(self, context: bpy.types.Context) -> None:
        context.scene.personae_run.reset()


class DesignOperator(GuardedOperator, LongOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        rig = require_character(context)
        if rig.personae.rig.kind != "human":
            raise Refusal(f'"{rig.name}" does not run on two legs. Select a person')
        check_unlinked(rig)


class PERSONAE_OT_bake_run_cycle(DesignOperator):
    """Make this run a looping action for the active character, and bake it over the scene's frames"""

    bl_idname = "personae.bake_run_cycle"
    bl_label = "Bake Cycle"
    bl_options = {"REGISTER", "UNDO"}  # In Place is set in the redo panel

    in_place: BoolProperty(
        name="In Place", description="Stay on the spot. Turned off, the cycle keeps its root motion", default=True)

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.clips.cycles import bake_design

        rig, scene = require_character(context), context.scene
        action = yield from bake_design(rig, scene, scene.personae_run.design(), self.in_place)
        self.report({"INFO"}, f'Baked "{rig.name}". One stride of it is the action "{action.name}"')
        return []


class PERSONAE_OT_use_run_style(DesignOperator):
    """Make this the way the active character runs, at any speed and through turns, from the next Bake on"""

    bl_idname = "personae.use_run_style"
    bl_label = "Use as Run"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.clips.cycles import run_as_designed

        rig, scene = require_character(context), context.scene
        action = yield from run_as_designed(rig, scene, scene.personae_run.design())
        self.report({"INFO"}, f'"{rig.name}" now runs as in "{action.name}". Press Bake')
        return []


CLASSES = (PERSONAE_OT_reset_run, PERSONAE_OT_bake_run_cycle, PERSONAE_OT_use_run_style)
