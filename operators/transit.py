import bpy
from bpy.props import EnumProperty, IntProperty

from ..addon.blender.cast import armature_of
from ..addon.blender.properties.transit import KINDS
from ..addon.blender.transit import marks
from ..addon.blender.units import metres_per_unit
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import DialogOperator, ObjectModeOperator


def _selection(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.view_layer.objects.selected
            if obj.type in ("MESH", "CURVE", "EMPTY") and armature_of(obj) is None]


class PERSONAE_OT_mark_smart(ObjectModeOperator):
    """Make each selected object a door, gate, escalator, lift, signal or vehicle, or a part of one"""

    bl_idname = "personae.mark_smart"
    bl_label = "Make Smart"

    kind: EnumProperty(name="Kind", description="What it does for those who pass", items=KINDS)

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        if not _selection(context):
            raise Refusal("Select a mesh, or an empty that is the parent of some")

    def run(self, context: bpy.types.Context) -> None:
        marks.mark_all(_selection(context), self.kind)


class PERSONAE_OT_add_signal(ObjectModeOperator):
    """Add a post with lamps at the 3D cursor. It governs the nearest crosswalk"""

    bl_idname = "personae.add_signal"
    bl_label = "Add Signal"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.transit.make import add_signal

        scene = context.scene
        add_signal(scene.collection, scene.cursor.location * metres_per_unit(scene))


class PERSONAE_OT_add_traffic(ObjectModeOperator, DialogOperator):
    """Put vehicles in the lanes of the tagged roads. They drive when you bake"""

    bl_idname = "personae.add_traffic"
    bl_label = "Add Traffic"
    needs_true_poses = False

    count: IntProperty(name="Count", description="How many vehicles", default=6, min=1, max=marks.MOST_VEHICLES)
    kind: EnumProperty(name="Kind", description="What to add", items=(
        ("car", "Cars", "On roads"), ("bicycle", "Bicycles", "On roads and cycle paths"),
        ("bus", "Buses", "They serve all bus stops, if there are any")))
    seed: IntProperty(name="Seed", description="Another number gives other places and colors", min=0)

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.transit.make import add_traffic

        added = len((yield from add_traffic(context, self.count, self.kind, self.seed)))
        return [f"The roads had room for {added} of {self.count}. Make them longer for more"] * (added < self.count)


class PERSONAE_OT_add_bus_line(ObjectModeOperator, DialogOperator):
    """Add buses that call at the selected bus stops in the order of their names, or else at all"""

    bl_idname = "personae.add_bus_line"
    bl_label = "Add Bus Line"
    needs_true_poses = False

    buses: IntProperty(name="Buses", description="How many serve the line", default=1, min=1, max=30)

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.transit.make import add_bus_line

        tags = [(obj, obj.personae.place.whole) for obj in _selection(context)]
        stops = sorted(tag.name or obj.name for obj, tag in tags if tag.kind == "bus_stop")
        yield from add_bus_line(context, stops if len(stops) > 1 else (), self.buses)
        return []


CLASSES = (PERSONAE_OT_mark_smart, PERSONAE_OT_add_signal, PERSONAE_OT_add_traffic, PERSONAE_OT_add_bus_line)
