"""Save and load a mapping."""

from pathlib import Path

import bpy
from bpy.props import StringProperty

from ..addon.blender.wording import some_of
from .base import SavesJson
from .rig import RigOperator


class MappingFileOperator(RigOperator):
    filepath: StringProperty(name="File Path", description="The mapping's JSON file", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def browse(self, context: bpy.types.Context, filename: str) -> set[str]:
        from ..addon.blender.rigs.presets import user_folder

        self.filepath = str(user_folder(create=True) / filename) + ("" if filename else "/")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))


class SaveMapping(SavesJson, MappingFileOperator):
    """Save which bone is which joint. Mappings in the folder that opens are used to recognise later rigs"""

    bl_idname = "personae.save_mapping"
    bl_label = "Save Mapping"
    bl_options = set()

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self.browse(context, f"{bpy.path.clean_name(self.rig(context).name)}.json")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.presets import save_mapping

        self.check(context)
        save_mapping(self.rig(context), self.path())
        self.report({"INFO"}, f'Saved "{self.path().name}"')


class LoadMapping(MappingFileOperator):
    """Replace the mapping with one from a file"""

    bl_idname = "personae.load_mapping"
    bl_label = "Load Mapping"
    bl_options = {"UNDO"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self.browse(context, "")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.rigs.presets import load_mapping

        rig = self.rig(context)
        if absent := load_mapping(rig, self.path()):
            self.report({"WARNING"}, f'"{rig.name}" lacks the file\'s bones for {some_of(absent, 6)}')


CLASSES = (SaveMapping, LoadMapping)
