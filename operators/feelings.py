"""Writing the baked feelings to files."""

from pathlib import Path

import bpy
from bpy.props import StringProperty

from ..addon.blender.cast import active_character
from .base import GuardedOperator
from .files import SaveOperator


class FeelingsOperator(SaveOperator, GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import report

        report.with_feelings(context.scene)

    def suggestion(self, context: bpy.types.Context) -> str:
        return self.filepath or f"feelings{self.suffix}"


class PERSONAE_OT_export_feelings(FeelingsOperator):
    """Write every character's emotions and moods on each frame to a CSV file"""

    bl_idname = "personae.export_feelings"
    bl_label = "Export CSV"
    suffix = ".csv"

    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ..addon.blender.feelings import report

        report.export_csv(context.scene, path)


class PERSONAE_OT_save_feelings_plot(FeelingsOperator):
    """Write the plot of feelings to an SVG file"""

    bl_idname = "personae.save_feelings_plot"
    bl_label = "Save Plot"
    suffix = ".svg"

    filter_glob: StringProperty(default="*.svg", options={"HIDDEN"})

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ..addon.blender.feelings import report

        report.save_plot(context.scene, active_character(context), path)


CLASSES = (PERSONAE_OT_export_feelings, PERSONAE_OT_save_feelings_plot)
