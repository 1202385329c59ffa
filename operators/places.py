import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..addon.blender import overlays
from ..addon.blender.cast import armature_of
from ..addon.blender.objects import select_only
from ..addon.blender.properties.places import LURES
from ..addon.errors import Refusal
from ..addon.progress import Work
from .base import GuardedOperator, LongOperator, ObjectModeOperator, Operator


def _selection(context: bpy.types.Context) -> dict[bpy.types.Object, list[int] | None]:
    """Objects, each with its selected faces in Edit Mode."""
    from ..addon.blender.places import tags

    if context.mode == "EDIT_MESH":
        return {obj: faces for obj in context.objects_in_mode if (faces := tags.selected_faces(obj))}
    return {obj: None for obj in context.view_layer.objects.selected
            if obj.type in ("MESH", "CURVE", "EMPTY") and armature_of(obj) is None}


class SelectionOperator(GuardedOperator):
    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if context.mode == "EDIT_MESH":
            if not any(obj.data.total_face_sel for obj in context.objects_in_mode):
                raise Refusal("Select some faces")
        elif not _selection(context):
            raise Refusal("Select a mesh, or an empty that is the parent of some")

    def chosen(self, context: bpy.types.Context) -> dict[bpy.types.Object, list[int] | None]:
        from ..addon.blender.places import tags

        chosen = _selection(context)
        for obj, faces in chosen.items():
            tags.check_editable(obj, faces is not None)
        return chosen


def _type_names(_operator: bpy.types.Operator, context: bpy.types.Context, _text: str) -> list[str]:
    from ..addon.blender.places import tags

    try:
        return list(tags.types_of(context.scene).types)
    except Refusal:
        return []


class PERSONAE_OT_tag_place(SelectionOperator):
    """Make a place of each selected object, or of the selected faces in Edit Mode"""

    bl_idname = "personae.tag_place"
    bl_label = "Tag Place"

    kind: StringProperty(name="Type", description="The type of place, such as sidewalk", default="sidewalk",
                         search=_type_names)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender.places import tags

        try:
            return tags.types_of(context.scene).types[properties.kind].description or str(cls.__doc__)
        except (Refusal, KeyError):
            return str(cls.__doc__)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places import tags

        if self.kind not in (types := tags.types_of(context.scene).types):
            raise Refusal(f'There is no type of place "{self.kind}". Choose one of {", ".join(list(types)[:40])}')
        for obj, faces in self.chosen(context).items():
            tags.tag(obj, self.kind, faces)
            if faces:
                tags.drop_unused(obj)


class PERSONAE_OT_untag_place(SelectionOperator):
    """Take the tags off the selected objects, or off the selected faces in Edit Mode"""

    bl_idname = "personae.untag_place"
    bl_label = "Untag"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places import tags

        for obj, faces in self.chosen(context).items():
            tags.untag(obj, faces)


class PERSONAE_OT_add_lure(ObjectModeOperator):
    """Add an unrendered box: round the selected mesh, which it refines, or else at the 3D cursor"""

    bl_idname = "personae.add_lure"
    bl_label = "Add Lure"

    kind: EnumProperty(name="Kind", description="What it tells those who walk", items=LURES)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places.lures import add_lure

        mesh = context.object if context.object in _selection(context) and context.object.type == "MESH" else None
        select_only(context, add_lure(context.scene, self.kind, mesh))


class PERSONAE_OT_edit_place_types(Operator):
    """Copy the types of place into a text of this file, to be changed in the Text Editor"""

    bl_idname = "personae.edit_place_types"
    bl_label = "Edit Types"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.places import tags

        self.report({"INFO"}, f'Open "{tags.edit_types(context.scene).name}" in the Text Editor')


class PERSONAE_OT_show_places(LongOperator):
    """Show the places, their links and the test route in the viewport, as the set is now"""

    bl_idname = "personae.show_places"
    bl_label = "Show Places"
    bl_options = {"REGISTER"}
    needs_true_poses = False

    show: BoolProperty(name="Show", description="Off, hide them", default=True, options={"SKIP_SAVE"})

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ..addon.blender.places.overlay import Overlay

        if not self.show:
            overlays.places.pop(context.scene.name_full, None)
            return []
        for obj in context.objects_in_mode if context.mode == "EDIT_MESH" else ():
            obj.update_from_editmode()
        overlay = Overlay(context.scene, context.evaluated_depsgraph_get())
        yield from overlay.walkable.prepare()
        overlay.sketch(context.scene)
        overlays.places[context.scene.name_full] = overlay
        return []


CLASSES = (PERSONAE_OT_tag_place, PERSONAE_OT_untag_place, PERSONAE_OT_add_lure, PERSONAE_OT_edit_place_types,
           PERSONAE_OT_show_places)
