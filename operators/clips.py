"""Clips as steps, and cycles as actions."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..addon.blender.cast import active_character, require_character
from ..addon.blender.clips.sources import guess_source, keyed_bones, source_fault
from ..addon.blender.nodes.fields import FRAMES
from ..addon.errors import Refusal
from ..addon.progress import finish
from .base import GuardedOperator
from .steps import StepOperator

SOURCE = "The armature that the action was made for. Left empty, the one that has its bones"


def _actions(_operator: bpy.types.Operator, _context: bpy.types.Context, _text: str) -> list[str]:
    return [action.name for action in bpy.data.actions if keyed_bones(action)]


def _armatures(_operator: bpy.types.Operator, _context: bpy.types.Context, _text: str) -> list[str]:
    return [obj.name for obj in bpy.data.objects if obj.type == "ARMATURE"]


def _motions(_operator: bpy.types.Operator, context: bpy.types.Context, _text: str) -> list[tuple[str, str]]:
    from ..addon.blender.clips import cycles

    rig = active_character(context)
    return [(each.name, each.description) for each in cycles.cyclable(rig.personae.rig.kind)] if rig else []


def _clip(action_name: str, source_name: str) -> tuple[bpy.types.Action, bpy.types.Object]:
    action = bpy.data.actions.get(action_name)
    if action is None:
        raise Refusal(f'There is no action "{action_name}". Choose one from the list' if action_name else
                      "No action was chosen. Choose one from the list")
    source = bpy.data.objects.get(source_name) if source_name else guess_source(action)
    if source is None:
        raise Refusal(f'There is no armature "{source_name}". Choose one from the list' if source_name else
                      f'No armature has the bones that "{action.name}" moves. Import the rig that it was made for')
    if fault := source_fault(action, source):
        raise Refusal(f'"{action.name}" is no clip. {fault}')
    return action, source


class AddClip(StepOperator):
    """Add a step that plays an action, made for this or any other humanoid rig"""

    bl_idname = "personae.add_clip"
    bl_label = "Add Clip"

    action: StringProperty(name="Action", description="The action to play", search=_actions)
    source: StringProperty(name="Source", description=SOURCE, search=_armatures, options={"SKIP_SAVE"})
    together: BoolProperty(name="Together", description="Run it beside the step before", options={"SKIP_SAVE"})

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if not bpy.data.actions:
            raise Refusal("This file has no actions. Import an animated rig, or key one")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.trees import steps

        action, source = _clip(self.action, self.source)
        node = steps.add_step(require_character(context), steps.CLIP, together=self.together)
        node.action = action
        node.source = source


class ExportCycle(GuardedOperator):
    """Make an action that loops without a seam, for the active character, from a motion, a clip or baked frames"""

    bl_idname = "personae.export_cycle"
    bl_label = "Export Cycle"
    bl_options = {"UNDO"}

    of: EnumProperty(
        name="From", description="What to make a cycle of",
        items=(("motion", "Motion", "A walk, a run or a motion from the library"),
               ("clip", "Clip", "An action made for any humanoid rig"),
               ("bake", "Bake", "Some frames of this character's bake, as for a motion that needs a prop or partner")))
    motion: StringProperty(name="Motion", description="The motion to make a cycle of", default="walk", search=_motions)
    speed: FloatProperty(
        name="Speed", description="How fast a walk or run goes. At zero, its natural speed", unit="VELOCITY", min=0,
        soft_max=1000, max=1e6)
    action: StringProperty(name="Action", description="The action to make a cycle of", search=_actions)
    source: StringProperty(name="Source", description=SOURCE, search=_armatures, options={"SKIP_SAVE"})
    first: IntProperty(name="First Frame", description="The baked frame at which the cycle starts", default=1, **FRAMES)
    last: IntProperty(name="Last Frame", description="The baked frame at which it has come round", default=25, **FRAMES)
    in_place: BoolProperty(
        name="In Place", description="Stay on the spot. Turned off, the cycle keeps its root motion", default=True)

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        require_character(context)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.row().prop(self, "of", expand=True)
        fields = {"motion": ("motion", "speed"), "clip": ("action", "source"), "bake": ("first", "last")}[self.of]
        for field in (*fields, "in_place"):
            layout.prop(self, field)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.clips import cycles

        rig, scene = require_character(context), context.scene
        if self.of == "motion":
            action = finish(cycles.export_motion(rig, scene, self.motion, self.speed, self.in_place))
        elif self.of == "clip":
            action = cycles.export_clip(rig, scene, *_clip(self.action, self.source), self.in_place)
        else:
            action = cycles.export_clip(rig, scene, self._bake(rig), rig, self.in_place, (self.first, self.last))
        self.report({"INFO"}, f'Made the action "{action.name}". Choose it in the Action Editor to play it')

    def _bake(self, rig: bpy.types.Object) -> bpy.types.Action:
        from ..addon.blender.output import output

        if not output.has_bake(rig):
            raise Refusal(f'"{rig.name}" has no bake. Press Bake first')
        first, last = rig.personae.bake.action.frame_range
        if not first <= self.first < self.last <= last:
            raise Refusal(f'"{rig.name}" is baked from frame {first:.0f} to {last:.0f}. '
                          "Choose a first frame and a later last frame among those")
        return rig.personae.bake.action


CLASSES = (AddClip, ExportCycle)
