"""Make and change single muscles."""


import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ...addon.blender.cast import require_rig
from ...addon.blender.modes import leave_mode
from ...addon.errors import Refusal
from .whole import ArmatureOperator, MusclesOperator

SIDES = {"front": (0, -1, 0), "back": (0, 1, 0), "left": (1, 0, 0), "right": (-1, 0, 0), "top": (0, 0, 1),
         "bottom": (0, 0, -1)}


class PERSONAE_OT_add_muscle(ArmatureOperator):
    """Add one muscle between two bones of any armature. Select them in Pose Mode, or choose them by name"""

    bl_idname = "personae.add_muscle"
    bl_label = "Add Between Bones"

    origin: StringProperty(name="From", description="The bone that the belly lies on", options={"SKIP_SAVE"})
    insertion: StringProperty(name="To", description="The bone that it pulls", options={"SKIP_SAVE"})
    side: EnumProperty(name="Side", description="Which side of the bone it lies on, in the rest pose", items=[
        (name, name.title(), f"Toward the world's {axis}")
        for name, axis in zip(SIDES, ("-Y", "+Y", "+X", "-X", "+Z", "-Z"), strict=True)])
    name: StringProperty(name="Name", description="Also of its shape key. End it in .L or .R to mirror it",
                         maxlen=60, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self._take_selected(context)
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for end in ("origin", "insertion"):
            self.layout.prop_search(self, end, require_rig(context).data, "bones")
        self.layout.prop(self, "side")
        self.layout.prop(self, "name")

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing

        self._take_selected(context)
        editing.add_between(context, require_rig(context), self.origin, self.insertion, SIDES[self.side], self.name)

    def _take_selected(self, context: bpy.types.Context) -> None:
        selected = sorted(context.selected_pose_bones or (), key=lambda bone: len(bone.parent_recursive))
        if selected and not (self.origin or self.insertion):
            self.origin, self.insertion = selected[0].name, selected[-1].name


class PERSONAE_OT_remove_muscle(MusclesOperator):
    """Remove the chosen muscle. Its shape key goes at the next Bake Muscles"""

    bl_idname = "personae.remove_muscle"
    bl_label = "Remove Muscle"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import store

        rig = require_rig(context)
        store.check_editable(rig)
        store.remove_muscles(rig, [min(rig.personae.muscles.active, len(rig.personae.muscles.muscles) - 1)])


class PERSONAE_OT_mirror_muscle(MusclesOperator):
    """Copy the chosen muscle to the other side of the body, in place of its twin there"""

    bl_idname = "personae.mirror_muscle"
    bl_label = "Mirror"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing

        editing.mirror(require_rig(context))


class PERSONAE_OT_edit_muscle_points(MusclesOperator):
    """Show the chosen muscle's points as handles that you move in the viewport. Press again when you are done"""

    bl_idname = "personae.edit_muscle_points"
    bl_label = "Edit Points"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing, handles

        rig = require_rig(context)
        leave_mode(context)
        if handles.handles_of(rig):
            handles.finish(rig)
        else:
            editing.edit_points(context, rig)


class PERSONAE_OT_add_muscle_point(MusclesOperator):
    """Add a control point, to lead the line round a bone or joint"""

    bl_idname = "personae.add_muscle_point"
    bl_label = "Add Point"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing

        editing.add_point(require_rig(context))


class PERSONAE_OT_remove_muscle_point(MusclesOperator):
    """Remove this control point"""

    bl_idname = "personae.remove_muscle_point"
    bl_label = "Remove Point"

    index: IntProperty(name="Point", description="Counted from 0 at the origin", default=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing

        editing.remove_point(require_rig(context), self.index)


class PERSONAE_OT_resample_muscle(MusclesOperator):
    """Give this belly the shape of the selected mesh, which you have modelled where the muscle lies"""

    bl_idname = "personae.resample_muscle"
    bl_label = "Shape from Mesh"

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        super().require(context)
        cls._model(context)

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.muscles import editing

        leave_mode(context)
        editing.resample(context, require_rig(context), self._model(context))

    @staticmethod
    def _model(context: bpy.types.Context) -> bpy.types.Object:
        from ...addon.blender.muscles import meshes

        skin = meshes.attached(context.scene, require_rig(context))
        models = [obj for obj in context.view_layer.objects.selected if obj.type == "MESH" and obj not in skin]
        if len(models) != 1:
            raise Refusal("Select the one mesh that you modelled as the muscle, and then the armature")
        return models[0]


CLASSES = (PERSONAE_OT_add_muscle, PERSONAE_OT_remove_muscle, PERSONAE_OT_mirror_muscle, PERSONAE_OT_edit_muscle_points,
           PERSONAE_OT_add_muscle_point, PERSONAE_OT_remove_muscle_point, PERSONAE_OT_resample_muscle)
