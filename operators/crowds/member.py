import bpy
import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy_extras import view3d_utils

from ...addon.blender.crowds import members
from ...addon.blender.modes import check_object_mode
from ...addon.errors import Refusal
from ..base import NAVIGATION, GuardedOperator
from .whole import require_crowd


class PERSONAE_OT_edit_member(GuardedOperator):
    """Click on one of an instanced crowd's people"""

    bl_idname = "personae.edit_member"
    bl_label = "Edit Member"
    bl_options = {"UNDO"}
    needs_true_poses = True

    ACTIONS = (("PROMOTE", "Promote", "Click on an instanced person to make it a keyed character with planted feet"),
               ("MOVE", "Move", "Click on an instanced person, and then where it should be. Its whole track follows"),
               ("REMOVE", "Remove", "Click on an instanced person to take it out of the crowd"))

    action: EnumProperty(name="Action", description="What is done with the person", items=ACTIONS)
    crowd: StringProperty(name="Crowd", description="Its name. Without one, the active crowd", options={"SKIP_SAVE"})
    number: IntProperty(name="Number", description="The person's vertex, from 0", options={"SKIP_SAVE"})
    to: FloatVectorProperty(name="To", description="Where it is to be on the current frame", subtype="TRANSLATION",
                            soft_min=-1e6, soft_max=1e6, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(words for action, _, words in cls.ACTIONS if action == properties.action)

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if not any(members.instanced_count(context.scene, crowd) for crowd in members.crowds(context.scene)):
            raise Refusal("No crowd is instanced. Keyed people are selected, moved and deleted like any object")
        check_object_mode(context)

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.crowds import editing

        crowd = context.scene.objects.get(self.crowd) if self.crowd else require_crowd(context)
        if crowd is None:
            raise Refusal(f'There is no crowd "{self.crowd}" in this scene. Choose another')
        editing.check_member(context.scene, crowd, self.number)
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
        if event.type in NAVIGATION:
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
        from ...addon.blender.crowds import editing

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


CLASSES = (PERSONAE_OT_edit_member,)
