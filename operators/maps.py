
import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Context

from ..addon.progress import Work
from .base import ImportOperator


class PERSONAE_OT_import_map(ImportOperator):
    """Make tagged streets, buildings, parks and stops from an OpenStreetMap file"""

    bl_idname = "personae.import_map"
    bl_label = "Import Map"
    wanted = "an OpenStreetMap file"

    filepath: StringProperty(name="File", description="The .osm file", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.osm;*.xml;*.json;*.gz;*.bz2;*.xz;*.zip", options={"HIDDEN"})
    width: FloatProperty(
        name="Width (m)", description="Of a wider map, only so many metres in its middle are made", default=2000,
        min=50, max=5000, step=5000, precision=0)
    traffic: EnumProperty(
        name="Traffic", description="The side of the road that traffic keeps to",
        items=(("AUTO", "Auto", "As the map's roundabouts turn, or else as is usual in that part of the world"),
               ("RIGHT", "Keeps Right", "Drive on the right"), ("LEFT", "Keeps Left", "Drive on the left")))

    def work(self, context: Context) -> Work[list[str]]:
        from ..addon.blender.maps.importing import CREDIT, import_map

        notes = yield from import_map(context, self.path(), self.width, self.traffic)
        self.report({"INFO"}, f"Made the map. Credit any picture of it with {CREDIT}")
        return notes


class PERSONAE_FH_map(bpy.types.FileHandler):
    bl_idname = "PERSONAE_FH_map"
    bl_label = "OpenStreetMap as Places"
    bl_import_operator = PERSONAE_OT_import_map.bl_idname
    bl_file_extensions = ".osm;.osm.gz;.osm.bz2;.osm.xz;.osm.zip"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


def _import_entry(menu: bpy.types.Menu, _context: Context) -> None:
    menu.layout.operator(PERSONAE_OT_import_map.bl_idname, text="OpenStreetMap as Places (.osm)")


CLASSES = (PERSONAE_OT_import_map, PERSONAE_FH_map)
MENU_ENTRIES = {bpy.types.TOPBAR_MT_file_import: _import_entry}
