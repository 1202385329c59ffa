"""Operators that open the file browser."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty

from .base import Operator


class FileOperator(Operator):
    filepath: StringProperty(name="File Path", description="The file to read", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def suggestion(self, context: bpy.types.Context) -> str:
        """Where the browser opens."""
        return self.filepath

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.filepath = self.suggestion(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))


class SaveOperator(FileOperator):
    """It changes nothing in the .blend, so it is no undo step."""

    bl_options: set[str] = set()
    suffix = ".json"

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def write(self, context: bpy.types.Context, path: Path) -> None:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        self.check(context)
        self.write(context, self.path())
        self.report({"INFO"}, f'Saved "{self.path().name}"')

    def check(self, _context: bpy.types.Context) -> bool:
        """Complete the name while the browser is open, so that it can warn of overwriting."""
        typed = self.filepath
        if bpy.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, self.suffix)
        return self.filepath != typed
