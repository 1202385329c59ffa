import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy_extras import view3d_utils

from ..addon.blender.crowds import members
from ..addon.blender.live import running
from ..addon.blender.progress import Work
from ..addon.blender.properties.crowds import FORMS, places_field
from ..addon.errors import Refusal
from .base import GuardedOperator, LongOperator, Operator


def _require_crowd(context: bpy.types.Context) -> bpy.types.Object:
    crowd = members.active_crowd(context)
    if crowd is None:
        raise Refusal("No crowd is active. Press Add Crowd, or select one")
    if crowd.library is not None:
        raise Refusal(f'"{crowd.name}" is linked from another file. Change it there')
    members.check_version(crowd)
    return crowd


class _OnCrowd(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        _require_crowd(context)


class PERSONAE_OT_add_crowd(LongOperator):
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

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self)

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.crowds.populate import adding

        collection = bpy.data.collections.get(self.characters)
        if self.characters and collection is None:
            raise Refusal(f'There is no collection "{self.characters}". Choose one, or none for mannequins')
        running.discard()
        settings = {"count": self.count, "characters": collection, "where": self.where, "form": self.form}
        if self.density:
            settings |= {"amount": "DENSITY", "density": self.density}
        crowd = yield from adding(context, self.name.strip() or "Crowd", settings)
        self.report({"INFO"}, f"Added {crowd.personae.crowd.count:,} people. Press Bake")
        return []


class PERSONAE_OT_repopulate_crowd(_OnCrowd, LongOperator):
    """Replace this crowd's people by its settings. The others stay as they are"""

    bl_idname = "personae.repopulate_crowd"
    bl_label = "Repopulate"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.crowds.populate import populate

        running.discard()
        yield from populate(bpy.context, _require_crowd(context))
        return []


class PERSONAE_OT_bake_crowd(_OnCrowd, LongOperator):
    """Bake only this crowd. Everyone else keeps the animation that they have, and is walked round"""

    bl_idname = "personae.bake_crowd"
    bl_label = "Bake Crowd"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.crowds.editing import bake_alone

        running.discard()
        return bake_alone(context.scene, _require_crowd(context))


class PERSONAE_OT_remove_crowd(_OnCrowd):
    """Delete this crowd and all its people"""

    bl_idname = "personae.remove_crowd"
    bl_label = "Remove Crowd"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.crowds.populate import remove_crowd

        running.discard()
        remove_crowd(context.scene, _require_crowd(context))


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
        for obj in context.selected_objects:
            obj.select_set(False)
        crowd.select_set(True)
        context.view_layer.objects.active = crowd


class PERSONAE_OT_add_crowd_order(_OnCrowd):
    """Give the crowd an order on the current frame"""

    bl_idname = "personae.add_crowd_order"
    bl_label = "Add Order"

    def run(self, context: bpy.types.Context) -> None:
        _require_crowd(context).personae.crowd.orders.add().frame = context.scene.frame_current


class PERSONAE_OT_remove_crowd_order(_OnCrowd):
    """Remove this order"""

    bl_idname = "personae.remove_crowd_order"
    bl_label = "Remove Order"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="Of the order", min=0)

    def run(self, context: bpy.types.Context) -> None:
        crowd = _require_crowd(context)
        if self.index >= len(crowd.personae.crowd.orders):
            raise Refusal(f'"{crowd.name}" has no order {self.index + 1}. Choose one of its own')
        crowd.personae.crowd.orders.remove(self.index)


class PERSONAE_OT_edit_member(GuardedOperator):
    """Click on one of an instanced crowd's people"""

    bl_idname = "personae.edit_member"
    bl_label = "Edit Member"
    bl_options = {"UNDO"}

    ACTIONS = (("PROMOTE", "Promote", "Click on an instanced person to make it a keyed character with planted feet"),
               ("MOVE", "Move", "Click on an instanced person, and then where it should be. Its whole track follows"),
               ("REMOVE", "Remove", "Click on an instanced person to take it out of the crowd"))

    action: EnumProperty(name="Action", description="What is done with the person", items=ACTIONS)
    crowd: StringProperty(name="Crowd", description="Its name. Without one, the active crowd", options={"SKIP_SAVE"})
    number: IntProperty(name="Number", description="The person's vertex, from 0", options={"SKIP_SAVE"})
    to: FloatVectorProperty(name="To", description="Where it is to be on the current frame", subtype="TRANSLATION",
                            options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(words for action, _, words in cls.ACTIONS if action == properties.action)

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if not any(members.instanced_count(context.scene, crowd) for crowd in members.crowds(context.scene)):
            raise Refusal("No crowd is instanced. Keyed people are selected, moved and deleted like any object")
        if context.mode != "OBJECT":
            raise Refusal("Return to Object mode first")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.crowds import editing

        crowd = context.scene.objects.get(self.crowd) if self.crowd else _require_crowd(context)
        if crowd is None:
            raise Refusal(f'There is no crowd "{self.crowd}" in this scene. Choose another')
        editing.check_member(context.scene, crowd, self.number)
        running.discard()
        if self.action == "PROMOTE":
            self.report({"INFO"}, f'"{editing.promote(context, crowd, self.number).name}" is a keyed character')
        elif self.action == "MOVE":
            editing.move(context.scene, crowd, self.number, np.array(self.to))
        else:
            editing.delete(crowd, self.number)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background or self.properties.is_property_set("number"):
            return self.execute(context)
        context.window.cursor_modal_set("EYEDROPPER")
        context.workspace.status_text_set(f"{self.action.title()}: click on a person. Esc cancels")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type in ("MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM"):
            return {"PASS_THROUGH"}
        if (event.type, event.value) != ("LEFTMOUSE", "PRESS") or (ray := _ray(context, event)) is None:
            return {"RUNNING_MODAL"}
        try:
            if not self._take_click(context, *ray):
                return {"RUNNING_MODAL"}
        except Refusal as refusal:
            self.cancel(context)
            return self.refuse(refusal)
        self.cancel(context)
        return self.execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _take_click(self, context: bpy.types.Context, origin: np.ndarray, direction: np.ndarray) -> bool:
        """Returns whether it was the last that is needed."""
        from ..addon.blender.crowds import editing

        scene = context.scene
        if self.crowd:
            spot = editing.floor_under(context, scene.objects[self.crowd], self.number, origin, direction)
            self.to = self.to if spot is None else spot
            return spot is not None
        if (found := editing.member_under(scene, origin, direction)) is None:
            return False
        self.crowd, self.number = found[0].name, found[1]
        context.workspace.status_text_set("Move: click where it should be on this frame. Esc cancels")
        return self.action != "MOVE"


def _ray(context: bpy.types.Context, event: bpy.types.Event) -> tuple[np.ndarray, np.ndarray] | None:
    """Through the mouse, in whichever 3D view it is over."""
    for region in (region for area in context.screen.areas if area.type == "VIEW_3D" for region in area.regions):
        x, y = event.mouse_x - region.x, event.mouse_y - region.y
        if region.type == "WINDOW" and 0 <= x < region.width and 0 <= y < region.height:
            return (np.array(view3d_utils.region_2d_to_origin_3d(region, region.data, (x, y))),
                    np.array(view3d_utils.region_2d_to_vector_3d(region, region.data, (x, y))))
    return None


CLASSES = (PERSONAE_OT_add_crowd, PERSONAE_OT_repopulate_crowd, PERSONAE_OT_bake_crowd, PERSONAE_OT_remove_crowd,
           PERSONAE_OT_select_crowd, PERSONAE_OT_add_crowd_order, PERSONAE_OT_remove_crowd_order,
           PERSONAE_OT_edit_member)
