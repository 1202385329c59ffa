"""Make Character, and the correcting of its mapping."""

import bpy
from bpy.props import StringProperty

from ..addon.blender.cast import armature_of
from ..addon.body.rig.mapping import missing, slots_of
from ..addon.errors import Refusal
from .base import Operator


class RigOperator(Operator):
    """Acts on the active armature, or on the one that moves the active mesh."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an armature, or a mesh that one moves")
        return armature_of(context.view_layer.objects.active) is not None

    @staticmethod
    def rig(context: bpy.types.Context) -> bpy.types.Object:
        return armature_of(context.view_layer.objects.active)


class MakeCharacter(RigOperator):
    """Recognise the active armature's bones, so that Personae can animate it. The rig is not altered"""

    bl_idname = "personae.make_character"
    bl_label = "Make Character"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.misplaced import import_warning
        from ..addon.blender.rigs.read import stored_mapping
        from ..addon.blender.rigs.rigs import make_character
        from ..addon.blender.rigs.tied import why_tied

        rig = self.rig(context)
        make_character(rig)
        self.report({"INFO"}, f'"{rig.name}" is a character, with {len(stored_mapping(rig))} bones mapped')
        for warning in filter(None, (import_warning(rig), why_tied(rig))):
            self.report({"WARNING"}, warning)


class SetActionAside(RigOperator):
    """Stop playing the action that keys this object's place, so that it stays where you put it. The action is kept"""

    bl_idname = "personae.set_action_aside"
    bl_label = "Set Action Aside"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.tied import set_aside

        action = set_aside(self.rig(context))
        self.report({"INFO"}, f'"{action.name}" is kept in the file. A Clip step can play it')


class RecogniseBones(RigOperator):
    """Fill in every joint that can be recognised, replacing the present mapping"""

    bl_idname = "personae.recognise_bones"
    bl_label = "Recognise Bones"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.read import read_bones, store_mapping
        from ..addon.blender.rigs.rigs import guess_mapping

        rig = self.rig(context)
        mapping, source, skeleton = guess_mapping(read_bones(rig))
        if not mapping:
            raise Refusal(f'No bone of "{rig.name}" was recognised. Choose its bones by hand')
        store_mapping(rig, mapping, source, skeleton)
        if absent := missing(mapping, skeleton):
            self.report({"WARNING"}, f'In "{rig.name}" no bone was found for {", ".join(absent)}. Choose them by hand')


class PickBone(RigOperator):
    """Map this joint to the active bone"""

    bl_idname = "personae.pick_bone"
    bl_label = "Use Active Bone"
    bl_options = {"UNDO", "INTERNAL"}

    joint: StringProperty(name="Joint", description="The joint or control to map, such as thigh.L")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a bone in Pose or Edit mode")
        return bool(_active_bone(armature_of(context.view_layer.objects.active)))

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.read import store_mapping, stored_mapping, stored_skeleton

        rig = self.rig(context)
        if self.joint not in slots_of(stored_skeleton(rig)):
            raise Refusal(f'There is no joint "{self.joint}". Use a name from the Bones panel, such as thigh.L')
        store_mapping(rig, stored_mapping(rig) | {self.joint: _active_bone(rig)}, rig.personae.rig.source)


class RemoveCharacter(RigOperator):
    """Leave this armature out of future bakes. Its keys, tree and mapping are kept"""

    bl_idname = "personae.remove_character"
    bl_label = "Remove From Cast"

    def run(self, context: bpy.types.Context) -> None:
        rig = self.rig(context)
        if rig.library:
            raise Refusal(f'"{rig.name}" is linked from another file. Change it there, or make a library override')
        rig.personae.version = 0


def _active_bone(rig: bpy.types.Object | None) -> str:
    if rig is None or rig.mode == "OBJECT":
        return ""
    bone = rig.data.edit_bones.active if rig.mode == "EDIT" else rig.data.bones.active
    return bone.name if bone else ""


CLASSES = (MakeCharacter, SetActionAside, RecogniseBones, PickBone, RemoveCharacter)
