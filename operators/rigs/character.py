"""Making an armature a character, and taking it out of the cast."""

import bpy

from ...addon.blender.cast import armature_of
from ...addon.errors import Refusal
from ..base import Operator


class RigOperator(Operator):
    """Acts on the active armature, or on the one that moves the active mesh."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an armature, or a mesh that one moves")
        return armature_of(context.view_layer.objects.active) is not None

    @staticmethod
    def rig(context: bpy.types.Context) -> bpy.types.Object:
        return armature_of(context.view_layer.objects.active)


class PERSONAE_OT_make_character(RigOperator):
    """Recognise the active armature's bones, so that Personae can animate it. The rig is not altered"""

    bl_idname = "personae.make_character"
    bl_label = "Make Character"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.rigs.fitting import make_character
        from ...addon.blender.rigs.misplaced import import_warning
        from ...addon.blender.rigs.read import stored_mapping
        from ...addon.blender.rigs.tied import why_tied

        rig = self.rig(context)
        make_character(rig)
        self.report({"INFO"}, f'"{rig.name}" is a character, with {len(stored_mapping(rig))} bones mapped')
        self.warn(filter(None, (import_warning(rig), why_tied(rig))))


class PERSONAE_OT_set_action_aside(RigOperator):
    """Stop playing the action that keys this object's place, so that it stays where you put it. The action is kept"""

    bl_idname = "personae.set_action_aside"
    bl_label = "Set Action Aside"

    def run(self, context: bpy.types.Context) -> None:
        from ...addon.blender.rigs.tied import set_aside

        action = set_aside(self.rig(context))
        self.report({"INFO"}, f'"{action.name}" is kept in the file. A Clip step can play it')


class PERSONAE_OT_remove_character(RigOperator):
    """Leave this armature out of future bakes. Its keys, tree and mapping are kept"""

    bl_idname = "personae.remove_character"
    bl_label = "Remove From Cast"

    def run(self, context: bpy.types.Context) -> None:
        rig = self.rig(context)
        if rig.library:
            raise Refusal(f'"{rig.name}" is linked from another file. Change it there, or make a library override')
        rig.personae.version = 0


CLASSES = (PERSONAE_OT_make_character, PERSONAE_OT_set_action_aside, PERSONAE_OT_remove_character)
