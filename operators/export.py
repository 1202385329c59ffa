import os
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..addon.blender.cast import armature_of
from ..addon.blender.wording import counted
from ..addon.errors import Refusal
from .base import Operator


class PERSONAE_OT_export(Operator):
    """Write characters, their meshes and their animation over the scene's frame range to a glTF or FBX file"""

    bl_idname = "personae.export"
    bl_label = "Export"
    bl_options: set[str] = set()
    needs_true_poses = True

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
    file_format: EnumProperty(
        name="Format", description="The kind of file. Typing its extension chooses it too", items=(
            ("GLB", "glTF Binary (.glb)", "One file, for game engines and the web"),
            ("GLTF", "glTF Separate (.gltf)", "A text file, with data and textures beside it"),
            ("FBX", "FBX (.fbx)", "One file, for game engines and other 3D programs")))
    only_selected: BoolProperty(name="Selected Only", description="Export the selected characters, not all of them")
    deform_only: BoolProperty(
        name="Deform Bones Only", description="Leave out control bones, for a smaller skeleton in a game engine")
    named_format: StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # as the browser last showed it

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        from ..addon.blender.export import exportable

        cls.poll_message_set("The scene has no characters")
        return bool(exportable(context.scene))

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if not self.filepath:
            self.filepath = str(Path(bpy.data.filepath or "untitled").with_suffix(f".{self.file_format.lower()}"))
        self.named_format = self.file_format
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: bpy.types.Context) -> bool:
        """Keeps the browser's format and extension alike, following whichever was changed."""
        from ..addon.blender.export import EXPORTERS

        before, path = (self.filepath, self.file_format), Path(self.filepath)
        if path.suffix.lower() in EXPORTERS and self.file_format != self.named_format:
            self.filepath = str(path.with_suffix(f".{self.file_format.lower()}"))
        elif path.name and not os.path.isdir(path):
            self.filepath = str(self._with_extension(path))
            self.file_format = Path(self.filepath).suffix[1:].upper()
        self.named_format = self.file_format
        return before != (self.filepath, self.file_format)

    def _with_extension(self, path: Path) -> Path:
        from ..addon.blender.export import EXPORTERS

        known = path.suffix.lower() in EXPORTERS or os.path.isdir(path)
        return path if known else path.with_name(f"{path.name}.{self.file_format.lower()}")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.export import export, exportable

        rigs = exportable(context.scene)
        if self.only_selected:
            selected = {armature_of(obj) for obj in context.view_layer.objects.selected}
            rigs = [rig for rig in rigs if rig in selected]
        if not rigs:
            raise Refusal("No character is selected. Select one, or turn off Selected Only")
        if not self.filepath:
            raise Refusal("Export has no file to write. Give a name that ends in .glb, .gltf or .fbx")
        path = self._with_extension(Path(bpy.path.abspath(self.filepath)).absolute())
        notes = export(context, rigs, path, self.deform_only)
        self.report({"INFO"}, f"Exported {counted(len(rigs), 'character')} to {path.name}")
        self.warn(notes)


CLASSES = (PERSONAE_OT_export,)
