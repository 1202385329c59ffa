"""Writing the baked feelings to files."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty

from ..addon.blender.cast import active_character
from .base import GuardedOperator


class FeelingsFile:
    suffix = ""

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import report

        report.with_feelings(context.scene)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.filepath: str = self.filepath or f"feelings{self.suffix}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: bpy.types.Context) -> bool:
        typed = self.filepath
        if bpy.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, self.suffix)
        return self.filepath != typed

    def path(self, context: bpy.types.Context) -> Path:
        self.check(context)
        return Path(bpy.path.abspath(self.filepath))


class ExportFeelings(FeelingsFile, GuardedOperator):
    """Write every character's emotions and moods on each frame to a CSV file"""

    bl_idname = "personae.export_feelings"
    bl_label = "Export CSV"
    bl_options = set()
    suffix = ".csv"

    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import report

        report.export_csv(context.scene, path := self.path(context))
        self.report({"INFO"}, f'Saved "{path.name}"')


class SaveFeelingsPlot(FeelingsFile, GuardedOperator):
    """Write the plot of feelings to an SVG file"""

    bl_idname = "personae.save_feelings_plot"
    bl_label = "Save Plot"
    bl_options = set()
    suffix = ".svg"

    filter_glob: StringProperty(default="*.svg", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import report

        report.save_plot(context.scene, active_character(context), path := self.path(context))
        self.report({"INFO"}, f'Saved "{path.name}"')


CLASSES = (ExportFeelings, SaveFeelingsPlot)
