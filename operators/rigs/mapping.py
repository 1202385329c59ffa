"""Correct, save and load a mapping."""

from pathlib import Path

import bpy
from bpy.props import StringProperty

from ...addon.blender.cast import armature_of
from ...addon.blender.wording import some_of
from ...addon.body.rig.mapping import missing, slots_of
from ...addon.errors import Refusal
from ..files import FileOperator, SaveOperator
from .character import RigOperator


def _folder() -> Path:
    from ...addon.blender.rigs.presets import user_folder

    return user_folder(create=True)


class PERSONAE_OT_save_mapping(SaveOperator, RigOperator):
    """Save which bone is which joint. Mappings in the folder that opens are used to recognise later rigs"""

    bl_idname = "personae.save_mapping"
    bl_label = "Save Mapping"

    def suggestion(self, context: bpy.types.Context) -> str:
        return str(_folder() / f"{bpy.path.clean_name(self.rig(context).name)}.json")

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ...addon.blender.rigs.presets import save_mapping

        save_mapping(self.rig(context), path)


class PERSONAE_OT_load_mapping(FileOperator, RigOperator):
    """Replace the mapping with one from a file"""

    bl_idname = "personae.load_mapping"
    bl_label = "Load Mapping"
    bl_options = {"UNDO"}

    def suggestion(self, context: bpy.types.Context) -> str:
        return f"{_folder()}/"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.rigs.presets import load_mapping

        rig = self.rig(context)
        if absent := load_mapping(rig, self.path()):
            self.report({"WARNING"}, f'"{rig.name}" lacks the file\'s bones for {some_of(absent, 6)}')


class PERSONAE_OT_recognise_bones(RigOperator):
    """Fill in every joint that can be recognised, replacing the present mapping"""

    bl_idname = "personae.recognise_bones"
    bl_label = "Recognise Bones"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.rigs.fitting import guess_mapping
        from ...addon.blender.rigs.read import read_bones, store_mapping

        rig = self.rig(context)
        mapping, source, skeleton = guess_mapping(read_bones(rig))
        if not mapping:
            raise Refusal(f'No bone of "{rig.name}" was recognised. Choose its bones by hand')
        store_mapping(rig, mapping, source, skeleton)
        if absent := missing(mapping, skeleton):
            self.report({"WARNING"}, f'In "{rig.name}" no bone was found for {", ".join(absent)}. Choose them by hand')


class PERSONAE_OT_pick_bone(RigOperator):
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
        from ...addon.blender.rigs.read import store_mapping, stored_mapping, stored_skeleton

        rig = self.rig(context)
        if self.joint not in slots_of(stored_skeleton(rig)):
            raise Refusal(f'There is no joint "{self.joint}". Use a name from the Bones panel, such as thigh.L')
        store_mapping(rig, stored_mapping(rig) | {self.joint: _active_bone(rig)}, rig.personae.rig.source)


def _active_bone(rig: bpy.types.Object | None) -> str:
    if rig is None or rig.mode == "OBJECT":
        return ""
    bone = rig.data.edit_bones.active if rig.mode == "EDIT" else rig.data.bones.active
    return bone.name if bone else ""


CLASSES = (PERSONAE_OT_save_mapping, PERSONAE_OT_load_mapping, PERSONAE_OT_recognise_bones, PERSONAE_OT_pick_bone)
