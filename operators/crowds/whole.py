import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty

from ...addon.blender.crowds import members
from ...addon.blender.frames import frame_shown
from ...addon.blender.modes import leave_mode, mode_left
from ...addon.blender.nodes.places import places_field
from ...addon.blender.objects import select_only
from ...addon.blender.properties.crowds import FORMS
from ...addon.errors import Refusal
from ...addon.progress import Work
from ..base import DialogOperator, GuardedOperator, LongOperator, Operator


def require_crowd(context: bpy.types.Context) -> bpy.types.Object:
    crowd = members.active_crowd(context)
    if crowd is None:
        raise Refusal("No crowd is active. Press Add Crowd, or select one")
    members.check_editable(crowd)
    return crowd


class CrowdOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        require_crowd(context)


class PERSONAE_OT_add_crowd(DialogOperator):
    """Fill the scene's walkable places with people who go on errands. Bake sets them moving"""

    bl_idname = "personae.add_crowd"
    bl_label = "Add Crowd"

    count: IntProperty(name="Count", description="How many people", default=30, min=1, soft_max=10_000)
    density: FloatProperty(name="Density", description="People to a square metre. Above zero, it decides the count",
                           min=0, max=2, soft_max=1, step=1, precision=3)
    characters: StringProperty(
        name="Characters", description="A collection of characters to copy. Without one, the crowd is of mannequins",
        search=lambda _self, _context, _text: bpy.data.collections.keys())
    where: places_field("Start In", "Names, types or labels of places, with commas between. Without any, everywhere")
    form: EnumProperty(name="Form", description="What the people are made of", items=FORMS)
    name: StringProperty(name="Name", description="Of the crowd and its collection", default="Crowd")

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        count = layout.row()
        count.active = not self.density
        count.prop(self, "count")
        layout.prop(self, "density", text="Or Density")
        layout.prop(self, "characters", placeholder="Mannequins")
        layout.prop(self, "where", placeholder="Anywhere")
        layout.prop(self, "form")
        layout.prop(self, "name")

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.crowds.populate import adding

        collection = bpy.data.collections.get(self.characters)
        if self.characters and collection is None:
            raise Refusal(f'There is no collection "{self.characters}". Choose one, or none for mannequins')
        settings = {"count": self.count, "characters": collection, "where": self.where, "form": self.form}
        if self.density:
            settings |= {"amount": "DENSITY", "density": self.density}
        with mode_left(context):
            crowd = yield from adding(bpy.context, self.name.strip() or "Crowd", settings)
        count = crowd.personae.crowd.count
        self.report({"INFO"}, f"Added {count:,} {'person' if count == 1 else 'people'}. Press Bake")
        return []


class PERSONAE_OT_repopulate_crowd(CrowdOperator, LongOperator):
    """Replace this crowd's people by its settings. The others stay as they are"""

    bl_idname = "personae.repopulate_crowd"
    bl_label = "Repopulate"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.crowds.populate import populate

        with mode_left(context):
            yield from populate(bpy.context, require_crowd(context))
        return []


class PERSONAE_OT_bake_crowd(CrowdOperator, LongOperator):
    """Bake only this crowd. Everyone else keeps the animation that they have, and is walked round"""

    bl_idname = "personae.bake_crowd"
    bl_label = "Bake Crowd"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.crowds.editing import bake_alone

        return bake_alone(context.scene, require_crowd(context))


class PERSONAE_OT_remove_crowd(CrowdOperator):
    """Delete this crowd and all its people"""

    bl_idname = "personae.remove_crowd"
    bl_label = "Remove Crowd"
    needs_true_poses = True

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.crowds.populate import remove_crowd

        remove_crowd(context.scene, require_crowd(context))


class PERSONAE_OT_select_crowd(Operator):
    """Show this crowd's settings"""

    bl_idname = "personae.select_crowd"
    bl_label = "Select Crowd"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Name", description="Of the crowd's empty")

    def run(self, context: bpy.types.Context) -> None:
        crowd = context.view_layer.objects.get(self.name)
        if crowd is None:
            raise Refusal(f'"{self.name}" is not in this view layer. Include its collection in the Outliner')
        leave_mode(context)
        select_only(context, crowd)


class PERSONAE_OT_add_crowd_order(CrowdOperator):
    """Give the crowd an order on the current frame"""

    bl_idname = "personae.add_crowd_order"
    bl_label = "Add Order"

    def run(self, context: bpy.types.Context) -> None:
        require_crowd(context).personae.crowd.orders.add().frame = frame_shown(context.scene)


class PERSONAE_OT_remove_crowd_order(CrowdOperator):
    """Remove this order"""

    bl_idname = "personae.remove_crowd_order"
    bl_label = "Remove Order"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="Of the order", min=0)

    def run(self, context: bpy.types.Context) -> None:
        crowd = require_crowd(context)
        if self.index >= len(crowd.personae.crowd.orders):
            raise Refusal(f'"{crowd.name}" has no order {self.index + 1}. Choose one of its own')
        crowd.personae.crowd.orders.remove(self.index)


CLASSES = (PERSONAE_OT_add_crowd, PERSONAE_OT_repopulate_crowd, PERSONAE_OT_bake_crowd, PERSONAE_OT_remove_crowd,
           PERSONAE_OT_select_crowd, PERSONAE_OT_add_crowd_order, PERSONAE_OT_remove_crowd_order)
