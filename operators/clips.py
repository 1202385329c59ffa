"""Clips as steps, and cycles as actions."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..addon.blender.cast import active_character, require_character
from ..addon.blender.clips.sources import find_clip, keyed_bones
from ..addon.blender.nodes.fields import FRAMES
from ..addon.errors import Refusal
from ..addon.progress import finish
from .base import CharacterOperator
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


class PERSONAE_OT_add_clip(StepOperator):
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

        action, source = find_clip(self.action, self.source)
        node = steps.add_step(require_character(context), steps.CLIP, together=self.together)
        node.action = action
        node.source = source


class PERSONAE_OT_export_cycle(CharacterOperator):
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
            action = cycles.export_clip(rig, scene, *find_clip(self.action, self.source), self.in_place)
        else:
            action = cycles.export_bake(rig, scene, (self.first, self.last), self.in_place)
        self.report({"INFO"}, f'Made the action "{action.name}". Choose it in the Action Editor to play it')


CLASSES = (PERSONAE_OT_add_clip, PERSONAE_OT_export_cycle)
